find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(LibArchive REQUIRED)
find_package(cxxopts REQUIRED)

# Used header-only, in one file, so that the grader needs no toml++ library at run time.
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

# A student's first run builds only the grader, so the test and benchmark frameworks are optional.
find_package(Catch2 QUIET)
if(Catch2_FOUND)
  include(Catch)
endif()
find_package(benchmark QUIET)
