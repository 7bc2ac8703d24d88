# Made-up classes, for the tests and the benchmark of class grading.
if(Catch2_FOUND)
  warpschool_module(classes USES classroom testing)
  foreach(tests classes_test classes_slurm_test)
    add_dependencies(${tests} grader)
  endforeach()
endif()
