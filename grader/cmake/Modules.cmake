include("${CMAKE_CURRENT_LIST_DIR}/Arrows.cmake")

# The build tree has the layout of an installation, so the grader finds its parts the same way.
set(WARPSCHOOL_BIN_DIR "${PROJECT_BINARY_DIR}/bin")
set(WARPSCHOOL_LIB_DIR "${PROJECT_BINARY_DIR}/lib/warpschool")

# Warnings and the include root, for every target of the project.
add_library(warpschool_base INTERFACE)
target_include_directories(warpschool_base INTERFACE "${PROJECT_SOURCE_DIR}/grader")
target_compile_options(warpschool_base INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${WARPSCHOOL_WERROR}>>:-Werror>"
  # g++ 12 reports overlaps inside std::string that cannot happen (GCC bug 105329).
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>")

# Adds the sanitizers. Code that is loaded beside a student's takes only warpschool_base.
add_library(warpschool_trusted INTERFACE)
target_link_libraries(warpschool_trusted INTERFACE warpschool_base)
if(WARPSCHOOL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
elseif(WARPSCHOOL_SANITIZE_THREADS)
  set(sanitizers -fsanitize=thread)
endif()
if(sanitizers)
  target_compile_options(warpschool_trusted INTERFACE ${sanitizers})
  target_link_options(warpschool_trusted INTERFACE ${sanitizers})
endif()

# The standard headers are over half of a file's compile time, and a student waits for the first build.
function(warpschool_precompile name)
  add_library(${name} OBJECT "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/precompiled.cc")
  target_link_libraries(${name} PRIVATE warpschool_trusted fmt::fmt)
  target_precompile_headers(${name} PRIVATE <fmt/format.h> <algorithm> <array> <chrono> <cmath>
    <cstring> <filesystem> <functional> <map> <memory> <optional> <set> <span> <string>
    <unordered_map> <variant> <vector> ${ARGN})
endfunction()

warpschool_precompile(warpschool_headers)
# From version 13 on, g++ -O1 cannot use a header that was precompiled with -O2.
set(WARPSCHOOL_O1_HEADERS warpschool_headers)
if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  set(WARPSCHOOL_O1_HEADERS warpschool_o1_headers)
  warpschool_precompile(warpschool_o1_headers)
  target_compile_options(warpschool_o1_headers PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
if(Catch2_FOUND)
  warpschool_precompile(warpschool_test_headers <testing/catch.h>)
  target_link_libraries(warpschool_test_headers PRIVATE Catch2::Catch2)
  target_compile_options(warpschool_test_headers PRIVATE -O0)
endif()

function(warpschool_test_program program label sources)
  if(NOT Catch2_FOUND OR NOT sources)
    return()
  endif()
  add_executable(${program}_test ${sources})
  target_link_libraries(${program}_test PRIVATE catch_main ${ARGN})
  # Tests spend their time in the code under test, and compile much faster unoptimised.
  target_compile_options(${program}_test PRIVATE -O0)
  target_precompile_headers(${program}_test REUSE_FROM warpschool_test_headers)
  # CTest starts the costliest first, so that no core is left alone with a long test at the end.
  set(cost 0)
  if(program MATCHES "^(cli|classes|authoring|checks)$")
    set(cost 20)
  endif()
  catch_discover_tests(${program}_test TEST_PREFIX "${program}: "
    PROPERTIES SKIP_REGULAR_EXPRESSION "test-skipped" TIMEOUT 900 LABELS ${label} COST ${cost})
endfunction()

# warpschool_tests(NAME <libraries>): NAME_test, from the *_test.cc files of this module.
# Those named *_browser_test.cc, *_slurm_test.cc and *_triton_test.cc make NAME_browser_test and so
# on, whose labels keep them out of `./grade selftest`.
function(warpschool_tests name)
  warpschool_own_files(tests *_test.cc)
  foreach(label browser slurm triton)
    set(labelled ${tests})
    list(FILTER labelled INCLUDE REGEX "_${label}_test\\.cc$")
    list(FILTER tests EXCLUDE REGEX "_${label}_test\\.cc$")
    warpschool_test_program(${name}_${label} ${label} "${labelled}" ${ARGN})
  endforeach()
  warpschool_test_program(${name} ${name} "${tests}" ${ARGN})
endfunction()

# warpschool_module(NAME [OBJECT] [HOT] [NO_UNITY] [USES <modules>] [LIBRARIES <others' libraries>]):
# the library of this folder, and its tests. Only a HOT module, one in which a check spends its
# time, is worth optimising in full. Two files of a module may have a private name in common only
# with NO_UNITY.
function(warpschool_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "OBJECT;HOT;NO_UNITY" "" "USES;LIBRARIES")
  warpschool_own_files(sources *.cc)
  list(FILTER sources EXCLUDE REGEX "(_test|[/_]main)\\.cc$")
  if(module_OBJECT)
    add_library(${name} OBJECT ${sources})
  else()
    add_library(${name} STATIC ${sources})
    set_property(GLOBAL APPEND PROPERTY WARPSCHOOL_MODULES ${name})
  endif()
  target_link_libraries(${name} PUBLIC warpschool_trusted fmt::fmt ${module_USES} ${module_LIBRARIES})
  warpschool_arrows(${name} ${module_USES})
  if(module_HOT)
    target_precompile_headers(${name} REUSE_FROM warpschool_headers)
  else()
    target_precompile_headers(${name} REUSE_FROM ${WARPSCHOOL_O1_HEADERS})
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  if(WARPSCHOOL_UNITY AND NOT module_NO_UNITY)
    # One batch, so that adding a file never brings two others together for the first time.
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    # These two would be about the joined file, which no one wrote.
    target_compile_options(${name} PRIVATE -Wno-shadow -Wno-subobject-linkage)
  endif()
  warpschool_tests(${name} ${name})
endfunction()
