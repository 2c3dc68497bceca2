add_layer(vatbake_rigid PUBLIC vatbake_scene PRIVATE PkgConfig::bullet hwy::hwy)
# Highway includes these again for each vector path, so they cannot share a file.
set_source_files_properties(boxes.cpp contact_batch.cpp support.cpp PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)
