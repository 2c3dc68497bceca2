# The parts of each library that vatbake uses, as static archives. libraries.sh runs this, with
# Debian's source packages in SOURCES. Headers come from the installed -dev packages, as in any
# other build. The result is targets.cmake, with the names that ../../../libraries.cmake gives.
cmake_minimum_required(VERSION 3.24)
project(vatbake_libraries LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(generated ${PROJECT_BINARY_DIR}/generated)
add_compile_options(-O2 -w -ffp-contract=off -ffunction-sections -fdata-sections)
add_compile_definitions(NDEBUG)

set(headers /usr/include)
if(WIN32)  # MinGW must not see glibc's headers, so it gets links to the libraries' own
  set(headers ${PROJECT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${headers})
  foreach(name assimp bullet CLI draco fmt gmock gtest hwy Imath meshoptimizer.h nlohmann oneapi
               OpenEXR spdlog stb tbb tiny_gltf.h toml++ utf8cpp webp xxhash.h zconf.h zlib.h)
    file(CREATE_LINK /usr/include/${name} ${headers}/${name} SYMBOLIC)
  endforeach()
endif()

# library(NAME EXPORTED_NAME [UNITY] [DEBIAN archive] [IN package] [FILES pattern...] [EXCEPT regex]
#         [GROUPS text...] [ALONE regex] [CODE text] [INCLUDES folder...]
#         [DEFINES define...] [USES library...])
# DEBIAN is used in place of the files where it exists. With UNITY they are compiled as one, but
# for ALONE files, and for one more unity file of those whose paths hold each of GROUPS.
# CODE is a source file, for a library that is all in its header.
function(library name exported)
  cmake_parse_arguments(PARSE_ARGV 2 arg UNITY "DEBIAN;IN;EXCEPT;ALONE;CODE"
                        "FILES;GROUPS;INCLUDES;DEFINES;USES")
  file(GLOB archive ${PROJECT_BINARY_DIR}/debian/*/usr/lib/*/${arg_DEBIAN}.a)
  list(TRANSFORM arg_FILES PREPEND ${SOURCES}/${arg_IN}/)
  set(files)
  if(arg_FILES)
    file(GLOB_RECURSE files ${arg_FILES})
  endif()
  if(arg_EXCEPT)
    list(FILTER files EXCLUDE REGEX ${arg_EXCEPT})
  endif()
  if(arg_CODE)
    file(CONFIGURE OUTPUT ${generated}/${name}.cpp CONTENT "${arg_CODE}\n")
    list(APPEND files ${generated}/${name}.cpp)
  endif()
  if(archive OR NOT files)
    add_library(${name} INTERFACE)
    set(scope INTERFACE)
  else()
    add_library(${name} STATIC ${files})
    set_target_properties(${name} PROPERTIES UNITY_BUILD ${arg_UNITY} UNITY_BUILD_MODE GROUP)
    set(scope PUBLIC)
  endif()
  foreach(group "" ${arg_GROUPS})
    set(members ${files})
    list(FILTER members INCLUDE REGEX "/.*${group}")
    set_source_files_properties(${members} PROPERTIES UNITY_GROUP all${group})
  endforeach()
  if(arg_ALONE)
    list(FILTER files INCLUDE REGEX ${arg_ALONE})
    set_source_files_properties(${files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  target_include_directories(${name} ${scope} ${arg_INCLUDES} ${headers})
  target_compile_definitions(${name} ${scope} ${arg_DEFINES})
  target_link_libraries(${name} ${scope} ${archive} ${arg_USES})
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${exported})
  set_property(GLOBAL APPEND PROPERTY libraries ${name})
endfunction()

# Settings for compiling the library itself, which Debian's archives do not need.
function(inside name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDES;DEFINES;OPTIONS")
  get_target_property(type ${name} TYPE)
  if(type STREQUAL STATIC_LIBRARY)
    target_include_directories(${name} BEFORE PRIVATE ${arg_INCLUDES})
    target_compile_definitions(${name} PRIVATE ${arg_DEFINES})
    target_compile_options(${name} PRIVATE ${arg_OPTIONS})
  endif()
endfunction()

# Each C library rounds sines and powers in its own way, and a collapse magnifies the last bit.
# With musl's, which are plain C, every system gives the same bytes.
set(math __cos.c __cosdf.c __expo2*.c __math_*.c __rem_pio2*.c __sin.c __sindf.c __tan.c __tandf.c
         exp*_data.c log*_data.c pow*_data.c)
foreach(name acos asin atan atan2 cbrt cos cosh exp exp2 expm1 hypot log log10 log1p log2 pow
             sin sincos sinh tan tanh)
  list(APPEND math ${name}.c ${name}f.c)
endforeach()
library(math musl::math IN musl/src/math FILES ${math} EXCEPT "l\\.c$|/math/.*/")
file(CONFIGURE OUTPUT ${generated}/musl/endian.h CONTENT "")
file(CONFIGURE OUTPUT ${generated}/musl/features.h CONTENT
     "#if __has_include_next(<features.h>)\n#include_next <features.h>\n#endif\n")
inside(math INCLUDES ${generated}/musl DEFINES __CRT__NO_INLINE
       OPTIONS -std=gnu99 -fno-builtin -iquote${SOURCES}/musl/src/internal
               -iquote${SOURCES}/musl/arch/generic -include${PROJECT_SOURCE_DIR}/musl_names.h)

# As in Debian's own packages. They change nothing here, but let ccache reuse the usual build.
if(NOT CMAKE_CROSSCOMPILING)
  set(as_debian_fmt FMT_SHARED)
  set(as_debian_hwy HWY_SHARED_DEFINE)
  set(as_debian_meshopt "MESHOPTIMIZER_API=__attribute__((visibility(\"default\")))")
  set(as_debian_toml TOML_SHARED_LIB=1)
endif()

library(cli11 CLI11::CLI11)
library(json nlohmann_json::nlohmann_json)
library(fmt fmt::fmt IN fmtlib FILES src/format.cc DEFINES ${as_debian_fmt})
library(spdlog spdlog::spdlog DEFINES SPDLOG_FMT_EXTERNAL USES fmt)
library(toml tomlplusplus::tomlplusplus DEFINES TOML_HEADER_ONLY=0 ${as_debian_toml}
        CODE "#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>")
# Debian's installed header is only half of it.
configure_file(${SOURCES}/cpp-httplib/httplib.h ${generated}/httplib/httplib.h COPYONLY)
library(httplib httplib::httplib INCLUDES ${generated}/httplib USES $<$<PLATFORM_ID:Windows>:ws2_32>)
library(xxhash xxHash::xxHash DEBIAN libxxhash
        CODE "#define XXH_STATIC_LINKING_ONLY\n#define XXH_IMPLEMENTATION\n#include <xxhash.h>")
library(zlib ZLIB::ZLIB DEBIAN libz IN zlib FILES *.c EXCEPT "/(contrib|examples|test)/|/gz")
library(stb stb::stb DEBIAN libstb INCLUDES ${headers}/stb CODE "#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION\n#include <stb_image.h>\n#include <stb_image_write.h>")
library(tinygltf TinyGLTF::TinyGLTF USES stb
        CODE "#define TINYGLTF_IMPLEMENTATION\n#include <tiny_gltf.h>")
library(webp WebP::WebP DEBIAN libwebp IN libwebp/src FILES dec/*.c dsp/*.c utils/*.c
        EXCEPT "enc[^/]*$|cost|ssim|mips|msa|neon")
inside(webp INCLUDES ${SOURCES}/libwebp)
library(meshoptimizer meshoptimizer::meshoptimizer IN meshoptimizer FILES src/*.cpp
        DEFINES ${as_debian_meshopt})
library(hwy hwy::hwy UNITY IN highway/hwy FILES aligned_allocator.cc per_target.cc targets.cc
        DEFINES ${as_debian_hwy})
inside(hwy INCLUDES ${SOURCES}/highway)
library(bullet Bullet::Bullet IN bullet/src INCLUDES ${headers}/bullet
        FILES btLinearMathAll.cpp btBulletCollisionAll.cpp btBulletDynamicsAll.cpp)
inside(bullet INCLUDES ${SOURCES}/bullet/src)

library(tbb TBB::tbb UNITY IN onetbb/src/tbb FILES *.cpp EXCEPT pipeline)
inside(tbb DEFINES __TBB_BUILD __TBB_DYNAMIC_LOAD_ENABLED=0 __TBB_SOURCE_DIRECTLY_INCLUDED=1
       OPTIONS -flifetime-dse=1)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  inside(tbb OPTIONS -mrtm -mwaitpkg)  # used only where the processor has them
endif()

library(imath Imath::Imath IN imath/src/Imath FILES half.cpp ImathFun.cpp ImathMatrixAlgo.cpp
        INCLUDES ${headers}/Imath)
library(openexr OpenEXR::OpenEXR UNITY IN openexr/src/lib INCLUDES ${headers}/OpenEXR
        FILES Iex/*.cpp IlmThread/*.cpp OpenEXR/Imf*.cpp USES imath zlib
        EXCEPT "Aces|CRgba|CheckFile|Envmap\\.|Lut|(Output|Imf(Deep)?TiledInput|ImfInput)Part\\.cpp|TiledRgba|IexMathF"
        GROUPS Attribute
        ALONE "ImfHeader|Standard|Part\\.cpp|(Line|Tiled).*putFile|/Imf(In|Out)putFile|(Piz|B44|Pxr24|Dwa)Compressor|RgbaFile")
file(CONFIGURE OUTPUT ${generated}/OpenEXRConfigInternal.h CONTENT
     "#define OPENEXR_IMF_HAVE_COMPLETE_IOMANIP 1\n")
inside(openexr INCLUDES ${generated} ${SOURCES}/openexr/src/lib/OpenEXR)

library(draco Draco::Draco UNITY DEBIAN libdraco IN draco/src/draco
        FILES attributes/*.cc compression/*.cc core/*.cc mesh/*.cc metadata/*.cc point_cloud/*.cc
              material/*.cc texture/*.cc
        EXCEPT "test|encod|builder|mesh_(are|cleanup|splitter|strip)|(mesh|material|texture)_utils"
        ALONE "/(material|texture)/|features|structural|property")
inside(draco INCLUDES ${SOURCES}/draco/src OPTIONS -O1)

# Assimp leaves out an importer or a step for each ASSIMP_BUILD_NO_ macro.
# Without the armature step its bones would have another layout.
set(assimp ${SOURCES}/assimp)
file(READ ${assimp}/code/Common/ImporterRegistry.cpp importers)
file(READ ${assimp}/code/Common/PostStepRegistry.cpp steps)
string(REGEX MATCHALL "ASSIMP_BUILD_NO_[A-Z0-9_]+" left_out "${importers}${steps}")
list(FILTER left_out EXCLUDE REGEX "_(ARMATUREPOPULATE|BVH|COLLADA|FBX|OBJ|PLY|STL|TRIANGULATE|VALIDATEDS)_")
library(minizip minizip::minizip IN zlib/contrib/minizip FILES ioapi.c unzip.c USES zlib)
library(assimp assimp::assimp UNITY IN assimp USES minizip GROUPS BVH Collada FBX Obj Ply STL
        FILES code/Common/*.cpp code/Material/*.cpp code/AssetLib/BVH/*.cpp
              code/AssetLib/Collada/*.cpp code/AssetLib/FBX/*.cpp code/AssetLib/Obj/*.cpp
              code/AssetLib/Ply/*.cpp code/AssetLib/STL/*.cpp code/CApi/CInterfaceIOWrapper.cpp
              code/PostProcessing/ArmaturePopulate.cpp
              code/PostProcessing/ConvertToLHProcess.cpp code/PostProcessing/ProcessHelper.cpp
              code/PostProcessing/TriangulateProcess.cpp code/PostProcessing/ValidateDataStructure.cpp
        EXCEPT "Export|Bitmap|Subdivision|StandardShapes"
        ALONE "/Assimp\\.cpp|Default(IO|Logger)|FBX(Importer|Parser)")
file(CONFIGURE OUTPUT ${generated}/revision.h CONTENT "#define GitVersion 0\n#define GitBranch \"\"
#define VER_MAJOR 5\n#define VER_MINOR 2\n#define VER_PATCH 0\n")
inside(assimp OPTIONS -O1
       DEFINES ${left_out} ASSIMP_BUILD_NO_EXPORT ASSIMP_BUILD_NO_OWN_ZLIB ASSIMP_BUILD_NO_M3D_EXPORTER
       INCLUDES ${generated} ${assimp} ${assimp}/code ${assimp}/include ${assimp}/contrib/pugixml/src
                ${headers}/utf8cpp ${SOURCES}/zlib/contrib/minizip)

if(WIN32)  # only there are the tests run on the static build
  set(gtest ${SOURCES}/googletest)
  library(gtest GTest::gmock_main IN googletest FILES gtest-all.cc gmock-all.cc gmock_main.cc)
  inside(gtest INCLUDES ${gtest}/googletest ${gtest}/googlemock OPTIONS -O0)
endif()

# Every licence of what is linked in. Debian's files refer to the common ones by name.
set(packages libassimp-dev libbullet-dev libcli11-dev libcpp-httplib-dev libdraco-dev libfmt-dev
    libhwy-dev libimath-dev libmeshoptimizer-dev libopenexr-dev libspdlog-dev libstb-dev libtbb-dev
    libtinygltf-dev libtomlplusplus-dev libutfcpp-dev libwebp-dev libxxhash-dev nlohmann-json3-dev
    zlib1g-dev libstdc++6)
set(common Apache-2.0 GPL-3)  # the second for the exception that frees GCC's run-time libraries
if(WIN32)
  list(APPEND packages mingw-w64-common)
else()
  list(APPEND packages libc6)
  list(APPEND common LGPL-2.1)
endif()
foreach(package IN LISTS packages)
  string(REPLACE -dev "" name ${package})
  configure_file(/usr/share/doc/${package}/copyright licences/${name}.txt COPYONLY)
endforeach()
foreach(name IN LISTS common)
  configure_file(/usr/share/common-licenses/${name} licences/common/${name}.txt COPYONLY)
endforeach()
configure_file(${SOURCES}/musl/COPYRIGHT licences/musl.txt COPYONLY)
configure_file(${SOURCES}/zlib/contrib/minizip/MiniZip64_info.txt licences/minizip.txt COPYONLY)

get_property(libraries GLOBAL PROPERTY libraries)
export(TARGETS ${libraries} FILE targets.cmake)
