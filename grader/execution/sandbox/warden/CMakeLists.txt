find_path(SECCOMP_INCLUDE_DIR seccomp.h REQUIRED)
find_library(SECCOMP_LIBRARY seccomp REQUIRED)

# A program of its own: it outlives a killed grader, and forks cheaply however large that has grown.
# It is tested through sandbox::Process.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(warden ${sources} ../wire.cc)
target_include_directories(warden SYSTEM PRIVATE ${SECCOMP_INCLUDE_DIR})
target_link_libraries(warden PRIVATE warpschool_base ${SECCOMP_LIBRARY})
# Every child waits for it to start, and loading the C++ library was half of that time.
# Some systems, such as Fedora, have the static library only in a package of its own.
include(CheckLinkerFlag)
set(static_runtime -static-libstdc++ -static-libgcc)
check_linker_flag(CXX "${static_runtime}" WARPSCHOOL_HAS_STATIC_RUNTIME)
if(WARPSCHOOL_HAS_STATIC_RUNTIME)
  target_link_options(warden PRIVATE ${static_runtime})
endif()
warpschool_arrows(warden sandbox)
set_target_properties(warden PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPSCHOOL_LIB_DIR}")
