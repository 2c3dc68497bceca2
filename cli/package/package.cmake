# What is installed, and the package of it: a .deb from the usual build, and from a static one a
# tarball or, for Windows, a zip.
if(WIN32)  # one folder, with the program at its top
  set(CMAKE_INSTALL_BINDIR .)
  set(CMAKE_INSTALL_DOCDIR .)
  install(FILES LICENSE DESTINATION . RENAME LICENSE.txt)
  install(FILES ${PROJECT_BINARY_DIR}/cli/vatbake.ps1 DESTINATION . RENAME completion.ps1)
else()
  install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
  install(FILES ${PROJECT_BINARY_DIR}/cli/vatbake.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/cli/vatbake.bash RENAME vatbake
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
install(TARGETS vatbake)
install(FILES cli/vatbake-config.cmake DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/vatbake)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} FILES_MATCHING PATTERN *.md PATTERN *.png)
install(DIRECTORY samples DESTINATION ${CMAKE_INSTALL_DOCDIR} FILES_MATCHING
        PATTERN *.toml PATTERN *.csv PATTERN *.glb PATTERN *.yml PATTERN out EXCLUDE)

set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The vatbake authors")
set(CPACK_PACKAGE_DESCRIPTION "Cuts models into pieces and bakes their collapse into a mesh and \
textures.\nIt also packs existing animation, and bakes bone dynamics into clips.")
if(VATBAKE_LIBRARIES)
  install(DIRECTORY ${VATBAKE_LIBRARIES}/licences DESTINATION ${CMAKE_INSTALL_DOCDIR})
  string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_SYSTEM_NAME)
endif()
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(VATBAKE_LIBRARIES OR APPLE)
  set(CPACK_GENERATOR TGZ)
else()
  set(CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
