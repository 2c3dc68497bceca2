add_layer(vatbake_bake
  PUBLIC vatbake_io vatbake_fracture vatbake_rigid vatbake_bones vatbake_ragdoll vatbake_sample
  PRIVATE tomlplusplus::tomlplusplus)
set_source_files_properties(format/manifest.cpp
  PROPERTIES COMPILE_DEFINITIONS VATBAKE_VERSION="${PROJECT_VERSION}")

# Kits and the preview page are compiled in, so that the program is one file.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     kits/files/* preview/page/*)
list(FILTER embedded EXCLUDE REGEX "__pycache__")
add_custom_command(OUTPUT embedded_files.cpp DEPENDS embed.cmake ${embedded} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} "-DFILES=${embedded}"
          -DOUTPUT=embedded_files.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
add_library(vatbake_embedded OBJECT embedded_files.cpp)
target_link_libraries(vatbake_embedded PRIVATE vatbake_io)
set_target_properties(vatbake_embedded PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # nothing to lint
target_sources(vatbake_bake PRIVATE $<TARGET_OBJECTS:vatbake_embedded>)
