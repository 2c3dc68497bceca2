cmake_minimum_required(VERSION 3.24)
project(vatbake VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Offline baker of physics and animation for games")

option(VATBAKE_TESTS "Build the tests" ON)
option(VATBAKE_FUZZ "Build the fuzzer; needs Clang" OFF)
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
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)  # for the messages of asserts
endif()

find_package(PkgConfig REQUIRED)
find_package(assimp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(Imath REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(spdlog REQUIRED)
find_package(TBB REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# Adds the files that the patterns match. Most of a compiler's time goes on the libraries' headers,
# so the files of one folder are compiled as one, and their local names must differ.
function(add_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/kits/files/")  # those are for engines to compile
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

install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} FILES_MATCHING PATTERN *.md PATTERN *.png)
install(DIRECTORY samples DESTINATION ${CMAKE_INSTALL_DOCDIR} FILES_MATCHING
        PATTERN *.toml PATTERN *.csv PATTERN *.glb PATTERN *.yml PATTERN out EXCLUDE)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The vatbake authors")
set(CPACK_PACKAGE_DESCRIPTION "Cuts models into pieces and bakes their collapse into a mesh and \
textures.\nIt also packs existing animation, and bakes bone dynamics into clips.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
