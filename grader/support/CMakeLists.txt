find_path(NETTLE_INCLUDE_DIR nettle/sha2.h REQUIRED)
find_library(NETTLE_LIBRARY nettle REQUIRED)

warpschool_module(support LIBRARIES ${NETTLE_LIBRARY} LibArchive::LibArchive)
target_include_directories(support SYSTEM PRIVATE ${NETTLE_INCLUDE_DIR})
