warpschool_module(runtime HOT USES checks protocol)
# cuBLAS's products are large, and need vector instructions.
set_source_files_properties(blas/product.cc PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)
