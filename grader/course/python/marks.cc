#include "course/python/marks.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "course/python/statements.h"
#include "course/toml.h"
#include "support/text.h"

namespace warpschool::course::python {
namespace {

struct Mark {
  Span span;  // Of the kind kGiven for `# [end]`.
  std::string quoted;
  int line = 0;
  size_t place = 0;  // In the text without the marks.
};

struct Range {
  size_t begin = 0;
  size_t end = 0;
};

// Other comments may begin with a bracket too.
std::optional<Mark> mark_in(const Token& comment, const std::string& file) {
  const size_t close = comment.text.find(']');
  if (!comment.text.starts_with("# [") || close == kNowhere) return std::nullopt;
  const std::vector<std::string> words = support::split(comment.text.substr(3, close - 3), ' ');
  const std::optional<SpanKind> kind = span_kind_named(words[0]);
  if (!kind) return std::nullopt;
  if (words.size() != (kind == SpanKind::kGiven ? 1 : 2) || words.back().empty()) {
    throw FileError(file, comment.line,
                    "write `# [blank NAME]`, `# [repair NAME]`, `# [guard NAME]` or `# [end]`");
  }
  return Mark{{*kind, words.size() > 1 ? words[1] : ""},
              std::string(support::trim(comment.text.substr(close + 1))),
              comment.line};
}

// Leaves the rest of the text in `plain`.
std::vector<Mark> take_marks(const std::string& text, const std::string& file, std::string& plain) {
  std::vector<Mark> marks;
  size_t copied = 0;
  for (const Token& comment : read_lines(text).comments) {
    std::optional<Mark> mark = mark_in(comment, file);
    if (!mark) continue;
    const size_t line_begin = text.rfind('\n', comment.begin) + 1;
    if (line_begin + indentation_at(text, comment.begin).size() != comment.begin)
      throw FileError(file, comment.line, "a mark needs a line of its own, above its code");
    plain += text.substr(copied, line_begin - copied);
    copied = std::min(comment.end + 1, text.size());
    mark->place = plain.size();
    marks.push_back(std::move(*mark));
  }
  plain += text.substr(copied);
  return marks;
}

// Finds the tokens that a mark stands for.
class Locator {
 public:
  explicit Locator(const std::string& plain) : code_(read_lines(plain).tokens) {}

  size_t first_token_from(size_t place) const {
    size_t at = 0;
    while (at < code_.size() && (is_layout(code_, at) || code_[at].begin < place)) ++at;
    return at;
  }

  Range whole_statement(size_t begin) const {
    size_t end = begin;
    do {
      end = statement_end(code_, end);
      if (is_layout(code_, end) && code_.is(end, "{")) end = code_.after(end);
    } while (code_.is(end, "elif else except finally"));
    return {begin, end};
  }

  Range value_or_statement(size_t begin) const {
    const size_t before = code_.is(begin, "return") ? begin : last_assignment(code_, begin);
    if (before == kNowhere || is_layout(code_, before + 1)) return whole_statement(begin);
    return {before + 1, statement_end(code_, begin)};
  }

  Range quoted(const std::string& text, Range within) const {
    std::vector<Token> wanted = read_lines(text).tokens;
    std::erase_if(wanted, [](const Token& token) { return token.kind == Token::Kind::kLayout; });
    for (size_t begin = within.begin; begin < within.end && !wanted.empty(); ++begin) {
      const size_t end = match_end(wanted, 0, begin);
      if (end == kNowhere) continue;
      return wanted.back().text == "=" ? Range{end, value_end(end)} : Range{begin, end};
    }
    return {};
  }

  // In the text. It is empty if the tokens are.
  Range place_of(Range tokens) const {
    if (tokens.begin >= tokens.end) return {};
    return {code_[tokens.begin].begin, code_[tokens.end - 1].end};
  }

 private:
  bool ends_run(size_t at) const {
    return at >= code_.size() || is_layout(code_, at) || code_.is(at, ") ] }");
  }

  size_t value_end(size_t at) const {
    while (!ends_run(at) && !code_.is(at, ",")) at = code_.after(at);
    return at;
  }

  size_t match_end(const std::vector<Token>& wanted, size_t next, size_t at) const {
    for (; next < wanted.size() && wanted[next].text != "..."; ++next, ++at) {
      if (is_layout(code_, at) || code_[at].text != wanted[next].text) return kNowhere;
    }
    if (next + 1 >= wanted.size()) return next == wanted.size() ? at : value_end(at);
    for (;; at = code_.after(at)) {
      const size_t end = match_end(wanted, next + 1, at);
      if (end != kNowhere || ends_run(at)) return end;
    }
  }

  Code code_;
};

}  // namespace

MarkedSource parse_marks(const std::string& text, const std::string& file) {
  std::string plain;
  const std::vector<Mark> marks = take_marks(text, file, plain);
  const Locator locator(plain);
  MarkedSource source{.language = results::Language::kTriton};
  size_t done = 0;
  for (auto mark = marks.begin(); mark != marks.end(); ++mark) {
    const auto fail = [&](const std::string& cause) { throw FileError(file, mark->line, cause); };
    Span span = mark->span;
    if (span.kind == SpanKind::kGiven) fail("this `# [end]` closes nothing");
    if (source.has_span(span.name)) fail(fmt::format("two marked parts are named `{}`", span.name));
    const size_t first = locator.first_token_from(mark->place);
    Range tokens = locator.whole_statement(first);
    if (!mark->quoted.empty()) {
      tokens = locator.quoted(mark->quoted,
                              {std::max(first, locator.first_token_from(done)), tokens.end});
      if (tokens.end == 0) fail(fmt::format("the statement below has no `{}`", mark->quoted));
    } else if (mark + 1 != marks.end() && mark[1].span.kind == SpanKind::kGiven) {
      tokens.end = locator.first_token_from((++mark)->place);
    } else if (span.kind != SpanKind::kGuard) {
      tokens = locator.value_or_statement(first);
    }
    const auto [begin, end] = locator.place_of(tokens);
    if (begin >= end) fail(fmt::format("`{}` marks no code", span.name));
    if (begin < done) fail(fmt::format("`{}` lies inside the marked part before it", span.name));
    span.text = unindented(plain, begin, end);
    source.spans.push_back({.text = plain.substr(done, begin - done)});
    source.spans.push_back(std::move(span));
    done = end;
  }
  source.spans.push_back({.text = plain.substr(done)});
  return source;
}

std::string_view indentation_at(std::string_view text, size_t at) {
  const size_t begin = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  return text.substr(begin, std::min(text.find_first_not_of(" \t", begin), at) - begin);
}

std::string unindented(std::string_view text, size_t begin, size_t end) {
  return support::replace_all(text.substr(begin, end - begin),
                              "\n" + std::string(indentation_at(text, begin)), "\n");
}

std::string indented(std::string_view text, std::string_view indentation) {
  std::string placed;
  for (const char letter : text) {
    if (placed.ends_with('\n') && letter != '\n') placed += indentation;
    placed += letter;
  }
  return placed;
}

}  // namespace warpschool::course::python
