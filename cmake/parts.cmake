# add_part(NAME SOURCES directory OFFERS headers... [SHARES headers...] USES targets...)
#
# A part OFFERS released headers from include/bridge, which are included as "bridge/HEADER". It
# SHARES headers from its own directory with our other parts alone, as "NAME/HEADER".
#
# A part sees only those headers of itself and of the parts it uses, through a folder of links, so
# an include against the direction of the dependencies fails the build.
function(add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" SOURCES "OFFERS;SHARES;USES")
  set(links ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${links}/bridge ${links}/${name})
  foreach(header IN LISTS part_OFFERS)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/bridge/${header} ${links}/bridge/${header}
         SYMBOLIC)
  endforeach()
  foreach(path IN LISTS part_SHARES)
    get_filename_component(header ${path} NAME)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${part_SOURCES}/${path} ${links}/${name}/${header}
         SYMBOLIC)
  endforeach()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${part_SOURCES}/*.c)
  add_library(${name} STATIC ${sources})
  target_compile_options(${name} PRIVATE -Wconversion)
  target_include_directories(${name} PUBLIC ${links})
  target_link_libraries(${name} PUBLIC ${part_USES})
endfunction()
