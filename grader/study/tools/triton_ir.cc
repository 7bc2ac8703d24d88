#include "study/tools/triton_ir.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "support/text.h"

namespace warpschool::tools {
namespace {

using results::ListedLine;
using Definitions = std::map<std::string, std::string>;

constexpr size_t kAbsent = std::string::npos;
constexpr int kLongestChain = 32;

// The letters and digits from `at` on.
std::string word_at(std::string_view text, size_t at) {
  size_t end = at = std::min(at, text.size());
  while (end < text.size() && std::isalnum(static_cast<unsigned char>(text[end])) != 0) ++end;
  return std::string(text.substr(at, end - at));
}

std::string word_after(std::string_view text, std::string_view label) {
  const size_t at = text.find(label);
  return at == kAbsent ? "" : word_at(text, at + label.size());
}

int64_t number_after(std::string_view text, std::string_view label) {
  return support::parse_integer(word_after(text, label)).value_or(0);
}

// The lines "<prefix>NAME = ...", by NAME.
Definitions definitions_in(const std::vector<std::string>& lines, std::string_view prefix) {
  Definitions definitions;
  for (const std::string& line : lines) {
    if (line.starts_with(prefix))
      definitions[word_at(line, prefix.size())] = line.substr(line.find('=') + 1);
  }
  return definitions;
}

class Lister {
 public:
  explicit Lister(std::string_view source) : source_(support::split_lines(source)) {}

  // With no line of its own, it stays with the one before.
  void add(int64_t line, std::string text) {
    if (line < 0 || line > std::ssize(source_)) line = 0;
    if (lines_.empty() || (line != 0 && line != lines_.back().line)) {
      lines_.push_back(
          {static_cast<int>(line), line == 0 ? "" : std::string(support::trim(source_[line - 1]))});
    }
    lines_.back().instructions.push_back({std::move(text)});
  }

  std::vector<ListedLine> take() { return std::move(lines_); }

 private:
  std::vector<std::string> source_;
  std::vector<ListedLine> lines_;
};

// A location is "file":line:column, or is made of others, with the callee before its caller.
class MlirLocations {
 public:
  explicit MlirLocations(const std::vector<std::string>& lines)
      : definitions_(definitions_in(lines, "#loc")) {}

  int64_t line_of(std::string_view location, int depth = 0) {
    if (const int64_t line = number_after(location, "kernel.py\":")) return line;
    for (size_t at = 0; depth < kLongestChain && (at = location.find("#loc", at)) != kAbsent;) {
      const std::string name = word_at(location, at += 4);
      if (known_.emplace(name, 0).second) known_[name] = line_of(definitions_[name], depth + 1);
      if (known_[name] != 0) return known_[name];
    }
    return 0;
  }

 private:
  Definitions definitions_;
  std::map<std::string, int64_t> known_;
};

// Takes each " loc(...)" out of the line, and returns the last, which is the operation's own.
std::string take_locations(std::string& line) {
  std::string last;
  for (size_t begin = 0; (begin = line.find(" loc(", begin)) != kAbsent;) {
    size_t end = begin + 5;
    for (int open = 1; open > 0 && end < line.size(); ++end)
      open += line[end] == '(' ? 1 : line[end] == ')' ? -1 : 0;
    last = line.substr(begin, end - begin);
    line.erase(begin, end - begin);
  }
  return last;
}

// Each !DILocation has a line in its scope's file, and perhaps the call that it was inlined at.
int64_t llvm_line_of(Definitions& metadata, std::string node) {
  for (int depth = 0; depth < kLongestChain && !node.empty(); ++depth) {
    const std::string& location = metadata[node];
    const bool is_function = location.find("!DISubprogram") != kAbsent;
    const std::string& scope = is_function ? location : metadata[word_after(location, "scope: !")];
    if (metadata[word_after(scope, "file: !")].find("kernel.py\"") != kAbsent)
      return number_after(location, "line: ");
    node = word_after(location, "inlinedAt: !");
  }
  return 0;
}

}  // namespace

std::vector<ListedLine> list_mlir(std::string_view ir, std::string_view source) {
  std::vector<std::string> lines = support::split_lines(ir);
  MlirLocations locations(lines);
  Lister lister(source);
  std::erase_if(lines, [](const std::string& line) {
    return line.starts_with("#loc") || support::trim(line).empty();
  });
  // An operation with a body, such as a loop, has its location after the closing brace.
  std::vector<std::string> places(lines.size());
  std::map<size_t, std::string> closers;  // The latest at each indentation, from the end backwards.
  for (size_t i = lines.size(); i-- > 0;) {
    const std::string own = take_locations(lines[i]);
    const size_t indent = lines[i].find_first_not_of(' ');
    if (support::trim(lines[i]).starts_with('}')) {
      if (!own.empty()) closers[indent] = own;
    } else if (!lines[i].starts_with("module")) {
      places[i] = lines[i].ends_with('{') ? closers[indent] : own;
    }
  }
  for (size_t i = 0; i < lines.size(); ++i) {
    // Every operation of a kernel is inside the module and the function.
    const size_t margin = std::min<size_t>(lines[i].find_first_not_of(' '), 4);
    lister.add(locations.line_of(places[i]), lines[i].substr(std::min(margin, lines[i].size())));
  }
  return lister.take();
}

std::vector<ListedLine> list_llvm_ir(std::string_view ir, std::string_view source) {
  const std::vector<std::string> lines = support::split_lines(ir);
  Definitions metadata = definitions_in(lines, "!");
  Lister lister(source);
  bool in_function = false;
  for (std::string line : lines) {
    in_function = in_function || line.starts_with("define ");
    if (!in_function || support::trim(line).empty()) continue;
    in_function = line != "}";
    const std::string node = word_after(line, " !dbg !");
    if (!node.empty()) {
      const size_t at = line.find(" !dbg !");
      const size_t comma = at > 0 && line[at - 1] == ',' ? 1 : 0;
      line.erase(at - comma, comma + std::string_view(" !dbg !").size() + node.size());
    }
    lister.add(llvm_line_of(metadata, node), std::string(support::trim(line)));
  }
  return lister.take();
}

}  // namespace warpschool::tools
