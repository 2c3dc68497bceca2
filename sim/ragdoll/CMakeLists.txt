add_layer(vatbake_ragdoll PUBLIC vatbake_pose PRIVATE PkgConfig::bullet)
