warpschool_module(classroom USES grading report LIBRARIES nlohmann_json::nlohmann_json)

# iconv is part of glibc, but conda-forge's header names the functions of a library of its own.
find_library(ICONV_LIBRARY iconv)
if(ICONV_LIBRARY)
  target_link_libraries(classroom PRIVATE ${ICONV_LIBRARY})
endif()
