if(NOT TARGET GTest::gmock_main)
  find_package(GTest REQUIRED)
endif()
include(GoogleTest)

# The fuzzer's entry is in the tests too, so that it is always compiled and linted.
add_executable(vatbake_tests)
add_sources(vatbake_tests support/*.cpp fuzz/*.cpp sim/*.cpp io/*.cpp bake/*.cpp cli/*.cpp)
target_link_libraries(vatbake_tests PRIVATE vatbake_bake sample_generators GTest::gmock_main
                      Bullet::Bullet hwy::hwy OpenEXR::OpenEXR)
# Tests spend their time in the libraries, so optimising them would only slow the build.
target_compile_options(vatbake_tests PRIVATE $<$<CONFIG:Release>:-O0>)
if(CMAKE_CROSSCOMPILING AND WIN32)
  set(drive Z:)  # where Wine shows this machine's files
  # GNU ld takes minutes over these large objects. Debian's MinGW ignores -fuse-ld, but obeys -B.
  file(GENERATE OUTPUT lld/collect2 CONTENT "#!/bin/sh\nexec ld.lld \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  target_link_options(vatbake_tests PRIVATE -B${CMAKE_CURRENT_BINARY_DIR}/lld -fno-use-linker-plugin)
endif()
add_compile_definitions(VATBAKE_PROGRAM="${drive}$<TARGET_FILE:vatbake>"
                        VATBAKE_SOURCE="${drive}${PROJECT_SOURCE_DIR}")
add_dependencies(vatbake_tests vatbake sample_models)
gtest_discover_tests(vatbake_tests DISCOVERY_TIMEOUT 60)

if(VATBAKE_FUZZ)
  add_executable(vatbake_fuzzer EXCLUDE_FROM_ALL)
  add_sources(vatbake_fuzzer support/*.cpp fuzz/targets.cpp fuzz/fuzzer.cpp)
  target_link_libraries(vatbake_fuzzer PRIVATE vatbake_bake sample_generators GTest::gmock)
  target_link_options(vatbake_fuzzer PRIVATE -fsanitize=fuzzer)
endif()

# Checks by programs that share no code with vatbake. ./dev test --all installs them.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)
file(GLOB scripts CONFIGURE_DEPENDS outside/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME outside.${name} COMMAND ${SYSTEM_PYTHON} -B ${script} -v)
  set_tests_properties(outside.${name} PROPERTIES LABELS outside TIMEOUT 900
    ENVIRONMENT "VATBAKE=$<TARGET_FILE:vatbake>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/bench:${PROJECT_SOURCE_DIR}/docs")
endforeach()
