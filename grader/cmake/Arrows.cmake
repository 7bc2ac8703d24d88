# Holds each module to the modules that it says it uses.

# The files of this folder that match the patterns, without those of a module inside it.
function(warpschool_own_files result)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  file(GLOB inner CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
  list(TRANSFORM inner REPLACE "CMakeLists.txt$" "")
  set(own)
  foreach(file IN LISTS files)
    file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${file}")
    string(REGEX MATCH "^[^/]*/" folder "${name}")
    if(NOT folder OR NOT folder IN_LIST inner)
      list(APPEND own "${file}")
    endif()
  endforeach()
  set(${result} ${own} PARENT_SCOPE)
endfunction()

# warpschool_arrows(TARGET <modules>): the target does not build if a file of this folder, other
# than a test, includes a header from outside these modules and those that they use.
function(warpschool_arrows target)
  file(RELATIVE_PATH reach "${PROJECT_SOURCE_DIR}/grader" "${CMAKE_CURRENT_SOURCE_DIR}")
  foreach(used IN LISTS ARGN)
    if(NOT TARGET ${used})
      message(FATAL_ERROR "${target} cannot use ${used}, which is not below it in grader/CMakeLists.txt")
    endif()
    get_target_property(further ${used} WARPSCHOOL_REACH)
    list(APPEND reach ${further})
  endforeach()
  list(REMOVE_DUPLICATES reach)
  set_target_properties(${target} PROPERTIES WARPSCHOOL_REACH "${reach}")

  warpschool_own_files(files *.cc *.h)
  list(FILTER files EXCLUDE REGEX "_test\\.cc$")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckIncludes.cmake")
  add_custom_command(OUTPUT includes.checked DEPENDS ${files} "${script}"
    COMMAND "${CMAKE_COMMAND}" "-DFILES=${files}" "-DREACH=${reach}" -P "${script}"
    COMMAND "${CMAKE_COMMAND}" -E touch includes.checked
    COMMENT "Checking the includes of ${target}" VERBATIM)
  target_sources(${target} PRIVATE includes.checked)
endfunction()

add_test(NAME "build: an include against the arrows is refused"
  COMMAND "${CMAKE_COMMAND}" "-DFILES=${PROJECT_SOURCE_DIR}/grader/report/html.cc" -DREACH=report
    -P "${CMAKE_CURRENT_LIST_DIR}/CheckIncludes.cmake")
set_tests_properties("build: an include against the arrows is refused" PROPERTIES
  PASS_REGULAR_EXPRESSION "CMake Error.*\"support/.*only:[ \n]+report")
