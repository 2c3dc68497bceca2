add_layer(vatbake_bake
  PUBLIC vatbake_io
  PRIVATE httplib::httplib tomlplusplus::tomlplusplus)
target_compile_definitions(vatbake_bake PRIVATE VATBAKE_VERSION="${PROJECT_VERSION}")

# Kits and the preview page are compiled in, so that the program is one file.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     export/kits/files/* preview/page/* tune/page/*)
list(FILTER embedded EXCLUDE REGEX "__pycache__")
add_custom_command(OUTPUT embedded_files.cpp DEPENDS embedded/embed.cmake ${embedded} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} "-DFILES=${embedded}"
          -DOUTPUT=embedded_files.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embedded/embed.cmake)
add_library(vatbake_embedded OBJECT embedded_files.cpp)
target_link_libraries(vatbake_embedded PRIVATE vatbake_io)
set_target_properties(vatbake_embedded PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)  # nothing to lint
target_sources(vatbake_bake PRIVATE $<TARGET_OBJECTS:vatbake_embedded>)
