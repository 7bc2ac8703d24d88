#include "course/bans.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <utility>

#include "support/text.h"

namespace warpschool::course {
namespace {

struct Library {
  std::string_view name;
  std::string_view headers;  // Patterns, set apart by spaces.
  std::string_view calls;
};

constexpr auto kLibraries = std::to_array<Library>({
    {"cooperative_groups", "cooperative_groups.h cooperative_groups/*"},
    {"cub", "cub/*"},
    {"cublas", "cublas*.h", "cublas*"},
    {"cudnn", "cudnn*.h", "cudnn*"},
    {"cufft", "cufft*.h", "cufft*"},
    {"curand", "curand*.h", "curand*"},
    {"cusolver", "cusolver*.h", "cusolver*"},
    {"cusparse", "cusparse*.h", "cusparse*"},
    {"cutlass", "cutlass/* cute/*"},
    {"thrust", "thrust/*"},
});

// A call, and another name under which the runtime does the same.
constexpr auto kSynonyms = std::to_array<std::pair<const char*, const char*>>({
    {"cudaDeviceReset", "cudaThreadExit"},
    {"cudaDeviceSynchronize", "cudaThreadSynchronize"},
    {"cudaMallocHost", "cudaHostAlloc"},
});

void add_library(const TomlNode& name, Bans& bans) {
  const auto* const library =
      std::ranges::find(kLibraries, support::lowercase(name.string()), &Library::name);
  if (library == kLibraries.end()) {
    std::vector<std::string_view> known;
    std::ranges::transform(kLibraries, std::back_inserter(known), &Library::name);
    name.fail(fmt::format("`{}` is not one of {}; ban its `headers` and `calls` instead", name.text,
                          fmt::join(known, ", ")));
  }
  std::ranges::move(support::split(library->headers, ' '), std::back_inserter(bans.headers));
  if (!library->calls.empty()) bans.calls.emplace_back(library->calls);
}

bool any_matches(const std::vector<std::string>& patterns, const char* name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return ::fnmatch(pattern.c_str(), name, 0) == 0;
  });
}

}  // namespace

Bans parse_bans(const TomlNode& table) {
  table.allow_only({"libraries", "headers", "calls", "why"});
  Bans bans{table.strings_at("headers"), table.strings_at("calls"),
            std::string(support::trim(table.string_or("why")))};
  // Such a pattern would match nothing, and so ban nothing.
  for (const char* const list : {"headers", "calls"}) {
    for (const TomlNode& pattern : table.array_at(list)) {
      if (pattern.text.empty() || pattern.text.ends_with('/') ||
          pattern.text.find_first_of("<>\"() ") != std::string::npos) {
        pattern.fail(fmt::format(
            "`{}` can match nothing; write a name or a pattern, such as cub/* or cudaMalloc*",
            pattern.text));
      }
    }
  }
  for (const TomlNode& name : table.array_at("libraries")) add_library(name, bans);
  for (const auto& [call, synonym] : kSynonyms) {
    if (bans_call(bans, call)) bans.calls.emplace_back(synonym);
  }
  return bans;
}

bool bans_header(const Bans& bans, const std::string& name) {
  for (size_t at = 0;; ++at) {
    if (any_matches(bans.headers, name.c_str() + at)) return true;
    at = name.find('/', at);
    if (at == std::string::npos) return false;
  }
}

bool bans_call(const Bans& bans, const std::string& name) {
  return any_matches(bans.calls, name.c_str());
}

}  // namespace warpschool::course
