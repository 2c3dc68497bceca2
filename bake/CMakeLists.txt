add_layer(vatbake_bake
  PUBLIC vatbake_io vatbake_fracture vatbake_rigid
  PRIVATE tomlplusplus::tomlplusplus)
set_source_files_properties(format/manifest.cpp
  PROPERTIES COMPILE_DEFINITIONS VATBAKE_VERSION="${PROJECT_VERSION}")
