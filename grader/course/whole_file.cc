#include "course/whole_file.h"

#include <utility>

#include "course/code.h"
#include "course/compiled_text.h"
#include "course/odd_characters.h"
#include "course/python/lines.h"
#include "course/work_files.h"
#include "results/say.h"

namespace warpschool::course {
namespace {

// Text under an #if may never be compiled, so its invalid characters are left to the compiler.
std::vector<Token> unconditional(const std::vector<Token>& tokens) {
  std::vector<Token> kept;
  int open_conditions = 0;
  for (const Token& token : tokens) {
    if (!token.parts.empty() && token.parts[0].text.starts_with("if")) ++open_conditions;
    if (token.is_directive("endif")) --open_conditions;
    if (open_conditions <= 0) kept.push_back(token);
  }
  return kept;
}

}  // namespace

Edits read_whole_file(const std::string& source, results::Language language) {
  if (source.size() > kMostKernelBytes) {
    return {.refused = {{.kind = results::FindingKind::kCompileError,
                         .message = results::say<"edit.too_long(most)">(kMostKernelBytes),
                         .line = 1}},
            .unreadable = true};
  }
  if (language == results::Language::kTriton) {
    const python::Lines lines = python::read_lines(source);
    if (!lines.faults.empty()) return {.refused = lines.faults, .unreadable = true};
    return {.compiled = python::compiled_text(lines)};
  }
  const std::vector<Token> tokens = code_tokens(source);
  if (auto invalid = invalid_characters(unconditional(tokens), source); !invalid.empty())
    return {.refused = std::move(invalid), .unreadable = true};
  return {.compiled = compiled_text(tokens)};
}

}  // namespace warpschool::course
