add_executable(vatbake)
add_sources(vatbake *.cpp)
target_link_libraries(vatbake PRIVATE vatbake_bake CLI11::CLI11 spdlog::spdlog)

add_custom_command(TARGET vatbake POST_BUILD BYPRODUCTS vatbake.1 vatbake.bash
  COMMAND vatbake describe man >vatbake.1
  COMMAND vatbake describe bash >vatbake.bash)

install(TARGETS vatbake)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/vatbake.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/vatbake.bash RENAME vatbake
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES vatbake-config.cmake DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/vatbake)
