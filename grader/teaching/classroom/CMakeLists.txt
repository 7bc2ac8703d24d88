warpschool_module(classroom USES grading report LIBRARIES nlohmann_json::nlohmann_json)
