add_layer(vatbake_pose PUBLIC vatbake_scene)
