# TinyGLTF must come before Draco, which Assimp brings in too. Draco exports another version of
# tinygltf's symbols, and the first library named wins.
# stb comes before Draco, whose static archive has a copy of it.
add_layer(vatbake_io
  PUBLIC vatbake_sim nlohmann_json::nlohmann_json
  PRIVATE TinyGLTF::TinyGLTF assimp::assimp OpenEXR::OpenEXR meshoptimizer::meshoptimizer
          stb::stb Draco::Draco WebP::WebP xxHash::xxHash ZLIB::ZLIB)

if(WIN32)
  target_link_libraries(vatbake_io PRIVATE ws2_32)
  target_sources(vatbake_io INTERFACE $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${CMAKE_CURRENT_SOURCE_DIR}/os/windows/program.rc>)
endif()
if(MINGW)  # see os/windows/mingw.cpp
  target_link_options(vatbake_io INTERFACE
    LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_
    LINKER:--wrap=__cxa_thread_atexit,--wrap=pthread_key_delete)
endif()
