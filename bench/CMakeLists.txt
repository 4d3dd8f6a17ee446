add_executable(floor floor.c)
target_link_libraries(floor PRIVATE PkgConfig::microhttpd)

add_executable(bridge-game-filled filled_store.c)
target_link_libraries(bridge-game-filled PRIVATE main)
target_link_options(bridge-game-filled PRIVATE LINKER:--wrap=store_open)
