warpschool_module(course USES support results target sandbox LIBRARIES nlohmann_json::nlohmann_json)
target_include_directories(course SYSTEM PRIVATE ${TOMLPLUSPLUS_INCLUDE_DIR})
