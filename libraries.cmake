# Finds the libraries, under the same names wherever they come from.

# A static build takes all of them from the folder that cli/package/libraries.sh made.
if(VATBAKE_LIBRARIES)
  include(${VATBAKE_LIBRARIES}/targets.cmake)
  # Whole, so that these sines and powers are used in place of the C library's.
  link_libraries(musl::math)
  add_link_options(LINKER:--whole-archive,$<TARGET_FILE:musl::math>,--no-whole-archive
                   -static LINKER:--gc-sections)
  return()
endif()

foreach(package assimp CLI11 fmt hwy Imath meshoptimizer nlohmann_json OpenEXR spdlog TBB
                tomlplusplus ZLIB)
  find_package(${package} REQUIRED)
endforeach()

# For a library that has no CMake package on Debian, or another one in vcpkg.
# find_plainly(TARGET HEADER [LIBRARY...] [IN folder] [DEFINES define...])
function(find_plainly target header)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" IN DEFINES)
  string(MAKE_C_IDENTIFIER ${target} name)
  find_path(${name}_HEADERS ${header} PATH_SUFFIXES ${arg_IN} REQUIRED)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${${name}_HEADERS})
  target_compile_definitions(${target} INTERFACE ${arg_DEFINES})
  foreach(library IN LISTS arg_UNPARSED_ARGUMENTS)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    target_link_libraries(${target} INTERFACE ${${library}_LIBRARY})
  endforeach()
endfunction()

find_plainly(Bullet::Bullet btBulletDynamicsCommon.h BulletDynamics BulletCollision LinearMath
             IN bullet)
find_plainly(Draco::Draco draco/compression/decode.h draco)
find_plainly(WebP::WebP webp/decode.h webp)
find_plainly(xxHash::xxHash xxhash.h xxhash)

if(VCPKG_TOOLCHAIN)  # which gives these three as headers alone
  find_package(httplib REQUIRED)
  find_package(Stb REQUIRED)
  find_path(TINYGLTF_HEADERS tiny_gltf.h REQUIRED)
  file(CONFIGURE OUTPUT single_headers.cpp CONTENT "#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION\n#define TINYGLTF_IMPLEMENTATION\n#include <tiny_gltf.h>\n")
  add_library(single_headers STATIC ${PROJECT_BINARY_DIR}/single_headers.cpp)
  target_include_directories(single_headers SYSTEM PUBLIC ${Stb_INCLUDE_DIR} ${TINYGLTF_HEADERS})
  add_library(stb::stb ALIAS single_headers)
  add_library(TinyGLTF::TinyGLTF ALIAS single_headers)
else()
  find_package(TinyGLTF REQUIRED)
  find_plainly(stb::stb stb_image.h stb IN stb)
  # Debian built it with these, and they change the layout of its classes.
  find_plainly(httplib::httplib httplib.h cpp-httplib DEFINES CPPHTTPLIB_OPENSSL_SUPPORT
               CPPHTTPLIB_ZLIB_SUPPORT CPPHTTPLIB_BROTLI_SUPPORT)
endif()
