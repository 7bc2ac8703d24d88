# Everything here is loaded beside a student's code: no sanitizers, and none of the trusted side.
# So the two protocols are compiled again for it.
file(GLOB protocols CONFIGURE_DEPENDS ../protocol/*.cc ../../simulator/protocol/*.cc)
list(FILTER protocols EXCLUDE REGEX "_test\\.cc$")
add_library(guest STATIC entry_call.cc ${protocols})
target_link_libraries(guest PUBLIC warpschool_base)
set_target_properties(guest PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
warpschool_arrows(guest session_protocol)

add_library(warpschool_cudart SHARED
  sim/blas_calls.cc sim/callbacks.cc sim/client.cc sim/driver_calls.cc sim/heap.cc
  sim/plain_calls.cc sim/special_calls.cc sim/stack.cc sim/waiting.cc sim/watch.cc)
target_link_libraries(warpschool_cudart PRIVATE guest Threads::Threads rt ${CMAKE_DL_LIBS})
set_target_properties(warpschool_cudart PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${WARPSCHOOL_LIB_DIR}")

# For a toolkit without cuBLAS; and what `nvcc -rdc` finds in place of the real runtime.
configure_file(sim/include/cublas_v2.h "${WARPSCHOOL_LIB_DIR}/include/cublas_v2.h" COPYONLY)
file(CONFIGURE OUTPUT "${WARPSCHOOL_LIB_DIR}/link/libcudart.so"
  CONTENT "/* An empty linker script: the stand-in has the runtime's functions. */\n")

add_executable(sim_driver sim/driver_main.cc)
target_link_libraries(sim_driver PRIVATE warpschool_cudart guest ${CMAKE_DL_LIBS})
set_target_properties(sim_driver PROPERTIES
  BUILD_RPATH_USE_ORIGIN ON RUNTIME_OUTPUT_DIRECTORY "${WARPSCHOOL_LIB_DIR}")

add_library(gpu_server STATIC gpu/cuda_driver.cc gpu/server.cc gpu/stopwatch.cc)
target_link_libraries(gpu_server PUBLIC guest Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(gpu_server PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

add_executable(gpu-driver gpu/main.cc)
target_link_libraries(gpu-driver PRIVATE gpu_server)
set_target_properties(gpu-driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPSCHOOL_LIB_DIR}")

# The Python that loads it has a C++ library of its own, which may be older than ours.
add_library(warpschool_gpu MODULE gpu/in_python.cc)
target_link_libraries(warpschool_gpu PRIVATE gpu_server)
target_link_options(warpschool_gpu PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
set_target_properties(warpschool_gpu PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${WARPSCHOOL_LIB_DIR}/python")

file(GLOB python_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  python/*.py python/*.sh python/*.yml python/warpschool/*.py)
foreach(file IN LISTS python_files)
  configure_file("${file}" "${WARPSCHOOL_LIB_DIR}/${file}" COPYONLY NO_SOURCE_PERMISSIONS)
endforeach()
configure_file(../../setup_packages.sh "${WARPSCHOOL_LIB_DIR}/python/" COPYONLY NO_SOURCE_PERMISSIONS)

if(NOT Catch2_FOUND)
  return()
endif()

# The heap replaces malloc, which a sanitizer does too.
if(NOT WARPSCHOOL_SANITIZE)
  warpschool_tests(guest guest sessions)
  target_sources(guest_test PRIVATE sim/heap.cc sim/stack.cc)
endif()

# A pretend card, and two libraries for it, on which tests run the real driver program.
add_library(mock_cuda SHARED gpu/mock/driver.cc)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
add_library(mock_student MODULE gpu/mock/library.cc)
add_library(mock_reference MODULE gpu/mock/library.cc)
target_compile_definitions(mock_student PRIVATE MOCK_REFERENCE=false)
target_compile_definitions(mock_reference PRIVATE MOCK_REFERENCE=true)
target_link_libraries(mock_cuda PRIVATE warpschool_base)
target_link_libraries(mock_student PRIVATE warpschool_base mock_cuda)
target_link_libraries(mock_reference PRIVATE warpschool_base mock_cuda)
set_target_properties(mock_cuda mock_student mock_reference PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/mock-gpu")
