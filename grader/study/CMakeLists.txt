warpschool_module(study USES tools report LIBRARIES nlohmann_json::nlohmann_json)
