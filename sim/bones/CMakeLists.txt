add_layer(vatbake_bones PUBLIC vatbake_pose)
# Unrolling its many loops over three axes makes the solver measurably quicker.
target_compile_options(vatbake_bones PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O3>)
