# A project of its own, for a machine with a GPU: see docs/performance.md. As a part of the
# grader's build it adds two tests, and neither enables CUDA nor compiles anything.
cmake_minimum_required(VERSION 3.22)

file(GLOB kernels CONFIGURE_DEPENDS *.cu)
file(GLOB hopper_kernels CONFIGURE_DEPENDS hopper/*.cu)
set(headers "${CMAKE_CURRENT_SOURCE_DIR}/../../lessons/include")

if(TARGET grader)
  add_test(NAME "kernels: the tuned kernels are right and clean in the simulator"
    COMMAND grader run harness/self_check.cu harness/problems.cu harness/matrix_problems.cu
      ${kernels} -I "${headers}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  add_test(NAME "kernels: the Hopper kernels are right and clean in the simulator"
    COMMAND grader run --arch sm_90a harness/self_check_hopper.cu harness/matrix_problems.cu
      ${hopper_kernels} -I "${headers}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties("kernels: the tuned kernels are right and clean in the simulator"
    "kernels: the Hopper kernels are right and clean in the simulator" PROPERTIES
    ENVIRONMENT "GRADER_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache"
    FAIL_REGULAR_EXPRESSION "warning" LABELS kernels TIMEOUT 900 COST 40)
  return()
endif()

set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "80 or later; `native` needs CMake 3.24 and a GPU")
project(warpschool_kernels LANGUAGES CXX CUDA)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
find_package(CUDAToolkit REQUIRED)

add_library(kernels SHARED ${kernels} harness/timer.cu harness/cub_peers.cu harness/cublas_peers.cu)
target_include_directories(kernels PRIVATE "${headers}")
target_compile_options(kernels PRIVATE -lineinfo)
target_link_libraries(kernels PRIVATE CUDA::cublas)

add_library(problems OBJECT harness/problems.cu harness/matrix_problems.cu)

add_executable(self_check harness/self_check.cu)
target_link_libraries(self_check PRIVATE problems kernels)

# Code for sm_90a runs on Hopper and on nothing else, older or newer.
string(REPLACE native "${CMAKE_CUDA_ARCHITECTURES_NATIVE}" architectures "${CMAKE_CUDA_ARCHITECTURES}")
if(architectures MATCHES "(^|;)90")
  add_library(hopper OBJECT ${hopper_kernels})
  set_target_properties(hopper PROPERTIES CUDA_ARCHITECTURES OFF POSITION_INDEPENDENT_CODE ON)
  target_include_directories(hopper PRIVATE "${headers}")
  target_compile_options(hopper PRIVATE -lineinfo -gencode=arch=compute_90a,code=sm_90a)
  target_link_libraries(kernels PRIVATE hopper)
  target_compile_definitions(kernels INTERFACE WITH_HOPPER)

  add_executable(self_check_hopper harness/self_check_hopper.cu)
  target_link_libraries(self_check_hopper PRIVATE problems kernels)
else()
  message(STATUS "The architectures do not include 90, so hopper/ will not be built")
endif()

# A peer of the float matmul. A course that was published without solutions lacks it.
set(lesson_matmul "${CMAKE_CURRENT_SOURCE_DIR}/../../solutions/17-matmul/kernel.cu")
if(EXISTS "${lesson_matmul}")
  target_sources(kernels PRIVATE "${lesson_matmul}")
  set_source_files_properties("${lesson_matmul}" PROPERTIES
    COMPILE_DEFINITIONS launch_matmul=lesson_matmul)
endif()

add_executable(matmul_half_steps steps/matmul_half_steps.cu)
target_include_directories(matmul_half_steps PRIVATE "${headers}")
target_link_libraries(matmul_half_steps PRIVATE problems kernels)
set(lesson_matmul_half "${CMAKE_CURRENT_SOURCE_DIR}/../../solutions/19-tensor-cores/kernel.cu")
if(EXISTS "${lesson_matmul_half}")
  target_sources(matmul_half_steps PRIVATE "${lesson_matmul_half}")
  target_compile_definitions(matmul_half_steps PRIVATE WITH_LESSON_19)
  set_source_files_properties("${lesson_matmul_half}" PROPERTIES
    COMPILE_DEFINITIONS launch_matmul_half=lesson_matmul_half)
endif()

find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(kernels_bench harness/kernels_bench.cu)
  target_link_libraries(kernels_bench PRIVATE problems kernels benchmark::benchmark)
else()
  message(STATUS "Google Benchmark was not found, so kernels_bench will not be built")
endif()
