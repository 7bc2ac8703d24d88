#include "course/edit_rule.h"

#include <utility>

#include "course/comparison.h"
#include "course/compiled_text.h"
#include "course/odd_characters.h"
#include "course/python/imports.h"
#include "course/python/own_code.h"
#include "course/python/statements.h"
#include "course/work_files.h"
#include "results/say.h"

namespace warpschool::course {
namespace {

using results::Finding;
using results::say;

// The student sees the code that is missing, and not that a comment has taken it.
void note_runaway_comment(const std::string& source, Finding& finding) {
  for (const Token& token : tokenize(source)) {
    if (token.kind != Token::Kind::kComment) continue;
    if (token.text.starts_with("//") && source.find('\n', token.begin) < token.end) {
      finding.notes.push_back(say<"edit.joined_comment(line)">(token.line));
      return;
    }
    if (token.text.starts_with("/*") && !token.text.ends_with("*/"))
      finding.notes.push_back(say<"edit.open_comment(line)">(token.line));
  }
}

Edits compare_python(const MarkedSource& starter, const std::string& source) {
  const python::Lines lines = python::read_lines(source);
  if (!lines.faults.empty()) return {.refused = lines.faults, .unreadable = true};
  const Code code(python::with_sorted_imports(python::statement_tokens(lines)));
  return best_reading(
      starter, source, code, python::compiled_text(lines),
      [&](const std::vector<Slot>& slots, const std::vector<Step>& steps) {
        return OwnCodeVerdict{.refused = python::judge_own_code(slots, code, steps)};
      });
}

}  // namespace

Edits compare_with_starter(const MarkedSource& starter, const std::string& source,
                           const fs::path& include_dir) {
  if (source.size() > kMostKernelBytes) {
    return {.refused = {refusal_at(1, say<"edit.too_long(most)">(kMostKernelBytes))},
            .unreadable = true};
  }
  if (starter.is_python()) return compare_python(starter, source);
  const GivenNames given(starter, include_dir);
  const Code code(code_tokens(source));
  // These come first, so that a mistyped character is never taken for an edit of the code around
  // it.
  const auto is_given = [&](const Token& token) { return given.tokens.contains(token.text); };
  if (auto invalid = invalid_characters(code.tokens(), source, is_given); !invalid.empty())
    return {.refused = std::move(invalid), .unreadable = true};

  Edits edits = best_reading(starter, source, code, compiled_text(code.tokens()),
                             [&](const std::vector<Slot>& slots, const std::vector<Step>& steps) {
                               return judge_own_code(slots, code, steps, given);
                             });
  if (edits.follow_the_rule()) return edits;
  note_runaway_comment(source, (edits.guards.empty() ? edits.refused : edits.guards).front());
  return edits;
}

}  // namespace warpschool::course
