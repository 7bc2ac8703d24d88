warpschool_module(sandbox USES support)
add_dependencies(sandbox warden)

if(TARGET sandbox_test)
  add_executable(misbehave misbehave_main.cc)
  target_link_libraries(misbehave PRIVATE warpschool_base Threads::Threads)
  add_dependencies(sandbox_test misbehave)
endif()
