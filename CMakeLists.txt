cmake_minimum_required(VERSION 3.22)
project(warpschool VERSION 0.2.0 LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "The grader needs g++ 12 or later, not ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(WARPSCHOOL_WERROR "Treat compiler warnings as errors" OFF)
option(WARPSCHOOL_SANITIZE "Build the trusted side with ASan and UBSan" OFF)
option(WARPSCHOOL_SANITIZE_THREADS "Build the trusted side with ThreadSanitizer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

enable_testing()
include(grader/cmake/Dependencies.cmake)
include(grader/cmake/Modules.cmake)
add_subdirectory(grader)
add_subdirectory(bench EXCLUDE_FROM_ALL)
include(grader/cmake/Install.cmake)
