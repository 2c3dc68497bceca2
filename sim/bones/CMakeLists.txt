add_layer(vatbake_bones PUBLIC vatbake_pose)
