add_layer(vatbake_sample PUBLIC vatbake_scene)
