# TinyGLTF must come before Draco, which Assimp brings in too. Draco exports another version of
# tinygltf's symbols, and the first library named wins.
add_layer(vatbake_io
  PUBLIC vatbake_sim nlohmann_json::nlohmann_json
  PRIVATE TinyGLTF::TinyGLTF assimp::assimp OpenEXR::OpenEXR meshoptimizer::meshoptimizer
          PkgConfig::draco PkgConfig::stb PkgConfig::webp PkgConfig::xxhash ZLIB::ZLIB)
