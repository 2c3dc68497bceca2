cmake_minimum_required(VERSION 3.24)
project(vatbake VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Offline baker of physics and animation for games")

option(VATBAKE_TESTS "Build the tests" ON)
option(VATBAKE_FUZZ "Build the fuzzer; needs Clang" OFF)
set(VATBAKE_LIBRARIES "" CACHE PATH "For a static build, what cli/package/libraries.sh printed")
option(CMAKE_UNITY_BUILD "Compile each folder as one file, which takes a third as long" ON)

include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

if(NOT MSVC)
  add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
  # Plain -Wshadow would object to the file-local names of a folder's other files.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wshadow=local>)
  # A fused multiply-add rounds differently, and would make bytes depend on the vector path.
  add_compile_options(-ffp-contract=off -fno-math-errno)
  # GCC 12 vectorises a double's way through a float, and then drops the rounding. GCC 14 does not.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14)
    add_compile_options(-fno-tree-vectorize)
  endif()
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)  # for the messages of asserts
endif()

if(WIN32)
  enable_language(RC)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
endif()
if(MINGW)
  # On Windows GCC aligns the stack to 16 bytes only, which is too little for AVX's aligned moves.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj,-muse-unaligned-vector-move>")
  add_link_options(-Wl,--stack,8388608)  # as on Linux
elseif(MSVC)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:/utf-8$<SEMICOLON>/bigobj>)
  add_link_options(/STACK:8388608 /MANIFEST:NO)
endif()

include(libraries.cmake)

# Adds the files that the patterns match. Most of a compiler's time goes on the libraries' headers,
# so the files of one folder are compiled as one, and their local names must differ.
function(add_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/kits/files/")  # those are for engines to compile
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/posix/[^/]*$")
  else()
    list(FILTER sources EXCLUDE REGEX "/windows/[^/]*$")
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
    cmake_path(GET path PARENT_PATH folder)
    string(REPLACE / _ group ${folder})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# A layer is a library of every source file in and below the calling folder.
function(add_layer name)
  add_library(${name} STATIC)
  add_sources(${name} *.cpp)
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} ${ARGN})
endfunction()

add_subdirectory(sim)
add_subdirectory(io)
add_subdirectory(bake)
add_subdirectory(cli)
add_subdirectory(samples)
if(VATBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cli/package/package.cmake)
