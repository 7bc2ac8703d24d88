# cmark-gfm ships no CMake package that Debian and conda-forge agree on.
find_path(CMARK_GFM_INCLUDE_DIR cmark-gfm-core-extensions.h REQUIRED)
find_library(CMARK_GFM_LIBRARY cmark-gfm REQUIRED)
find_library(CMARK_GFM_EXTENSIONS_LIBRARY cmark-gfm-extensions REQUIRED)

warpschool_module(report NO_UNITY USES target support results LIBRARIES nlohmann_json::nlohmann_json
  ${CMARK_GFM_EXTENSIONS_LIBRARY} ${CMARK_GFM_LIBRARY})
# conda-forge's header includes a config.h that the package lacks, and needs only `bool` from it.
file(CONFIGURE OUTPUT cmark/config.h CONTENT "")
target_include_directories(report SYSTEM PRIVATE
  ${CMARK_GFM_INCLUDE_DIR} "${CMAKE_CURRENT_BINARY_DIR}/cmark")

file(GLOB assets CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" assets/*)
foreach(asset IN LISTS assets)
  configure_file("${asset}" "${PROJECT_BINARY_DIR}/share/warpschool/${asset}" COPYONLY)
endforeach()
