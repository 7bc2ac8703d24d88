# Lane loops must vectorise, and the compiler must never fuse what PTX rounds twice.
file(GLOB isa_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cc")
set_source_files_properties(${isa_sources} PROPERTIES COMPILE_OPTIONS
  "-ftree-vectorize;-ffp-contract=off;-fno-math-errno;-fno-trapping-math")
# The precompiled headers were built with other floating-point flags.
set_source_files_properties(${isa_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
