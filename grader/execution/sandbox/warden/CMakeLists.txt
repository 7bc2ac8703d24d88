find_path(SECCOMP_INCLUDE_DIR seccomp.h REQUIRED)
find_library(SECCOMP_LIBRARY seccomp REQUIRED)

# A program of its own: it outlives a killed grader, and forks cheaply however large that has grown.
# It is tested through sandbox::Process.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(warden ${sources} ../wire.cc)
target_include_directories(warden SYSTEM PRIVATE ${SECCOMP_INCLUDE_DIR})
target_link_libraries(warden PRIVATE warpschool_base ${SECCOMP_LIBRARY})
# Every child waits for it to start, and loading the C++ library was half of that time.
target_link_options(warden PRIVATE -static-libstdc++ -static-libgcc)
warpschool_arrows(warden sandbox)
set_target_properties(warden PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPSCHOOL_LIB_DIR}")
