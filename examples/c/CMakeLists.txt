cmake_minimum_required(VERSION 3.21)
project(crossing LANGUAGES C)

set(BRIDGE_GAME "${PROJECT_SOURCE_DIR}/../.." CACHE PATH "A checkout of bridge-game")
set(BRIDGE_GAME_URL "" CACHE STRING "Its git repository, to fetch in the place of that checkout")
set(BRIDGE_GAME_COMMIT main CACHE STRING "The branch or the commit to fetch")

include(FetchContent)
if(BRIDGE_GAME_URL)
  FetchContent_Declare(bridge_game GIT_REPOSITORY "${BRIDGE_GAME_URL}" GIT_TAG "${BRIDGE_GAME_COMMIT}")
elseif(EXISTS "${BRIDGE_GAME}/include/bridge/game.h")
  FetchContent_Declare(bridge_game SOURCE_DIR "${BRIDGE_GAME}")
else()
  message(FATAL_ERROR "Name a checkout of bridge-game with -DBRIDGE_GAME=FOLDER, or its repository "
                      "with -DBRIDGE_GAME_URL=URL.")
endif()
FetchContent_MakeAvailable(bridge_game)

add_executable(crossing main.c)
target_link_libraries(crossing PRIVATE bridge::engine)
