#include "course/comparison.h"

#include <algorithm>
#include <span>
#include <utility>

#include "course/compiled_text.h"
#include "course/python/marks.h"
#include "results/say.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

using results::Finding;
using results::FindingKind;
using results::say;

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

bool is_layout(const Token& token) { return token.kind == Token::Kind::kLayout; }

// Neighbouring additions and removals.
struct Hunk {
  int line = 0;
  std::vector<const Token*> added;
  std::vector<const Slot*> removed;
  const Span* guard = nullptr;

  bool only_braces() const {
    const auto is_brace = [](const Token* token) { return is_among(token->text, "{ }"); };
    return std::ranges::all_of(added, is_brace) &&
           std::ranges::all_of(removed, [&](const Slot* slot) { return is_brace(&slot->token); });
  }
  bool only_layout() const {
    return std::ranges::all_of(added, [](const Token* token) { return is_layout(*token); }) &&
           std::ranges::all_of(removed, [](const Slot* slot) { return is_layout(slot->token); });
  }
  bool adds_directive() const {
    return std::ranges::any_of(
        added, [](const Token* token) { return token->kind == Token::Kind::kDirective; });
  }
};

class Comparison {
 public:
  Comparison(std::vector<Slot> slots, const std::string& source, const Code& code)
      : source_(source), code_(code), slots_(std::move(slots)), steps_(align(slots_, code_)) {}

  Edits edits(const std::string& compiled, const Judge& judge) const {
    Edits edits{.compiled = compiled};
    const auto removed = std::ranges::count(steps_, Step::Kind::kRemoved, &Step::kind);
    if (removed * 2 > std::ranges::count(slots_, Slot::Kind::kToken, &Slot::kind)) {
      edits.refused.push_back(refusal_at(1, say<"edit.other_file">()));
      return edits;
    }
    const std::vector<Hunk> all = hunks();
    read_open_slots(all.empty(), edits);
    for (const Hunk& hunk : all) {
      if (hunk.guard != nullptr) add_veto(hunk, edits);
    }
    for (const Hunk& hunk : all) {
      // The braces of a deleted `if` go with it.
      const bool vetoed = hunk.guard != nullptr || (hunk.only_braces() && !edits.guards.empty());
      if (vetoed && !hunk.adds_directive()) continue;
      Finding finding = refusal(hunk);
      // A block that was moved in or out differs at both of its ends.
      if (!hunk.only_layout() || edits.refused.empty()) edits.refused.push_back(std::move(finding));
    }
    if (edits.refused.empty()) {
      OwnCodeVerdict verdict = judge(slots_, steps_);
      edits.refused = std::move(verdict.refused);
      if (edits.refused.empty() && !verdict.tokens.empty())
        edits.compiled = compiled_text(verdict.tokens);
    }
    return edits;
  }

 private:
  int line_at(size_t token) const { return code_[std::min(token, code_.size() - 1)].line; }

  // A missing `;` belongs to the line before it, and a missing statement to the line after.
  int line_of(const Step& step) const {
    if (step.kind != Step::Kind::kRemoved || step.slot == 0 || step.token == 0)
      return line_at(step.token);
    const Slot& previous = slots_[step.slot - 1];
    const bool starts_statement =
        previous.kind == Slot::Kind::kRoom || previous.takes == Slot::Takes::kStatements ||
        is_among(previous.token.text, "; { }") || previous.token.kind == Token::Kind::kDirective;
    return line_at(starts_statement ? step.token : step.token - 1);
  }

  // Among other edits, a blank that seems empty may only have been moved.
  void read_open_slots(bool rest_is_intact, Edits& edits) const {
    std::string added;
    auto step = steps_.begin();
    for (size_t at = 0; at < slots_.size(); ++at) {
      const Slot& slot = slots_[at];
      std::vector<const Token*> inside;
      for (; step != steps_.end() && step->slot == at; ++step) {
        if (!slot.is_open()) continue;
        const Token& token = *inside.emplace_back(&code_[step->token]);
        if (is_blank(token) && slot.span != nullptr)
          edits.blanks.push_back(unfilled(slot, token.line));
        if (step->kind == Step::Kind::kStray) add_stray(slot, token, edits);
      }
      if (slot.kind == Slot::Kind::kRoom && !inside.empty())
        added += (added.empty() ? "" : "\n") + addition_of(slot, inside);
      if (slot.kind != Slot::Kind::kHole) continue;
      edits.fillings[slot.span->name] = inside.empty() ? "" : filling_of(slot, inside);
      if (!added.empty()) edits.additions[slot.span->name] = std::exchange(added, "");
      if (inside.empty() && rest_is_intact && slot.needs_value) {
        edits.blanks.push_back(
            unfilled(slot, line_at(step == steps_.begin() ? 0 : std::prev(step)->token)));
        edits.blanks.back().nudge = say<"blank.empty">();
      }
    }
    if (!added.empty()) edits.additions[""] = added;
  }

  static Finding unfilled(const Slot& slot, int line) {
    return {.kind = FindingKind::kBlank,
            .message = say<"blank.unfilled(name, placeholder)">(slot.span->name, kUnfilled),
            .line = line};
  }

