add_layer(vatbake_sim
  PUBLIC Imath::Imath fmt::fmt
  PRIVATE TBB::tbb Bullet::Bullet hwy::hwy meshoptimizer::meshoptimizer)

# Highway includes these again for each vector path, so they cannot share a file.
set_source_files_properties(
  cloth/solver/batches.cpp
  rigid/collision/boxes.cpp rigid/collision/support.cpp rigid/solver/contact_batch.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
