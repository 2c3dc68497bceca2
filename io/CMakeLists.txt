# TinyGLTF must come before Assimp. Assimp brings in Draco, which exports another version of
# tinygltf's symbols, and the first library named wins.
add_layer(vatbake_io
  PUBLIC vatbake_sim nlohmann_json::nlohmann_json
  PRIVATE TinyGLTF::TinyGLTF assimp::assimp OpenEXR::OpenEXR meshoptimizer::meshoptimizer
          PkgConfig::stb PkgConfig::xxhash ZLIB::ZLIB)
