#include "course/slots.h"

#include <algorithm>
#include <set>

#include "course/python/slots.h"

namespace warpschool::course {
namespace {

using SlotKind = Slot::Kind;

bool is_include(const Slot& slot) { return slot.token.is_directive("include"); }

void sort_includes(std::vector<Slot>& slots) {
  for (auto run = slots.begin(); run != slots.end();) {
    run = std::find_if(run, slots.end(), is_include);
    const auto end = std::find_if_not(run, slots.end(), is_include);
    std::sort(run, end, [](const Slot& a, const Slot& b) { return a.token.text < b.token.text; });
    std::vector<std::string> twins;
    for (auto slot = run; slot != end; ++slot) twins.push_back(slot->token.text);
    for (; run != end; ++run) run->twins = twins;
  }
}

std::vector<Slot> marked_slots(const MarkedSource& starter) {
  std::vector<Slot> slots;
  size_t column = 0;
  for (const Span& span : starter.spans) {
    std::vector<Token> tokens = code_tokens(span.editable() ? kUnfilled : span.text);
    for (Token& token : tokens) {
      if (token.line == 1) token.column += static_cast<int>(column);
      slots.push_back(
          {span.editable() ? SlotKind::kHole : SlotKind::kToken, &span, std::move(token)});
    }
    const size_t newline = span.text.rfind('\n');
    column = newline == kNowhere ? column + span.text.size() : span.text.size() - newline - 1;
  }
  return slots;
}

Code code_of(const std::vector<Slot>& slots) {
  std::vector<Token> tokens;
  tokens.reserve(slots.size());
  for (const Slot& slot : slots) tokens.push_back(slot.token);
  return Code(std::move(tokens));
}

// Where each declaration at file scope begins, and the end.
std::set<size_t> file_boundaries(const Code& code) {
  std::set<size_t> boundaries = {code.size()};
  for (size_t at = 0; at < code.size(); at = code.statement_end(at, code.size(), Scope::kFile))
    boundaries.insert(at);
  return boundaries;
}

// A blank may also be the head of what follows, such as `if (...)`. Only the layout tells.
bool stands_alone(const std::vector<Slot>& slots, const Code& code, size_t at) {
  if (!code.is(code.opener_around(at), "{") || code.is(at + 1, "{ } ; else")) return false;
  const bool begins_statement = code.statement_begin(at) == at || slots[at - 1].is_open();
  return begins_statement && at + 1 < slots.size() && code[at + 1].column <= code[at].column;
}

// Widens the hole at `at` to its statement, by putting the slots that it takes over in `dropped`.
// Returns the slot that needs a lead before it, if any.
size_t widen(std::vector<Slot>& slots, const Code& code, size_t at, std::set<size_t>& dropped) {
  if (!slots[at].needs_value || !code.is(at + 1, ";") || !code.is(code.opener_around(at), "{"))
    return kNowhere;
  const size_t begin = code.statement_begin(at);
  if (code.is(begin, "if else for while do case default") || slots[at + 1].is_guard())
    return kNowhere;
  for (size_t given = begin; given < at; ++given) {
    if (slots[given].is_open() || slots[given].is_guard()) return kNowhere;
  }
  const bool declares = at >= begin + 3 && code[at - 2].is_word() && !code.is(at - 3, ". -> ::") &&
                        code[begin].is_word();
  const size_t kept = declares ? begin + (code.is(begin, "const") ? 1 : 0) : at - 1;
  for (size_t given = begin; given < at; ++given) {
    if (given < kept || given == at - 1) dropped.insert(given);
  }
  dropped.insert(at + 1);
  slots[at].ends_statement = !code.is(at + 2, "}");
  return declares ? kept : kNowhere;
}

}  // namespace

bool Slot::matches(const Token& other) const {
  if ((other.kind == Token::Kind::kLayout) != (token.kind == Token::Kind::kLayout)) return false;
  return other.text == token.text || (!twins.empty() && std::ranges::count(twins, other.text) > 0);
}

Code given_code(const MarkedSource& starter) {
  return starter.is_python() ? python::given_code(starter) : code_of(marked_slots(starter));
}

std::vector<Slot> slots_of(const MarkedSource& starter, Blanks blanks) {
  if (starter.is_python()) return python::slots_of(starter, blanks);
  std::vector<Slot> marked = marked_slots(starter);
  sort_includes(marked);
  const Code code = code_of(marked);
  std::set<size_t> dropped;
  std::map<size_t, const Span*> leads;
  for (size_t at = 0; at < marked.size(); ++at) {
    Slot& slot = marked[at];
    slot.is_outer_brace = code.is(at, "{") && code.opener_around(at) == kNowhere;
    if (!slot.is_open()) continue;
    slot.needs_value = slot.span->kind == SpanKind::kBlank && code.is(at - 1, "= return");
    slot.ends_statement = stands_alone(marked, code, at);
    if (blanks == Blanks::kAsStatements) leads[widen(marked, code, at, dropped)] = slot.span;
  }
  const std::set<size_t> boundaries = file_boundaries(code);
  std::vector<Slot> slots;
  for (size_t at = 0; at < marked.size(); ++at) {
    if (boundaries.contains(at)) slots.push_back({SlotKind::kRoom});
    if (leads.contains(at)) slots.push_back({SlotKind::kLead, leads.at(at)});
    if (!dropped.contains(at)) slots.push_back(std::move(marked[at]));
  }
  slots.push_back({SlotKind::kRoom});
  return slots;
}

std::string with_additions(const MarkedSource& starter, const Fillings& additions) {
  if (starter.is_python()) return python::with_additions(starter, additions);
  const std::vector<Slot> slots = marked_slots(starter);
  const std::set<size_t> boundaries = file_boundaries(code_of(slots));
  std::string text = starter.plain();
  if (additions.contains("")) text += "\n" + additions.at("") + "\n";
  for (size_t at = slots.size(); at-- > 0;) {
    if (!slots[at].is_open() || !additions.contains(slots[at].span->name)) continue;
    // Just after the line on which the declaration before it ends, and so above its comment.
    const size_t declaration = *std::prev(boundaries.upper_bound(at));
    size_t place = 0;
    if (declaration > 0) {
      const Slot& last = slots[declaration - 1];
      for (const Span* span = starter.spans.data(); span != last.span; ++span)
        place += span->text.size();
      place += last.token.end;
      const size_t next = text.find_first_not_of(' ', place);
      if (next != kNowhere && text.compare(next, 2, "//") == 0) place = text.find('\n', next);
    }
    const std::string& addition = additions.at(slots[at].span->name);
    const bool ends_line = place < text.size() && text[place] == '\n';
    text.insert(place,
                place == 0 ? addition + "\n\n" : "\n\n" + addition + (ends_line ? "" : "\n"));
  }
  return text;
}

}  // namespace warpschool::course
