warpschool_module(checks HOT USES machine)
# The race check and the counters look at every lane of every access.
target_compile_options(checks PRIVATE $<$<CONFIG:Release>:-O3>)
