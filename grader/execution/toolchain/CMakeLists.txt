warpschool_module(toolchain USES support results target sandbox LIBRARIES nlohmann_json::nlohmann_json)
set_source_files_properties(toolkit.cc PROPERTIES COMPILE_DEFINITIONS
  "WARPSCHOOL_CXX=\"${CMAKE_CXX_COMPILER}\"")
