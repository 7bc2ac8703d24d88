#include "execution/toolchain/pruning/host_part.h"

#include <map>

#include "execution/toolchain/pruning/header_index.h"
#include "execution/toolchain/pruning/lexemes.h"
#include "execution/toolchain/scanner.h"
#include "support/text.h"

namespace warpschool::toolchain {
namespace {

// The simulator is handed the PTX apart, so an empty array will do.
std::string without_device_code(std::string_view line) {
  if (line.starts_with("\".quad ")) return "";
  Scanner scanner(line);
  const std::optional<std::string_view> before = scanner.until("fatbinData[");
  if (!before || !scanner.number()) return std::string(line);
  return std::string(*before) + "fatbinData[" + std::string(scanner.rest());
}

// nvcc numbers the variables of its stubs on from those of the device code.
std::string with_own_numbers(std::string_view line, std::map<int, size_t>& numbers) {
  std::string text;
  const char* copied = line.data();
  for (const Lexeme& lexeme : lexemes_of(line)) {
    Scanner scanner(lexeme.text);
    const std::optional<int> number = scanner.skip("__T") ? scanner.number() : std::nullopt;
    if (!number || !scanner.rest().empty()) continue;
    text.append(copied, lexeme.text.data()) +=
        "__T_" + std::to_string(numbers.try_emplace(*number, numbers.size()).first->second);
    copied = lexeme.text.end();
  }
  return text.append(copied, line.end());
}

}  // namespace

HostPart host_part_of(std::string_view translated, std::string_view source_name) {
  HostPart part{.lines = {0}};
  std::string text;
  LineMarker next;
  std::map<int, size_t> numbers;
  for (Scanner scanner(translated); const auto line = scanner.until("\n");) {
    if (const std::optional<LineMarker> marker = LineMarker::parse(*line)) {
      next = *marker;
      continue;
    }
    LineMarker place = next;
    ++next.line;
    const bool is_image = place.file.ends_with(".fatbin.c");
    std::string code(support::trim(*line));
    if (is_image) code = without_device_code(code);
    if (place.file.ends_with(".stub.c")) code = with_own_numbers(code, numbers);
    if (code.empty()) continue;
    if (is_image) place.line = 1;
    if (place.file == source_name) {
      part.lines.push_back(place.line);
      place.line = static_cast<int>(part.lines.size()) - 1;
    }
    text += place.text() + '\n' + code + '\n';
  }
  part.text = prune(index_of(text), {});
  return part;
}

}  // namespace warpschool::toolchain
