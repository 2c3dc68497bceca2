add_executable(vatbake)
add_sources(vatbake *.cpp)
target_link_libraries(vatbake PRIVATE vatbake_bake CLI11::CLI11 spdlog::spdlog)

add_custom_command(TARGET vatbake POST_BUILD BYPRODUCTS vatbake.1 vatbake.bash vatbake.ps1
  COMMAND vatbake describe man >vatbake.1
  COMMAND vatbake describe bash >vatbake.bash
  COMMAND vatbake describe powershell >vatbake.ps1)
