#include "course/code.h"

#include <algorithm>

namespace warpschool::course {
namespace {

// Keeps a file full of `<` from taking quadratic time.
constexpr int kLongestArgumentList = 256;

}  // namespace

bool is_among(std::string_view text, std::string_view words) {
  if (text.empty() || text.find(' ') != kNowhere) return false;
  for (size_t at = words.find(text); at != kNowhere; at = words.find(text, at + 1)) {
    const size_t end = at + text.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

Code::Code(std::vector<Token> tokens)
    : tokens_(std::move(tokens)), ends_(size()), openers_(size()) {
  std::vector<size_t> open;
  for (size_t at = 0; at < size(); ++at) {
    openers_[at] = open.empty() ? kNowhere : open.back();
    ends_[at] = at + 1;
    if (is(at, "( [ {")) {
      open.push_back(at);
      depth_ = std::max(depth_, open.size());
    } else if (is(at, ") ] }")) {
      if (open.empty() || !is_among(tokens_[open.back()].text + tokens_[at].text, "() [] {}")) {
        balanced_ = false;
        continue;
      }
      ends_[open.back()] = at + 1;
      open.pop_back();
    }
  }
  balanced_ = balanced_ && open.empty();
}

size_t Code::scope_end(size_t at) const {
  const size_t opener = opener_around(at);
  return opener == kNowhere ? size() : after(opener) - 1;
}

size_t Code::after_angles(size_t at, std::string_view stops) const {
  if (!is(at, "<")) return at;
  int open = 0;
  size_t next = at;
  for (int count = 0; count < kLongestArgumentList && !is(next, stops); ++count) {
    open += is(next, "<") ? 1 : is(next, ">") ? -1 : 0;
    next = after(next);
    if (open == 0) return next;
  }
  return at;
}

size_t Code::after_arguments(size_t at) const { return after_angles(at, "; = ) ] }"); }

size_t Code::after_template_head(size_t at) const {
  return is(at, "template") ? after_angles(at + 1, "; ) ] }") : at;
}

size_t Code::after_attribute(size_t at) const {
  if (is(at, "[") && is(at + 1, "[")) return after(at);
  if (!is(at + 1, "(")) return at;
  const size_t end = after(at + 1);
  if (is(at, "alignas __align__ __attribute__ __attribute __launch_bounds__ _Pragma")) return end;
  // Any other of the compiler's macros shows by the rest of a declaration that follows it.
  const bool goes_on = (*this)[end].is_word() &&
                       !is(end, "const noexcept throw try asm __asm__ __attribute__ __THROW");
  return (*this)[at].text.starts_with("__") && !is(at, "__typeof__ __decltype") && goes_on ? end
                                                                                           : at;
}

size_t Code::statement_begin(size_t at) const {
  while (at > 0 && !is(at - 1, "; { } ( [") && (*this)[at - 1].kind != Token::Kind::kDirective)
    at = is(at - 1, ") ]") && opener_around(at - 1) != kNowhere ? opener_around(at - 1) : at - 1;
  return at;
}

size_t Code::simple_statement_end(size_t at, size_t limit, Scope scope) const {
  if (is(at, "{")) return after(at);
  if (is(at, "try")) {
    for (at = after(at + 1); is(at, "catch");) at = after(after(at + 1));
    return at;
  }
  bool has_body = is(at, "namespace") || (is(at, "inline") && is(at + 1, "namespace")) ||
                  (is(at, "extern") && is(at + 2, "{"));
  bool has_value = false;
  for (at = after_template_head(at); at < limit;) {
    if (const size_t next = after_attribute(at); next != at) {
      at = next;
      continue;
    }
    if (is(at, ";")) return at + 1;
    if (scope == Scope::kFile && is(at, "{") && has_body && !has_value && !is(after(at), ", { ;"))
      return after(at);
    has_body = has_body || is(at, "(");
    has_value = has_value || (is(at, "=") && !is(at - 1, "operator"));
    at = after(at);
  }
  return kNowhere;
}

size_t Code::statement_end(size_t at, size_t limit, Scope scope) const {
  const size_t begin = at;
  if (is(at, "else")) ++at;     // It goes on from a statement before `begin`.
  std::vector<size_t> pending;  // Each `if` and `do` whose statement is being read.
  while (at < limit) {
    const bool is_label = is(at, "case") || ((*this)[at].is_word() && is(at + 1, ":"));
    if (is_label || (*this)[at].kind == Token::Kind::kDirective) {
      const bool alone = at == begin;
      while (is_label && at < limit && !is(at, ":")) at = after(at);
      if (++at <= limit && alone) return at;
    } else if (is(at, "if for while switch do _Pragma")) {
      if (is(at, "if do")) pending.push_back(at);
      at = is(at, "do") ? at + 1 : after(at + (is(at + 1, "constexpr") ? 2 : 1));
    } else if (const size_t next = is(at, "[") ? after_attribute(at) : at; next != at) {
      at = next;
    } else {
      bool has_else = false;
      at = simple_statement_end(at, limit, scope);
      for (; at <= limit && !pending.empty() && !has_else; pending.pop_back()) {
        if (is(pending.back(), "do")) {
          at = is(at, "while") ? after(at + 1) + 1 : kNowhere;
        } else if (at < limit && is(at, "else")) {
          has_else = true;
          ++at;
        }
      }
      if (!has_else) return at <= limit ? at : kNowhere;
    }
  }
  return kNowhere;
}

}  // namespace warpschool::course
