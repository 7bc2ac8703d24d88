if(NOT Catch2_FOUND)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "_main\\.cc$")
add_library(testing STATIC ${sources})
# Any test may word the findings that it gets, and compile through the shared cache.
target_link_libraries(testing PUBLIC support PRIVATE report toolchain)
set_target_properties(testing PROPERTIES WARPSCHOOL_REACH testing)
if(Catch2_VERSION VERSION_LESS 3)
  target_link_libraries(testing PUBLIC Catch2::Catch2)
else()
  target_link_libraries(testing PUBLIC Catch2::Catch2WithMain)
  target_compile_definitions(testing PUBLIC WARPSCHOOL_CATCH3)
  target_compile_definitions(warpschool_test_headers PRIVATE WARPSCHOOL_CATCH3)
endif()
target_compile_options(testing PRIVATE -O0)
target_precompile_headers(testing REUSE_FROM warpschool_test_headers)

# Apart, because the benchmarks use the helpers too, and have a main of their own.
add_library(catch_main STATIC catch_main.cc)
target_link_libraries(catch_main PUBLIC testing)
target_compile_options(catch_main PRIVATE -O0)

set_source_files_properties(paths.cc PROPERTIES COMPILE_DEFINITIONS
  "WARPSCHOOL_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";WARPSCHOOL_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
