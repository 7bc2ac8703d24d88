#include "course/edit_rule.h"

#include <algorithm>

#include "course/alignment.h"
#include "results/say.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

using results::Finding;
using results::FindingKind;
using results::say;

constexpr size_t kMostRefusals = 5;
constexpr size_t kQuoteWidth = 60;

std::string excerpt(std::string_view code) {
  std::string text;
  for (const std::string& line : support::split_lines(code)) {
    text.append(text.empty() ? "" : " ").append(support::trim(line));
  }
  return text.size() > kQuoteWidth ? text.substr(0, kQuoteWidth) + "..." : text;
}

bool is_blank(const Token& token) {
  return token.text.size() >= 3 && token.text.find_first_not_of('_') == std::string::npos;
}

// Neighbouring additions and removals.
struct Hunk {
  int line = 0;
  std::vector<const Token*> added;
  std::vector<const Slot*> removed;
  const Span* guard = nullptr;

  bool only_braces() const {
    const auto is_brace = [](const Token* token) {
      return token->text == "{" || token->text == "}";
    };
    return std::ranges::all_of(added, is_brace) &&
           std::ranges::all_of(removed, [&](const Slot* slot) { return is_brace(&slot->token); });
  }
};

class Comparison {
 public:
  Comparison(const MarkedSource& starter, const std::string& source)
      : source_(source),
        slots_(slots_of(starter)),
        tokens_(code_tokens(source)),
        steps_(align(slots_, tokens_)) {}

