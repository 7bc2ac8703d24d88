find_package(LibArchive REQUIRED)

warpschool_module(classroom USES grading
  LIBRARIES LibArchive::LibArchive nlohmann_json::nlohmann_json)
