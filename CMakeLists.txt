cmake_minimum_required(VERSION 3.21)

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/subproject.cmake)
  return()
endif()

project(bridge-game VERSION 1.7.0 LANGUAGES C
        DESCRIPTION "The bridge-crossing game as an HTTP JSON service")

option(BUILD_TESTING "Build the tests and the benchmark's programs" ON)
option(BRIDGE_WERROR "Treat warnings as errors" OFF)
option(BRIDGE_FUZZ "Build the libFuzzer target, which needs clang" OFF)
set(BRIDGE_VOLUME "" CACHE STRING "In an image, the folder of the default store, which must be a mount")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE BRIDGE_GAME_VERSION="${PROJECT_VERSION}"
                        $<$<CONFIG:Release>:_FORTIFY_SOURCE=2>)
# Callbacks have their signatures given to them, so an unused parameter says nothing. A switch must name
# every value of its enum, even beside a default.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wmissing-prototypes
                    -Wno-unused-parameter -Werror=implicit-function-declaration
                    -Werror=switch -Werror=switch-enum
                    -fstack-protector-strong $<$<BOOL:${BRIDGE_WERROR}>:-Werror>)
add_link_options(LINKER:-z,relro,-z,now)

find_package(Threads REQUIRED)
include(cmake/libraries.cmake)
require_library(microhttpd libmicrohttpd>=0.9.75)
require_library(cjson libcjson>=1.7.15)
require_library(sodium libsodium)
require_library(sqlite sqlite3>=3.37)
require_library(pq libpq>=14)
find_library(unistring unistring HINTS ${microhttpd_LIBRARY_DIRS} REQUIRED)

include(cmake/parts.cmake)
add_part(engine SOURCES src/engine)
target_include_directories(engine PUBLIC include)
add_part(common SOURCES src/common SHARES clock.h language.h log.h problem.h text.h ticker.h
         USES Threads::Threads PkgConfig::sodium)
add_part(console SOURCES src/console SHARES console.h output_view.h USES engine common)
add_part(store SOURCES src/store
         SHARES backup.h record.h restore.h secret.h store.h archive/leftovers.h
         USES engine common PkgConfig::sodium PkgConfig::sqlite PkgConfig::pq)
add_part(http SOURCES src/http SHARES http.h USES common PkgConfig::microhttpd)
add_part(api SOURCES api SHARES server.h USES http store console PkgConfig::cjson ${unistring})

find_program(ESBUILD esbuild)
if(NOT ESBUILD)
  message(FATAL_ERROR "esbuild is needed to build the pages. On Debian or Ubuntu, run: "
                      "sudo apt-get install esbuild")
endif()
find_files(assets web/assets/*.png web/assets/*.svg web/assets/*.webmanifest)
# A page can import a file of any name. This leaves out only hidden files, and names with a : or a #,
# which a Makefile cannot hold.
glob_files(page_sources web/*)
list(FILTER page_sources EXCLUDE REGEX "/[.]|[:#]")
add_custom_command(OUTPUT embedded.c
  COMMAND ${CMAKE_COMMAND} "-DASSETS=${assets}" "-DESBUILD=${ESBUILD}" "-DREADABLE=$<CONFIG:Debug>"
          "-DFOLDER=${PROJECT_BINARY_DIR}" -P cmake/embed.cmake
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  DEPENDS ${assets} ${page_sources} openapi.yaml cmake/embed.cmake cmake/page.cmake VERBATIM)
target_sources(api PRIVATE embedded.c)
target_include_directories(api PRIVATE api)

# main.c is apart from the rest of its folder, so that a test can have those and a main of its own.
find_files(cli_sources src/cli/*.c)
list(REMOVE_ITEM cli_sources src/cli/main.c)
add_library(cli STATIC ${cli_sources})
target_compile_options(cli PRIVATE -Wconversion)
cmake_path(APPEND BRIDGE_VOLUME bridge-games.db OUTPUT_VARIABLE default_store)
target_compile_definitions(cli PRIVATE VOLUME="${BRIDGE_VOLUME}" DEFAULT_STORE="${default_store}")
target_link_libraries(cli PUBLIC api console http store)

add_library(main OBJECT src/cli/main.c)
target_compile_options(main PRIVATE -Wconversion)
target_link_libraries(main PUBLIC cli)
add_executable(bridge-game)
target_link_libraries(bridge-game PRIVATE main)

include(cmake/package.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
