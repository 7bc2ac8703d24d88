#include "course/python/slots.h"

#include <algorithm>

#include "course/python/imports.h"
#include "course/python/scopes.h"
#include "course/python/statements.h"

namespace warpschool::course::python {
namespace {

using Takes = Slot::Takes;

Code code_of(const std::vector<Slot>& slots) {
  std::vector<Token> tokens;
  tokens.reserve(slots.size());
  for (const Slot& slot : slots) tokens.push_back(slot.token);
  return Code(std::move(tokens));
}

// Indentation crosses the spans, so the starter is read whole.
std::vector<Slot> marked_slots(const MarkedSource& starter) {
  const std::vector<std::string> texts = starter.placed_texts();
  std::string text;
  std::vector<size_t> begins;
  for (size_t i = 0; i < texts.size(); ++i) {
    begins.push_back(text.size());
    text += starter.spans[i].editable() ? kUnfilled : std::string_view(texts[i]);
  }
  const Code code(with_sorted_imports(statement_tokens(text)));
  std::vector<Slot> slots;
  for (size_t at = 0; at < code.size(); ++at) {
    Token token = code[at];
    if (is_layout(code, at)) {
      // It is part of what it ends or, for a block, of what opens that.
      const size_t owner = code.is(at, "}") ? code.opener_around(at) : at - 1;
      const Span* const span = owner < at ? slots[owner].span : starter.spans.data();
      token.begin = token.end = 0;
      slots.push_back({Slot::Kind::kToken, span->editable() ? span + 1 : span, std::move(token)});
      continue;
    }
    const auto index = std::ranges::upper_bound(begins, token.begin) - begins.begin() - 1;
    const Span& span = starter.spans[index];
    token.begin = std::min(token.begin - begins[index], span.text.size());
    token.end = std::min(token.end - begins[index], span.text.size());
    slots.push_back(
        {span.editable() ? Slot::Kind::kHole : Slot::Kind::kToken, &span, std::move(token)});
  }
  return slots;
}

void add_bound_names(const Code& code, size_t begin, size_t end, std::vector<std::string>& names) {
  const Scopes scopes(code);
  for (const Binding& binding : scopes.bindings()) {
    if (binding.binds_name() && binding.at >= begin && binding.at < end)
      names.push_back(code[binding.at].text);
  }
}

// Whether the hole is the whole value of `x = ______` or `return ______`, in a function.
bool can_widen(const std::vector<Slot>& slots, const Code& code, size_t at) {
  const size_t begin = statement_begin(code, at);
  const bool is_value = code.is(at - 1, "return") || last_assignment(code, begin) == at - 1;
  return is_value && code.is(at + 1, ";") && code.opener_around(at) != kNowhere &&
         std::ranges::none_of(slots.begin() + static_cast<ptrdiff_t>(begin),
                              slots.begin() + static_cast<ptrdiff_t>(at),
                              [](const Slot& slot) { return slot.is_open() || slot.is_guard(); });
}

bool has_room_before(const Code& code, size_t at) {
  return begins_statement(code, at) && code.opener_around(at) == kNowhere &&
         !code.is(at, "elif else except finally") &&
         (!code.is(at - 1, ";") || !code.is(statement_begin(code, at - 1), "@"));
}

// Where the paragraph of file-level code that holds `place` begins, with its comment.
size_t paragraph_before(const std::string& text, size_t place) {
  while (place > 0) {
    const size_t gap = text.rfind("\n\n", place - 1);
    if (gap == kNowhere) break;
    const char first = text[gap + 2];
    if (gap + 2 <= place && first != ' ' && first != '\t' && first != '\n') return gap + 2;
    place = gap;
  }
  return 0;
}

}  // namespace

Code given_code(const MarkedSource& starter) { return code_of(marked_slots(starter)); }

std::vector<Slot> slots_of(const MarkedSource& starter, Blanks blanks) {
  const std::vector<Slot> marked = marked_slots(starter);
  const Code code = code_of(marked);
  const Slot room{.kind = Slot::Kind::kRoom, .takes = Takes::kStatements};
  std::vector<Slot> slots;
  for (size_t at = 0; at < marked.size(); ++at) {
    if (has_room_before(code, at)) slots.push_back(room);
    Slot slot = marked[at];
    slot.is_outer_brace =
        is_layout(code, at) && code.is(at, "{") && code.opener_around(at) == kNowhere;
    if (slot.is_open()) {
      slot.needs_value = slot.span->kind == SpanKind::kBlank &&
                         (code.is(at - 1, kAssignments) || code.is(at - 1, "return"));
      slot.takes = Takes::kExpression;
      const Code bug(statement_tokens(slot.span->text));
      add_bound_names(bug, 0, bug.size(), slot.own_names);
      const size_t begin = statement_begin(code, at);
      if ((begin == at && code.is(at + 1, ";")) ||
          (blanks == Blanks::kAsStatements && can_widen(marked, code, at))) {
        slot.takes = Takes::kStatements;
        add_bound_names(code, begin, at, slot.own_names);
        slots.resize(slots.size() - (at - begin));
        ++at;
      }
    }
    slots.push_back(std::move(slot));
  }
  slots.push_back(room);
  return slots;
}

std::string with_additions(const MarkedSource& starter, const Fillings& additions) {
  const std::vector<std::string> texts = starter.placed_texts();
  const std::string plain = starter.plain();
  std::string text = plain;
  if (additions.contains("")) text += "\n\n" + additions.at("") + "\n";
  size_t place = plain.size();
  for (size_t i = texts.size(); i-- > 0;) {
    place -= texts[i].size();
    const Span& span = starter.spans[i];
    if (span.editable() && additions.contains(span.name))
      text.insert(paragraph_before(plain, place), additions.at(span.name) + "\n\n\n");
  }
  return text;
}

}  // namespace warpschool::course::python
