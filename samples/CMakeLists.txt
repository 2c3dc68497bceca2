set(samples acrobat bridge cape flag flyer gate hound skirt wall warrior watchtower window)

add_library(sample_generators STATIC figure.cpp humanoid.cpp shapes.cpp)
set_target_properties(sample_generators PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(sample_generators PUBLIC vatbake_io)
add_executable(generate_sample generate.cpp)
target_link_libraries(generate_sample PRIVATE sample_generators)

# Each model goes beside its job file, where a user would keep it.
foreach(sample IN LISTS samples)
  target_sources(sample_generators PRIVATE ${sample}/${sample}.cpp)
  set(model ${CMAKE_CURRENT_SOURCE_DIR}/${sample}/${sample}.glb)
  add_custom_command(OUTPUT ${model} COMMAND generate_sample ${sample} ${model}
                     DEPENDS generate_sample)
  list(APPEND models ${model})
endforeach()
add_custom_target(sample_models ALL DEPENDS ${models})