  static void add_stray(const Slot& slot, const Token& token, Edits& edits) {
    // A lone `(` leaves the braces around it without partners too.
    const bool is_brace = is_among(token.text, "{ }");
    if (!edits.refused.empty() && is_brace) return;
    const bool is_added = slot.kind == Slot::Kind::kRoom;
    edits.refused = {refusal_at(token.line, is_added
                                                ? say<"addition.lone_bracket(bracket)">(token.text)
                                                : say<"edit.lone_bracket(bracket)">(token.text))};
    // Of a helper that is never closed, nvcc would blame the given function after it.
    edits.unbalanced = !is_added || token.text == "}";
  }

  std::string text_of(const std::vector<const Token*>& tokens) const {
    return source_.substr(tokens.front()->begin, tokens.back()->end - tokens.front()->begin);
  }

  // Python's imports are sorted, so neighbours among the tokens may lie apart in the file.
  std::string addition_of(const Slot& slot, std::vector<const Token*> tokens) const {
    std::vector<std::string> texts;
    while (slot.takes == Slot::Takes::kStatements && !tokens.empty() &&
           is_among(tokens.front()->text, "import from")) {
      const auto end =
          std::ranges::find_if(tokens, [](const Token* token) { return is_layout(*token); }) + 1;
      if (std::string text = text_of({tokens.begin(), end}); texts.empty() || texts.back() != text)
        texts.push_back(std::move(text));
      tokens.erase(tokens.begin(), end);
    }
    if (!tokens.empty()) texts.push_back(text_of(tokens));
    return support::join(texts, "\n");
  }

  // A directive needs a line of its own, wherever the filling is put.
  std::string filling_of(const Slot& slot, const std::vector<const Token*>& tokens) const {
    if (slot.takes != Slot::Takes::kTokens) {
      const std::string text =
          python::unindented(source_, tokens.front()->begin, tokens.back()->end);
      // Parentheses around the whole value are no tokens, and lines inside them need them.
      const bool goes_on = slot.takes == Slot::Takes::kExpression &&
                           tokens.front()->line != tokens.back()->line &&
                           is_layout(*(tokens.back() + 1));
      return goes_on ? "(" + text + ")" : text;
    }
    const auto edge = [](const Token* token) {
      return token->kind == Token::Kind::kDirective ? "\n" : "";
    };
    return edge(tokens.front()) + text_of(tokens) + edge(tokens.back());
  }

  // It changes no meaning, so it may stand before a given loop too.
  bool adds_unrolling(const Step& step) const {
    return step.kind == Step::Kind::kAdded && is_unroll_pragma(code_[step.token]) &&
           code_.is(step.token + 1, "for while do") && step.slot < slots_.size() &&
           slots_[step.slot].matches(code_[step.token + 1]) &&
           !std::ranges::any_of(std::span(code_[step.token].parts).subspan(2), &Token::is_word);
  }

  // In Python, `f(x, ______)` with an empty blank has a comma that is no token.
  bool lacks_spare_comma(const Step& step) const {
    return step.slot + 1 < slots_.size() && slots_[step.slot].token.text == "," &&
           slots_[step.slot + 1].takes == Slot::Takes::kExpression && code_.is(step.token, ") ]");
  }

  std::vector<Hunk> hunks() const {
    std::vector<Hunk> all;
    bool open = false;
    for (const Step& step : steps_) {
      const bool added = step.kind == Step::Kind::kAdded && !adds_unrolling(step);
      const bool changed = added || (step.kind == Step::Kind::kRemoved && !lacks_spare_comma(step));
      if (changed && !open && (all.empty() || all.back().line != line_of(step)))
        all.push_back({line_of(step)});
      open = changed;
      if (!changed) continue;
      Hunk& hunk = all.back();
      if (added) hunk.added.push_back(&code_[step.token]);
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
    if (std::ranges::count(edits.guards, message, &Finding::message) == 0)
      edits.guards.push_back(refusal_at(hunk.line, message));
  }

  Finding refusal(Hunk hunk) const {
    if (hunk.only_layout()) return refusal_at(hunk.line, say<"python.layout">());
    std::erase_if(hunk.added, [](const Token* token) { return is_layout(*token); });
    std::erase_if(hunk.removed, [](const Slot* slot) { return is_layout(slot->token); });
    Finding finding = refusal_at(hunk.line, say<"edit.outside">());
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
  const Code& code_;
  std::vector<Slot> slots_;
  std::vector<Step> steps_;
};

}  // namespace

Edits best_reading(const MarkedSource& starter, const std::string& source, const Code& code,
                   const std::string& compiled, const Judge& judge) {
  Edits edits = Comparison(slots_of(starter), source, code).edits(compiled, judge);
  if (edits.follow_the_rule()) return edits;
  Edits wider =
      Comparison(slots_of(starter, Blanks::kAsStatements), source, code).edits(compiled, judge);
  wider.rewritten = true;
  if (wider.follow_the_rule()) return wider;
  // In Python only the wider reading lets a blank have two statements, and so can say what is wrong
  // with the second.
  const size_t tie = starter.is_python() ? 1 : 0;
  if (wider.refused.size() + wider.guards.size() <
          edits.refused.size() + edits.guards.size() + tie &&
      wider.guards.size() <= edits.guards.size() && wider.blanks.size() <= edits.blanks.size()) {
    edits = std::move(wider);
  }
  if (edits.refused.size() > kMostRefusals) edits.refused.resize(kMostRefusals);
  return edits;
}

}  // namespace warpschool::course
