#include "execution/toolchain/diagnostics.h"

#include <algorithm>
#include <cctype>

#include "execution/toolchain/messages.h"
#include "execution/toolchain/ptx_lines.h"
#include "execution/toolchain/scanner.h"
#include "results/arguments.h"
#include "results/say.h"
#include "support/text.h"

namespace warpschool::toolchain {
namespace {

using results::Finding;

constexpr size_t kMostFindings = 20;
constexpr size_t kLongestMessage = 400;
constexpr size_t kWidestNote = 76;

std::string shortened(const std::string& text, size_t most) {
  return text.size() <= most ? text : text.substr(0, most - 3) + "...";
}

template <typename Value>
void add_once(std::vector<Value>& values, Value value) {
  if (std::ranges::find(values, value) == values.end()) values.push_back(std::move(value));
}

bool is_cuda_symbol(std::string_view name) {
  if (name.find('(') != std::string_view::npos) return false;  // CUDA's functions have C names.
  if (name.size() > 2 && name.starts_with("cu") && std::isupper(name[2]) != 0) return true;
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"__cuda", "cuda", "cublas", "cudnn", "cufft",
                                              "curand", "cusolver", "cusparse", "nccl", "npp",
                                              "nvml", "nvrtc", "nvtx"},
      [&](std::string_view prefix) { return name.starts_with(prefix); });
}

// True if the message was about something that CUDA should have supplied.
bool note_missing(const Message& message, bool with_own_cublas, Compiled& compiled) {
  Scanner scanner(message.text);
  if (with_own_cublas && (message.text.starts_with("identifier \"cublas") ||
                          message.text.starts_with("identifier \"CUBLAS_"))) {
    scanner.until("\"");
    add_once(compiled.missing_symbols, std::string(scanner.until("\"").value_or("")));
    return true;
  }
  if (scanner.skip("cannot find -l")) {
    add_once(compiled.missing_libraries, std::string(scanner.until(":").value_or(scanner.rest())));
    return true;
  }
  if (!scanner.skip("undefined reference to `")) return false;
  const std::string_view symbol = scanner.until("`").value_or("");
  if (!is_cuda_symbol(symbol)) return false;
  add_once(compiled.missing_symbols, std::string(symbol));
  return true;
}

// The front end echoes preprocessed text, so its caret counts only if that still matches the file.
int column_of(const Message& message, const fs::path& file) {
  if (message.up_to_caret.empty()) return message.column;
  const std::vector<std::string> lines =
      support::split_lines(support::read_file_if_present(file).value_or(""));
  const auto index = static_cast<size_t>(message.place.line - 1);
  const bool matches = index < lines.size() && lines[index].starts_with(message.up_to_caret);
  return matches ? static_cast<int>(message.up_to_caret.size()) : 0;
}

Finding finding_from(const Message& message, const fs::path& folder, const Compiled& compiled) {
  Finding finding{.kind = results::FindingKind::kCompileError,
                  .severity = message.severity,
                  .message = results::quote(shortened(message.text, kLongestMessage))};
  for (const std::string& note : message.notes)
    finding.notes.push_back(results::quote(shortened(note, kWidestNote)));

  const fs::path origin = folder / message.place.file;
  const bool in_ptx = origin.extension() == ".ptx";
  std::vector<Place> places = message.context;
  places.insert(places.begin(), message.place);
  if (in_ptx)
    places = sources_of(support::read_file_if_present(origin).value_or(""), message.place.line);
  for (const Place& place : places) {
    const auto own = compiled.own_files.find((folder / place.file).lexically_normal());
    if (own == compiled.own_files.end()) continue;
    finding.file = own->second;
    finding.line = place.line;
    if (!in_ptx && place.file == message.place.file) {
      finding.column = column_of(message, origin);
      return finding;
    }
    break;
  }
  if (!in_ptx && !message.place.file.empty()) {
    finding.notes.push_back(results::say<"compiler.origin(file, line)">(origin.filename().string(),
                                                                        message.place.line));
  }
  return finding;
}

}  // namespace

std::string complaint_in(const Finding& finding) {
  if (finding.message.id == "quote") return results::argument<std::string>(finding.message, "text");
  return "the compiler " + results::argument<std::string>(finding.message, "how");
}

void read_diagnostics(std::string_view output, const fs::path& folder, Compiled& compiled) {
  std::vector<Finding> errors;
  std::vector<Finding> warnings;
  // The stand-in's header declares only what the simulator has.
  const bool with_own_cublas =
      output.find("/warpschool/include/cublas_v2.h") != std::string_view::npos;
  for (const Message& message : read_messages(output)) {
    if (note_missing(message, with_own_cublas, compiled) ||
        message.text.ends_with("aborted due to errors"))
      continue;
    const bool is_error = message.severity == results::Severity::kError;
    std::vector<Finding>& findings = is_error ? errors : warnings;
    if (findings.size() == kMostFindings) continue;
    Finding finding = finding_from(message, folder, compiled);
    if (is_error || !finding.file.empty()) add_once(findings, std::move(finding));
  }
  // Beside errors, warnings are mostly their consequences.
  compiled.findings = errors.empty() ? std::move(warnings) : std::move(errors);
}

}  // namespace warpschool::toolchain
