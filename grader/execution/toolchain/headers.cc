#include "execution/toolchain/headers.h"

#include "support/text.h"

namespace warpschool::toolchain {
namespace {

// The last part of the path in each #include, whether or not its line is ever compiled.
std::vector<std::string> included_names(const std::string& text) {
  std::vector<std::string> names;
  for (const std::string& line : support::split_lines(text)) {
    const size_t open = line.find_first_of("\"<", line.find("include"));
    if (open == std::string::npos) continue;
    const size_t close = line.find_first_of("\">", open + 1);
    names.push_back(fs::path(line.substr(open + 1, close - open - 1)).filename());
  }
  return names;
}

}  // namespace

Files headers_for(const std::string& text, const std::vector<fs::path>& folders) {
  std::multimap<std::string, std::pair<std::string, fs::path>> by_name;
  for (const fs::path& folder : folders) {
    if (!fs::is_directory(folder)) continue;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (!entry.is_regular_file()) continue;
      by_name.insert({entry.path().filename(), {entry.path().lexically_relative(folder), entry}});
    }
  }

  Files headers;
  std::vector<std::string> wanted = included_names(text);
  while (!wanted.empty()) {
    const auto [first, last] = by_name.equal_range(wanted.back());
    wanted.pop_back();
    for (auto match = first; match != last; ++match) {
      const auto& [relative, path] = match->second;
      if (headers.contains(relative)) continue;
      const std::string& header = headers[relative] = support::read_file(path);
      for (std::string& name : included_names(header)) wanted.push_back(std::move(name));
    }
  }
  return headers;
}

}  // namespace warpschool::toolchain
