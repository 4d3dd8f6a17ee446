# What another project gets when it fetches this one: the engine, as bridge::engine. Nothing here looks for
# a library, or sets a variable, an option or a flag of the other project's.
enable_language(C)
add_library(bridge_engine STATIC src/engine/bridge.c src/engine/game.c src/engine/map.c)
add_library(bridge::engine ALIAS bridge_engine)
target_include_directories(bridge_engine PUBLIC include)
set_target_properties(bridge_engine PROPERTIES C_STANDARD 17 POSITION_INDEPENDENT_CODE ON)
