# The lesson API. Plugins are compiled against the copy beside the program, as they are once installed.
add_library(lesson INTERFACE)
target_include_directories(lesson INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")

file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" warpschool/*.h)
foreach(header IN LISTS headers)
  configure_file("${header}" "${PROJECT_BINARY_DIR}/share/warpschool/include/${header}" COPYONLY)
endforeach()
