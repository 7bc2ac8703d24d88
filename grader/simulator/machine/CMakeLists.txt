warpschool_module(machine HOT USES ptx target results support LIBRARIES Threads::Threads)
# The loops over a warp's lanes are written to be vectorised.
target_compile_options(machine PRIVATE $<$<CONFIG:Release>:-O3>)
include(isa/flags.cmake)
