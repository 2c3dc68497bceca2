add_layer(vatbake_rigid PUBLIC vatbake_scene PRIVATE PkgConfig::bullet hwy::hwy)
