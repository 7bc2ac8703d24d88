warpschool_module(checks HOT USES machine)
# The race check and the counters look at every lane of every access.
target_compile_options(checks PRIVATE $<$<CONFIG:Release>:-O3>)

# The test of threads alone. checks_test would need most of the grader, to compile its kernels.
if(WARPSCHOOL_SANITIZE_THREADS)
  add_executable(threads_test side_by_side_test.cc)
  if(Catch2_VERSION VERSION_LESS 3)
    target_sources(threads_test PRIVATE ../../testing/catch_main.cc)
    target_link_libraries(threads_test PRIVATE checks Catch2::Catch2)
  else()
    target_compile_definitions(threads_test PRIVATE WARPSCHOOL_CATCH3)
    target_link_libraries(threads_test PRIVATE checks Catch2::Catch2WithMain)
  endif()
endif()
