warpschool_module(classroom USES grading LIBRARIES nlohmann_json::nlohmann_json)
