file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(vatbake ${sources})
target_link_libraries(vatbake PRIVATE vatbake_bake CLI11::CLI11 spdlog::spdlog)
