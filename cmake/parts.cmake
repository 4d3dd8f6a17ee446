# add_part(NAME SOURCES directory OFFERS headers... USES targets...)
#
# A part sees only the public headers that it and the parts it uses offer, through a folder of
# links, so an include against the direction of the dependencies fails the build.
function(add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" SOURCES "OFFERS;USES")
  set(offered ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${offered}/bridge)
  foreach(header IN LISTS part_OFFERS)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/bridge/${header} ${offered}/bridge/${header}
         SYMBOLIC)
  endforeach()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${part_SOURCES}/*.c)
  add_library(${name} STATIC ${sources})
  target_compile_options(${name} PRIVATE -Wconversion)
  target_include_directories(${name} PUBLIC ${offered})
  target_link_libraries(${name} PUBLIC ${part_USES})
endfunction()
