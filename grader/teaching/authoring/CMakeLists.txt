warpschool_module(authoring USES classroom report LIBRARIES nlohmann_json::nlohmann_json)
if(TARGET authoring_test)
  add_dependencies(authoring_test grader)
endif()

file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  templates/* gradescope/* releases/*)
foreach(asset IN LISTS assets)
  configure_file("${asset}" "${PROJECT_BINARY_DIR}/share/warpschool/${asset}" COPYONLY)
endforeach()
