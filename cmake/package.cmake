# What `cmake --install` installs, and the .deb that `cpack` makes of it.
include(GNUInstallDirs)
# The installed executable goes on finding any library that is outside the system's folders.
set_target_properties(bridge-game PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS bridge-game)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md openapi.yaml TYPE DOC OPTIONAL)
# These are what macOS and Windows leave in a folder.
set(without_litter PATTERN .* EXCLUDE PATTERN *:* EXCLUDE PATTERN Thumbs.db EXCLUDE)
install(DIRECTORY docs TYPE DOC OPTIONAL ${without_litter})
install(DIRECTORY deploy/ DESTINATION ${CMAKE_INSTALL_DATADIR}/bridge-game OPTIONAL
        PATTERN debian EXCLUDE ${without_litter})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The bridge-game authors")
set(CPACK_PACKAGE_DESCRIPTION "Serves the game, a page to play it on and its OpenAPI description.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS passwd) # for useradd

set(debian ${PROJECT_SOURCE_DIR}/deploy/debian)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    ${debian}/conffiles ${debian}/postinst ${debian}/prerm ${debian}/postrm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/stage_service.cmake)
include(CPack)
