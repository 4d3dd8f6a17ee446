# cpack runs this once it has staged what `cmake --install` installs. It adds what only the package has,
# such as the service, which needs its user and the scripts in deploy/debian.
set(from "${CMAKE_CURRENT_LIST_DIR}/../deploy/debian")
set(root "${CPACK_TEMPORARY_DIRECTORY}")
set(ENV{DESTDIR} "${root}")

file(INSTALL "${from}/bridge-game.service" DESTINATION /usr/lib/systemd/system)
file(INSTALL "${from}/default" DESTINATION /etc/default RENAME bridge-game)
file(INSTALL "${from}/lintian-overrides" DESTINATION /usr/share/lintian/overrides RENAME bridge-game)

# Debian wants the changelog under this name too.
set(changelog "${root}/usr/share/doc/bridge-game/changelog")
file(COPY_FILE "${CMAKE_CURRENT_LIST_DIR}/../CHANGELOG.md" "${changelog}")
execute_process(COMMAND gzip --best --no-name "${changelog}" COMMAND_ERROR_IS_FATAL ANY)

# The modes would otherwise come from the builder's umask. The settings may come to hold a password.
execute_process(COMMAND chmod -R u=rwX,go=rX "${root}" COMMAND_ERROR_IS_FATAL ANY)
file(CHMOD "${root}/etc/default/bridge-game" PERMISSIONS OWNER_READ OWNER_WRITE)
