find_package(PkgConfig REQUIRED)

# require_library(NAME MODULE)
#
# Makes the target PkgConfig::NAME, or stops. Another pkg-config than the system's, such as conda's, does
# not see the system's libraries. The cache would keep that program and all that it has found, so both
# are forgotten first.
function(require_library name module)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET GLOBAL ${module})
  if(${name}_FOUND)
    return()
  endif()
  set(program "${PKG_CONFIG_EXECUTABLE}")
  get_cmake_property(found CACHE_VARIABLES)
  list(FILTER found INCLUDE REGEX "^PKG_CONFIG_|^pkgcfg_lib_|_FOUND$")
  foreach(variable IN LISTS found)
    unset(${variable} CACHE)
  endforeach()
  message(FATAL_ERROR "The library ${module} was not found by ${program}. Install its development "
                      "package. If that program is not the system's own, as under conda, take it off "
                      "the PATH.")
endfunction()
