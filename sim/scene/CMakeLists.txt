add_layer(vatbake_scene PUBLIC Imath::Imath fmt::fmt PRIVATE TBB::tbb)
