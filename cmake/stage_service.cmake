# cpack runs this once it has staged what `cmake --install` installs. It adds the service, which only
# the package has, since that needs its user and the scripts in deploy/debian.
set(from ${CMAKE_CURRENT_LIST_DIR}/../deploy/debian)
set(ENV{DESTDIR} ${CPACK_TEMPORARY_DIRECTORY})

file(INSTALL ${from}/bridge-game.service DESTINATION /usr/lib/systemd/system
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
file(INSTALL ${from}/default DESTINATION /etc/default RENAME bridge-game
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE)
