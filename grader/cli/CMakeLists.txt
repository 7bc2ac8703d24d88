# An object library, because commands register themselves and nothing else refers to them.
warpschool_module(cli OBJECT NO_UNITY USES study authoring LIBRARIES cxxopts::cxxopts)

add_executable(grader main.cc)
target_link_libraries(grader PRIVATE cli)
target_compile_definitions(grader PRIVATE WARPSCHOOL_VERSION="${PROJECT_VERSION}")
set_target_properties(grader PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPSCHOOL_BIN_DIR}")
if(TARGET cli_test)
  add_dependencies(cli_test grader)
endif()

# Every lesson is verified, each as a test of its own so that they run in parallel.
file(GLOB lessons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/lessons/*/lesson.toml")
foreach(lesson IN LISTS lessons)
  get_filename_component(folder "${lesson}" DIRECTORY)
  get_filename_component(id "${folder}" NAME)
  add_test(NAME "lesson: ${id}" COMMAND grader verify ${id} --course "${PROJECT_SOURCE_DIR}")
  set_tests_properties("lesson: ${id}" PROPERTIES
    LABELS lessons TIMEOUT 900 COST 10
    ENVIRONMENT "GRADER_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endforeach()

file(GLOB starters CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/lessons/*/starters/v1.py.in")
foreach(starter IN LISTS starters)
  string(REGEX REPLACE ".*/([^/]+)/starters/[^/]+$" "\\1" id "${starter}")
  add_test(NAME "lesson in Triton: ${id}"
    COMMAND grader verify ${id} --triton --course "${PROJECT_SOURCE_DIR}")
  set_tests_properties("lesson in Triton: ${id}" PROPERTIES
    LABELS triton TIMEOUT 900 COST 10 SKIP_REGULAR_EXPRESSION "no Python with Triton was found"
    ENVIRONMENT "GRADER_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endforeach()

foreach(script candidates.bash completion.bash completion.zsh)
  configure_file("completion/${script}"
    "${PROJECT_BINARY_DIR}/share/warpschool/completion/${script}" COPYONLY)
endforeach()
if(TARGET cli_browser_test)
  add_dependencies(cli_browser_test grader)
endif()
if(TARGET cli_triton_test)
  add_dependencies(cli_triton_test grader)
endif()
