# The build tree is already laid out as an installation, and its run paths are relative.
install(PROGRAMS "$<TARGET_FILE:grader>" DESTINATION bin)
install(DIRECTORY "${WARPSCHOOL_LIB_DIR}" DESTINATION lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/warpschool" DESTINATION share OPTIONAL)

# What `grader init` copies. Not exercises/, which may hold someone's work: it is made afresh.
install(DIRECTORY lessons solutions docs .vscode grader bench DESTINATION share/warpschool/course
  USE_SOURCE_PERMISSIONS OPTIONAL)
install(FILES README.md LICENSE .clangd .gitignore CMakeLists.txt CMakePresets.json environment.yml
  DESTINATION share/warpschool/course OPTIONAL)
install(PROGRAMS grade DESTINATION share/warpschool/course)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "warpschool-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
