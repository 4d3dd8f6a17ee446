# glob_files(VARIABLE PATTERN...)
#
# Lists the project's files that match, by their paths from its root. CMake would take a bracket in the
# root's own path for a part of the pattern, so each such character is put in brackets of its own.
function(glob_files variable)
  string(REGEX REPLACE "([][*?])" "[\\1]" root "${PROJECT_SOURCE_DIR}")
  set(all "")
  foreach(pattern IN LISTS ARGN)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${root}/${pattern}")
    list(APPEND all ${found})
  endforeach()
  set(${variable} ${all} PARENT_SCOPE)
endfunction()

# find_files(VARIABLE PATTERN...)
#
# This lists only names that have nothing but letters, digits, - and _ before their ending. That leaves
# out what systems and editors drop into a tree, such as ._main.c, .#main.c, "main (1).c" and main.orig.c.
# It leaves out npm's packages too.
function(find_files variable)
  glob_files(all ${ARGN})
  list(FILTER all INCLUDE REGEX "^([A-Za-z0-9_-]+/)+[A-Za-z0-9_-]+([.]test)?[.][a-z]+$")
  list(FILTER all EXCLUDE REGEX /node_modules/)
  set(${variable} ${all} PARENT_SCOPE)
endfunction()

# Writes a header that only includes another. A symbolic link would do, but some disks have none.
function(forward_header from to)
  file(CONFIGURE OUTPUT "${from}" CONTENT "#include \"@to@\"\n" @ONLY)
endfunction()

# add_part(NAME SOURCES directory [SHARES headers...] [USES targets...])
#
# Other parts include the headers that a part SHARES as "NAME/HEADER". They see them only if they use that
# part, so an include against the direction of the dependencies fails the build. The compiler would follow
# a path with .. in it anywhere, so tests/source/includes.test.js checks those.
function(add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" SOURCES "SHARES;USES")
  set(visible "${PROJECT_BINARY_DIR}/headers/${name}")
  # A header that is no longer shared must not be left there from an earlier build.
  if(NOT "${part_SHARES}" STREQUAL "${${name}_SHARED}")
    file(REMOVE_RECURSE "${visible}")
    set(${name}_SHARED "${part_SHARES}" CACHE INTERNAL "The headers that are in the part's folder")
  endif()
  foreach(path IN LISTS part_SHARES)
    get_filename_component(header ${path} NAME)
    forward_header("${visible}/${name}/${header}" "${PROJECT_SOURCE_DIR}/${part_SOURCES}/${path}")
  endforeach()
  find_files(sources ${part_SOURCES}/*.c)
  add_library(${name} STATIC ${sources})
  target_compile_options(${name} PRIVATE -Wconversion)
  target_include_directories(${name} PUBLIC "${visible}")
  target_link_libraries(${name} PUBLIC ${part_USES})
endfunction()
