warpschool_module(results USES support LIBRARIES nlohmann_json::nlohmann_json)
