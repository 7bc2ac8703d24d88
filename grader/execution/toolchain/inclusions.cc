#include "execution/toolchain/inclusions.h"

#include <fmt/format.h>

#include <utility>

#include "execution/toolchain/scanner.h"
#include "support/files.h"
#include "support/text.h"

namespace warpschool::toolchain {
namespace {

constexpr std::string_view kSource = "kernel.cu";

std::string name_in_its_folder(std::string_view file) {
  constexpr std::string_view kFolder = "/include/";
  const std::string path = "/" + fs::path(file).lexically_normal().string();
  const size_t folder = path.rfind(kFolder);
  std::string name = folder == std::string::npos ? fs::path(path).filename().string()
                                                 : path.substr(folder + kFolder.size());
  // CUDA 13 keeps CUB, Thrust and libcu++ in a folder of their own.
  return name.starts_with("cccl/") ? name.substr(name.find('/') + 1) : name;
}

}  // namespace

// A marker reads `# LINE "FILE" FLAGS`. Flag 1 enters a file, and 2 comes back to one. The source
// can add markers of its own, and so spoil the lines, but it cannot take one away.
std::string inclusion_list(std::string_view preprocessed) {
  std::string list;
  std::vector<std::string> waiting;  // For the marker that tells their line.
  const auto place_at = [&](int line) {
    for (const std::string& name : std::exchange(waiting, {}))
      list += fmt::format("{} {}\n", line, name);
  };
  bool in_source = false;
  std::string_view previous;
  for (Scanner lines(preprocessed); const auto text = lines.until("\n");) {
    Scanner marker(*text);
    const std::optional<int> line = marker.skip("# ") ? marker.number() : std::nullopt;
    const auto file = line && marker.skip(" \"") ? marker.until("\"") : std::nullopt;
    if (!file) continue;
    if (in_source && marker.skip(" 1")) waiting.push_back(name_in_its_folder(*file));
    if (file == kSource && marker.skip(" 2")) place_at(*line - 1);
    in_source |= file == kSource && previous.starts_with('<');
    previous = *file;
  }
  place_at(0);
  return list;
}

std::vector<Inclusion> parse_inclusion_list(const std::string& list) {
  std::vector<Inclusion> inclusions;
  for (const std::string& line : support::split_lines(list)) {
    Scanner scanner(line);
    const int number = scanner.number().value_or(0);
    inclusions.push_back({number, std::string(support::trim(scanner.rest()))});
  }
  return inclusions;
}

std::string including_part(const std::string& text) {
  size_t end = 0;
  bool is_conditional = false;
  for (Scanner lines(text); const auto line = lines.until("\n");) {
    Scanner directive(support::trim(*line));
    if (!directive.skip("#")) continue;
    const std::string_view name = support::trim(directive.rest());
    is_conditional |= name.starts_with("if");
    if (!name.starts_with("include") && !name.starts_with("import")) continue;
    if (is_conditional) return text;
    end = text.size() - lines.rest().size();
  }
  return text.substr(0, end);
}

}  // namespace warpschool::toolchain
