#include "course/python/lines.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "course/code.h"
#include "course/odd_characters.h"
#include "course/python/lexemes.h"
#include "results/say.h"
#include "support/encoding.h"

namespace warpschool::course::python {
namespace {

using Kind = Token::Kind;
using results::Finding;
using results::Phrase;
using results::say;

constexpr size_t kMostFaults = 5;
constexpr size_t kDeepest = 99;
constexpr int kTabStop = 8;

// Python measures it twice, and the two measures must put the lines in the same order.
struct Indentation {
  int width = 0;       // A tab goes on to the next multiple of eight.
  int characters = 0;  // A tab is one.

  void add(char space) {
    width = space == '\t' ? (width / kTabStop + 1) * kTabStop : width + 1;
    ++characters;
    if (space == '\f') *this = {};
  }
};

Finding explain(const Token& token, std::string_view source) {
  Finding finding = explain_invalid(token, source, results::Language::kTriton);
  std::string_view text = token.text;
  const char32_t first = support::take_character(text);
  if (first == '\\') {
    finding.message = say<"python.backslash">();
  } else if (is_styled_letter(first)) {
    finding.message =
        say<"python.styled_letter(typed, code)">(token.text, static_cast<uint32_t>(first));
  } else if (token.text.find_first_of("fF") < token.text.find_first_of("'\"")) {
    finding.message = say<"python.open_field">();
  }
  return finding;
}

class Reader {
 public:
  explicit Reader(std::string_view source) : source_(source) {}

  Lines read() {
    for (size_t at = 0; at < source_.size();) {
      const char next = source_[at];
      if (next == ' ' || next == '\t' || next == '\f') {
        indentation_.add(source_[at++]);
      } else if (next == '\n') {
        if (brackets_.empty()) end_line();
        indentation_ = {};
        ++at;
      } else if (in_line_ && source_.substr(at).starts_with("\\\n")) {
        at += 2;
      } else {
        add(take_token(source_, at));
      }
    }
    if (!brackets_.empty())
      fail(brackets_.back().line, say<"python.open_bracket(bracket)">(brackets_.back().text));
    end_line();
    if (opens_block_) fail(line_, say<"python.no_block(line)">(line_));
    for (; levels_.size() > 1; levels_.pop_back()) add_layout("}", line_);
    // An odd character explains the brackets and the layout around it.
    if (lines_.faults.empty() && layout_fault_) lines_.faults.push_back(*layout_fault_);
    return std::move(lines_);
  }

 private:
  void fail(int line, Phrase message) {
    if (layout_fault_) return;
    layout_fault_ = {
        .kind = results::FindingKind::kCompileError, .message = std::move(message), .line = line};
  }

  void add_layout(const char* text, int line) {
    lines_.tokens.push_back({Kind::kLayout, text, code_end_, code_end_, line});
  }

  void end_line() {
    if (!std::exchange(in_line_, false)) return;
    opens_block_ = lines_.tokens.back().text == ":";
    last_line_ = lines_.tokens.back().line;
    add_layout("\n", last_line_);
  }

  void begin_line() {
    const auto [width, characters] = indentation_;
    const bool deeper = width > levels_.back().width;
    const bool had_tab = levels_.back().width != levels_.back().characters;
    for (; width < levels_.back().width; levels_.pop_back()) add_layout("}", line_);
    const Indentation outer = levels_.back();
    const bool fits = deeper ? characters > outer.characters
                             : width == outer.width && characters == outer.characters;
    const bool has_tab = width != characters;
    if (!fits)
      fail(line_,
           had_tab || has_tab ? say<"python.mixed_indent">() : say<"python.uneven_indent">());
    if (deeper && !opens_block_)
      fail(line_,
           has_tab && !had_tab ? say<"python.mixed_indent">() : say<"python.unexpected_indent">());
    if (!deeper && opens_block_) fail(line_, say<"python.no_block(line)">(last_line_));
    if (deeper) {
      levels_.push_back(indentation_);
      add_layout("{", line_);
    }
    in_line_ = true;
  }

  void match_bracket(const Token& token) {
    if (is_among(token.text, "( [ {")) brackets_.push_back(token);
    if (brackets_.size() + levels_.size() > kDeepest) fail(line_, say<"edit.too_deep">());
    if (!is_among(token.text, ") ] }")) return;
    if (brackets_.empty()) return fail(line_, say<"python.lone_bracket(bracket)">(token.text));
    if (!is_among(brackets_.back().text + token.text, "() [] {}"))
      fail(brackets_.back().line, say<"python.open_bracket(bracket)">(brackets_.back().text));
    brackets_.pop_back();
  }

  void add(Token token) {
    while (counted_to_ < token.begin) {
      if (source_[counted_to_++] != '\n') continue;
      ++line_;
      line_begin_ = counted_to_;
    }
    token.line = line_;
    token.column = in_line_ ? static_cast<int>(token.begin - line_begin_) : indentation_.characters;
    token.spaced = token.begin != code_end_;
    if (token.kind == Kind::kComment) return lines_.comments.push_back(std::move(token));
    // A run of odd characters is one message.
    const bool goes_on =
        !token.spaced && in_line_ && lines_.tokens.back().kind == Token::Kind::kInvalid;
    if (token.kind == Kind::kInvalid && !goes_on && lines_.faults.size() < kMostFaults)
      lines_.faults.push_back(explain(token, source_));
    if (!in_line_) begin_line();
    match_bracket(token);
    code_end_ = token.end;
    lines_.tokens.push_back(std::move(token));
  }

  std::string_view source_;
  Lines lines_;
  std::optional<Finding> layout_fault_;
  std::vector<Indentation> levels_{1};
  Indentation indentation_;
  std::vector<Token> brackets_;
  bool in_line_ = false;  // A logical line has begun.
  bool opens_block_ = false;
  int line_ = 1;
  int last_line_ = 1;  // On which the logical line before this one ended.
  size_t counted_to_ = 0;
  size_t line_begin_ = 0;
  size_t code_end_ = 0;
};

}  // namespace

Lines read_lines(std::string_view source) { return Reader(source).read(); }

std::string compiled_text(const Lines& lines) {
  std::string text;
  int line = 1;
  size_t line_begin = 0;
  int brackets = 0;
  const Token* previous = nullptr;  // Of this logical line.
  for (const Token& token : lines.tokens) {
    if (token.kind == Kind::kLayout) {
      previous = nullptr;
      continue;
    }
    const bool spaced =
        previous != nullptr && (token.spaced || token.line > line || needs_space(*previous, token));
    if (spaced && (token.line == line || brackets == 0)) text += ' ';
    for (; line < token.line; ++line) {
      text += previous != nullptr && brackets == 0 ? "\\\n" : "\n";
      line_begin = text.size();
    }
    if (spaced || previous == nullptr)
      text.resize(std::max(text.size(), line_begin + static_cast<size_t>(token.column)), ' ');
    text += token.kind == Kind::kInvalid ? "?" : token.text;
    brackets += is_among(token.text, "( [ {") ? 1 : is_among(token.text, ") ] }") ? -1 : 0;
    previous = &token;
  }
  return text + '\n';
}

}  // namespace warpschool::course::python
