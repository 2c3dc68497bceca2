add_layer(vatbake_fracture PUBLIC vatbake_scene PRIVATE PkgConfig::bullet meshoptimizer::meshoptimizer)
