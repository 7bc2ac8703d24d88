#include "course/marked_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "course/python/marks.h"
#include "course/tokens.h"
#include "course/toml.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

constexpr std::array<std::string_view, 4> kKindNames = {"end", "blank", "repair", "guard"};

bool is_mark(const Token& token) {
  return token.kind == Token::Kind::kComment && token.text.starts_with("/*[") &&
         token.text.ends_with("]*/");
}

// To Python they are no comments, so they are found by their text.
std::vector<Token> marks_in_template(const std::string& text) {
  std::vector<Token> marks;
  for (size_t begin = 0, end = 0; (begin = text.find("/*[", end)) != std::string::npos;) {
    end = std::min(text.find("]*/", begin), text.size() - 3) + 3;
    const auto line = std::ranges::count(std::string_view(text).substr(0, begin), '\n') + 1;
    marks.push_back({Token::Kind::kComment, text.substr(begin, end - begin), begin, end,
                     static_cast<int>(line)});
  }
  return marks;
}

// The span that begins after this mark.
Span span_after(const Token& mark, const std::string& file) {
  const std::vector<std::string> words =
      support::split(mark.text.substr(3, mark.text.size() - 6), ' ');
  const std::optional<SpanKind> kind = span_kind_named(words[0]);
  if (!kind || words.size() != (words[0] == "end" ? 1 : 2)) {
    throw FileError(file, mark.line,
                    fmt::format("unknown mark {}; write /*[blank NAME]*/, /*[repair NAME]*/, "
                                "/*[guard NAME]*/ or /*[end]*/",
                                mark.text));
  }
  return {*kind, words.size() > 1 ? words[1] : ""};
}

// Spaces just inside the marks only set them apart, and are not part of the span.
std::string without_padding(std::string text) {
  if (text.starts_with(' ')) text.erase(0, 1);
  if (text.ends_with(' ')) text.pop_back();
  return text;
}

}  // namespace

std::optional<SpanKind> span_kind_named(std::string_view name) {
  const auto* const kind = std::ranges::find(kKindNames, name);
  if (kind == kKindNames.end()) return std::nullopt;
  return static_cast<SpanKind>(kind - kKindNames.begin());
}

MarkedSource MarkedSource::parse(const std::string& text, const std::string& file) {
  if (results::language_of(file) == results::Language::kTriton)
    return python::parse_marks(text, file);
  MarkedSource source{{Span()}};
  if (file.ends_with(".py.in")) source.language = results::Language::kTriton;
  size_t begin = 0;
  int opened_at = 0;
  for (const Token& token : source.is_python() ? marks_in_template(text) : tokenize(text)) {
    if (!is_mark(token)) continue;
    const Span next = span_after(token, file);
    Span& open = source.spans.back();
    const bool closing = next.kind == SpanKind::kGiven;
    if (closing == (open.kind == SpanKind::kGiven)) {
      throw FileError(
          file, token.line,
          closing ? "this /*[end]*/ closes nothing"
                  : fmt::format("`{}` needs its /*[end]*/ before another marked part begins",
                                open.name));
    }
    if (!closing && source.has_span(next.name)) {
      throw FileError(file, token.line, fmt::format("two marked parts are named `{}`", next.name));
    }
    open.text = text.substr(begin, token.begin - begin);
    if (closing) open.text = without_padding(open.text);
    source.spans.push_back(next);
    begin = token.end;
    opened_at = token.line;
  }
  Span& last = source.spans.back();
  if (last.kind != SpanKind::kGiven) {
    throw FileError(file, opened_at, fmt::format("`{}` has no /*[end]*/", last.name));
  }
  last.text = text.substr(begin);
  return source;
}

MarkedSource MarkedSource::filled(const Fillings& fillings) const {
  MarkedSource result = *this;
  for (Span& span : result.spans) {
    if (span.kind != SpanKind::kGiven && fillings.contains(span.name))
      span.text = fillings.at(span.name);
  }
  return result;
}

bool MarkedSource::has_span(const std::string& name) const {
  return !name.empty() && std::ranges::count(spans, name, &Span::name) > 0;
}

std::string MarkedSource::with_marks() const {
  std::string text;
  for (const Span& span : spans) {
    text += span.kind == SpanKind::kGiven
                ? span.text
                : fmt::format("/*[{} {}]*/ {} /*[end]*/",
                              kKindNames.at(static_cast<size_t>(span.kind)), span.name, span.text);
  }
  return text;
}

std::string MarkedSource::plain() const { return support::join(placed_texts(), ""); }

std::vector<std::string> MarkedSource::placed_texts() const {
  std::vector<std::string> texts;
  std::string before;
  for (const Span& span : spans) {
    texts.push_back(is_python() && span.kind != SpanKind::kGiven
                        ? python::indented(span.text, python::indentation_at(before, before.size()))
                        : span.text);
    before += texts.back();
  }
  return texts;
}

}  // namespace warpschool::course