  Edits edits() const {
    Edits edits;
    const auto removed = std::ranges::count(steps_, Step::Kind::kRemoved, &Step::kind);
    if (removed * 2 > std::ssize(slots_)) {
      edits.refused.push_back(
          {.kind = FindingKind::kEditOutsideBlank, .message = say<"edit.other_file">(), .line = 1});
      return edits;
    }
    const std::vector<Hunk> all = hunks();
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      if (slots_[slot].is_hole()) read_filling(slot, all.empty(), edits);
    }
    for (const Hunk& hunk : all) {
      if (hunk.guard != nullptr) add_veto(hunk, edits);
    }
    for (const Hunk& hunk : all) {
      // The braces of a deleted `if` go with it.
      if (hunk.guard != nullptr || (hunk.only_braces() && !edits.guards.empty())) continue;
      if (edits.refused.size() < kMostRefusals) edits.refused.push_back(refusal(hunk));
    }
    return edits;
  }

 private:
  int line_at(size_t token) const { return tokens_[std::min(token, tokens_.size() - 1)].line; }

  // A missing `;` belongs to the line before it, and a missing statement to the line after.
  int line_of(const Step& step) const {
    if (step.kind != Step::Kind::kRemoved || step.slot == 0 || step.token == 0)
      return line_at(step.token);
    const Slot& previous = slots_[step.slot - 1];
    const bool starts_statement = previous.token.text == ";" || previous.token.text == "{" ||
                                  previous.token.text == "}" ||
                                  previous.token.kind == Token::Kind::kDirective;
    return line_at(starts_statement ? step.token : step.token - 1);
  }

  // Among other edits, a blank that seems empty may only have been moved.
  void read_filling(size_t slot, bool rest_is_intact, Edits& edits) const {
    std::vector<const Token*> inside;
    size_t position = 0;
    for (const Step& step : steps_) {
      if (step.slot < slot) position = step.token;
      if (step.slot != slot) continue;
      const Token& token = *inside.emplace_back(&tokens_[step.token]);
      if (is_blank(token)) edits.blanks.push_back(unfilled(slot, token.line));
      if (step.kind == Step::Kind::kStray) add_stray(token, edits);
    }
    const Span& span = *slots_[slot].span;
    edits.fillings[span.name] = inside.empty() ? "" : text_of(inside);
    if (inside.empty() && rest_is_intact && span.kind == SpanKind::kBlank) {
      edits.blanks.push_back(unfilled(slot, line_at(position)));
      edits.blanks.back().nudge = say<"blank.empty">();
    }
  }

  Finding unfilled(size_t slot, int line) const {
    return {.kind = FindingKind::kBlank,
            .message = say<"blank.unfilled(name, placeholder)">(slots_[slot].span->name, kUnfilled),
            .line = line};
  }

  static void add_stray(const Token& token, Edits& edits) {
    const bool is_bracket = token.text.size() == 1 && token.kind == Token::Kind::kCode;
    // The brackets around a directive are not to blame for it.
    if (is_bracket && !edits.refused.empty()) return;
    if (!is_bracket && edits.unbalanced) edits.refused.clear();
    edits.unbalanced = is_bracket;
    edits.refused.push_back({.kind = FindingKind::kEditOutsideBlank,
                             .message = is_bracket ? say<"edit.lone_bracket(bracket)">(token.text)
                                                   : say<"edit.directive">(),
                             .line = token.line});
  }

  std::string text_of(const std::vector<const Token*>& tokens) const {
    const size_t begin = std::min(tokens.front()->begin, tokens.back()->begin);
    return source_.substr(begin, std::max(tokens.front()->end, tokens.back()->end) - begin);
  }

  std::vector<Hunk> hunks() const {
    std::vector<Hunk> all;
    bool open = false;
    for (const Step& step : steps_) {
      const bool added = step.kind == Step::Kind::kAdded;
      const bool changed = added || step.kind == Step::Kind::kRemoved;
      if (changed && !open && (all.empty() || all.back().line != line_of(step)))
        all.push_back({line_of(step)});
      open = changed;
      if (!changed) continue;
      Hunk& hunk = all.back();
      if (added) hunk.added.push_back(&tokens_[step.token]);
      if (!added) hunk.removed.push_back(&slots_[step.slot]);
      const Span* const guard = added                          ? guard_around(slots_, step.slot)
                                : slots_[step.slot].is_guard() ? slots_[step.slot].span
                                                               : nullptr;
      if (guard != nullptr) hunk.guard = guard;
    }
    return all;
  }

  static void add_veto(const Hunk& hunk, Edits& edits) {
    const results::Phrase message = say<"edit.guard(guard)">(excerpt(hunk.guard->text));
    if (std::ranges::count(edits.guards, message, &Finding::message) > 0) return;
    edits.guards.push_back(
        {.kind = FindingKind::kEditOutsideBlank, .message = message, .line = hunk.line});
  }

  Finding refusal(const Hunk& hunk) const {
    Finding finding{.kind = FindingKind::kEditOutsideBlank,
                    .message = say<"edit.outside">(),
                    .line = hunk.line};
    if (!hunk.removed.empty()) {
      const Slot& first = *hunk.removed.front();
      const Slot& last = *hunk.removed.back();
      const bool together = first.span == last.span && first.token.begin < last.token.end;
      const size_t length =
          together ? last.token.end - first.token.begin : first.token.end - first.token.begin;
      finding.notes.push_back(
          say<"edit.removed(code)">(excerpt(first.span->text.substr(first.token.begin, length))));
    }
    if (!hunk.added.empty())
      finding.notes.push_back(say<"edit.added(code)">(excerpt(text_of(hunk.added))));
    return finding;
  }

  const std::string& source_;
  std::vector<Slot> slots_;
  std::vector<Token> tokens_;
  std::vector<Step> steps_;
};

}  // namespace

Edits compare_with_starter(const MarkedSource& starter, const std::string& source) {
  if (source.size() <= kMostKernelBytes) return Comparison(starter, source).edits();
  Edits edits;
  edits.refused.push_back(
      {.kind = FindingKind::kEditOutsideBlank,
       .message = say<"edit.too_long(bytes, most)">(source.size(), kMostKernelBytes),
       .line = 1});
  return edits;
}

std::string decode_kernel(const std::string& bytes) {
  // Code pasted from a web page or typed with an input method has spaces that nvcc refuses.
  return support::replace_all(support::replace_all(support::decode_text(bytes), "\u00A0", " "),
                              "\u3000", " ");
}

}  // namespace warpschool::course
