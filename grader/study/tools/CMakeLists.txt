warpschool_module(tools USES grading report ptx)
if(TARGET tools_test)
  add_dependencies(tools_test grader)
endif()
