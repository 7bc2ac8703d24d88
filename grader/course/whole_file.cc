#include "course/whole_file.h"

#include <span>
#include <utility>

#include "course/code.h"
#include "course/compiled_text.h"
#include "course/odd_characters.h"
#include "course/python/lines.h"
#include "course/work_files.h"
#include "results/say.h"

namespace warpschool::course {
namespace {

constexpr size_t kMostFindings = 5;

// Under an #if, they may be in text that is never compiled, so those are left to the compiler.
std::vector<results::Finding> invalid_characters(const std::vector<Token>& tokens,
                                                 const std::string& source) {
  std::vector<results::Finding> findings;
  size_t previous_end = kNowhere;
  int open_conditions = 0;
  for (const Token& whole : tokens) {
    if (!whole.parts.empty() && whole.parts[0].text.starts_with("if")) ++open_conditions;
    if (whole.is_directive("endif")) --open_conditions;
    if (open_conditions > 0) continue;
    for (const Token& token : whole.parts.empty() ? std::span(&whole, 1) : std::span(whole.parts)) {
      if (token.kind != Token::Kind::kInvalid) continue;
      if (std::exchange(previous_end, token.end) != token.begin && findings.size() < kMostFindings)
        findings.push_back(explain_invalid(token, source, results::Language::kCuda));
    }
  }
  return findings;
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
  if (auto invalid = invalid_characters(tokens, source); !invalid.empty())
    return {.refused = std::move(invalid), .unreadable = true};
  return {.compiled = compiled_text(tokens)};
}

}  // namespace warpschool::course
