warpschool_module(grading HOT USES course toolchain gpu LIBRARIES lesson ${CMAKE_DL_LIBS})
if(TARGET grading_test)
  add_dependencies(grading_test mock_student mock_reference)
endif()
