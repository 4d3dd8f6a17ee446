cmake_minimum_required(VERSION 3.21)
project(crossing LANGUAGES C)

# To fetch the engine instead, give GIT_REPOSITORY and GIT_TAG in the place of SOURCE_DIR.
set(BRIDGE_GAME "${PROJECT_SOURCE_DIR}/../.." CACHE PATH "A checkout of bridge-game")
if(NOT EXISTS "${BRIDGE_GAME}/include/bridge/game.h")
  message(FATAL_ERROR "Name a checkout of bridge-game with -DBRIDGE_GAME=FOLDER.")
endif()
include(FetchContent)
FetchContent_Declare(bridge_game SOURCE_DIR "${BRIDGE_GAME}")
FetchContent_MakeAvailable(bridge_game)

add_executable(crossing main.c)
target_link_libraries(crossing PRIVATE bridge::engine)
