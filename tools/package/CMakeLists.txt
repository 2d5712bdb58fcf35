# The Debian package: the programs, and all that an operator needs around them. The libraries and
# headers for C++ come from `cmake --install` instead.
install(FILES realmkeep.service realmkeep-sidecar.service DESTINATION /lib/systemd/system
        COMPONENT system EXCLUDE_FROM_ALL)
foreach(program IN ITEMS realmctl realmd realm-load realm-sidecar)
  install(FILES completion.bash RENAME ${program} COMPONENT programs
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()
install(FILES alarms.yml ../cluster/haproxy.cfg DESTINATION ${CMAKE_INSTALL_DATADIR}/realmkeep
        COMPONENT programs)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT programs)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT programs)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/proto DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT programs
        FILES_MATCHING PATTERN *.proto)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Realmkeep project")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs roguelikes, MUDs and tile games from a folder of text files, for players in a
browser or over telnet. It comes with an admin tool, a status site and a starter world.")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL programs system)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_DEPENDS adduser)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(scripts postinst prerm postrm)
list(TRANSFORM scripts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${scripts})
include(CPack)
