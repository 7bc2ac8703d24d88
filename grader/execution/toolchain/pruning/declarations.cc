#include "execution/toolchain/pruning/declarations.h"

#include <algorithm>

#include "execution/toolchain/pruning/lexemes.h"
#include "execution/toolchain/scanner.h"

namespace warpschool::toolchain {
namespace {

using Code = std::span<const std::string_view>;

bool opens(std::string_view lexeme) { return lexeme == "(" || lexeme == "[" || lexeme == "{"; }
bool closes(std::string_view lexeme) { return lexeme == ")" || lexeme == "]" || lexeme == "}"; }

// The brackets after these are no parameters.
bool takes_brackets(std::string_view word) {
  return is_one_of(word,
                   {"__attribute__", "alignas", "decltype", "__decltype", "typeof", "__typeof",
                    "__typeof__", "noexcept", "throw", "asm", "__asm", "__asm__"});
}

// Walks a declaration from the left, stepping over all that is in brackets. A name is the last word
// before the parameters, the body, the initialiser or the end.
class Reader {
 public:
  Reader(Code code, std::unordered_set<std::string_view>& classes)
      : code_(code), classes_(classes) {}

  Declaration read() {
    while (!ended_) step();
    const bool may_run_code = !is_function_ && !is_class_ && !is_inert_;
    if (unsure_ || angles_ != 0 || may_run_code) names_.clear();
    return {at_, std::move(names_)};
  }

 private:
  std::string_view peek(size_t ahead = 0) const {
    return at_ + ahead < code_.size() ? code_[at_ + ahead] : "";
  }

  // One lexeme, or a pair of brackets with all that it holds.
  Code take() {
    const size_t first = at_;
    int depth = 0;
    while (at_ < code_.size() && (at_ == first || depth > 0)) {
      const std::string_view lexeme = code_[at_++];
      depth += opens(lexeme) ? 1 : closes(lexeme) ? -1 : 0;
    }
    return code_.subspan(first, at_ - first);
  }

  void settle_name() {
    if (!name_.empty()) names_.push_back(name_);
    name_ = {};
  }

  void step() {
    const std::string_view lexeme = peek();
    if (lexeme.empty() || lexeme == "}") {
      unsure_ = ended_ = true;
      return;
    }
    const std::string_view previous = at_ > 0 ? code_[at_ - 1] : "";
    const Code taken = take();
    if (lexeme == ";") {
      settle_name();
      ended_ = true;
    } else if (in_initialiser_) {
      if (previous == "," && peek() == "=") names_.push_back(lexeme);
    } else if (lexeme == "<" || lexeme == ">") {
      angles_ += lexeme == "<" ? 1 : -1;
      unsure_ = unsure_ || angles_ < 0;
    } else if (angles_ > 0) {
      // After a less-than that was taken for a bracket, this may be a body.
      unsure_ = unsure_ || (lexeme == "{" && taken.size() > 2);
    } else if (is_function_) {
      after_parameters(lexeme);
    } else if (is_word(lexeme)) {
      word(lexeme, previous);
    } else {
      punctuation(taken);
    }
  }

  void after_parameters(std::string_view lexeme) {
    if (lexeme == ":") in_list_ = true;
    if (lexeme == "," && !in_list_) unsure_ = true;
    if (lexeme == "{") ended_ = !is_one_of(peek(), {",", "{", "catch"});
  }

  void word(std::string_view lexeme, std::string_view previous) {
    if (takes_brackets(lexeme)) {
      if (peek() == "(") take();
    } else if (lexeme == "operator") {
      read_operator(previous == "::" && classes_.contains(name_));
    } else if (is_one_of(lexeme, {"struct", "class", "union", "enum"})) {
      is_class_ = expects_tag_ = true;
      is_enum_ = is_enum_ || lexeme == "enum";
      name_ = {};
    } else if (is_one_of(lexeme,
                         {"typedef", "using", "extern", "const", "constexpr", "template"})) {
      is_inert_ = true;
      unsure_ = unsure_ || peek() == "namespace";
    } else if (!in_list_ && lexeme != "final") {
      if (expects_tag_ && peek() != "::") {
        expects_tag_ = false;
        classes_.insert(lexeme);
        if (is_inert_) names_.push_back(lexeme);  // `typedef struct S* T;` declares S too.
      }
      const bool is_member = (previous == "::" || previous == "~") && classes_.contains(name_);
      if (!is_member || code_[0] == "using") name_ = lexeme;
    }
  }

  void punctuation(Code taken) {
    const std::string_view lexeme = taken[0];
    if (lexeme == "(") {
      // `void (*name)(int)` and `int (name)(int)` have their names inside.
      if (peek() == "(" || (peek() == "[" && peek(1) != "[")) {
        name_ = {};
        std::ranges::copy_if(taken, std::back_inserter(names_), is_word);
      }
      is_function_ = true;
    } else if (lexeme == "{") {
      for (size_t i = 1; is_enum_ && i < taken.size(); ++i) {
        if (is_word(taken[i]) && is_one_of(taken[i - 1], {"{", ","})) names_.push_back(taken[i]);
      }
      unsure_ = unsure_ || (!is_class_ && peek() != ";");
      in_list_ = expects_tag_ = false;
    } else if (lexeme == ":") {
      in_list_ = true;
    } else if (lexeme == "=") {
      in_initialiser_ = true;
    } else if (lexeme != ",") {
      return;
    }
    settle_name();
  }

  void read_operator(bool is_member) {
    if (is_one_of(peek(), {"new", "delete", "\"\""})) unsure_ = true;
    take();
    while (!is_one_of(peek(), {"(", ";", ""})) take();
    unsure_ = unsure_ || peek() != "(";  // `using std::operator<<;`
    if (peek() != "(") return;
    const Code parameters = take();
    is_function_ = true;
    if (is_member) return settle_name();
    name_ = {};
    names_.clear();
    std::ranges::copy_if(parameters, std::back_inserter(names_),
                         [&](std::string_view word) { return classes_.contains(word); });
  }

  Code code_;
  std::unordered_set<std::string_view>& classes_;
  size_t at_ = 0;
  int angles_ = 0;
  std::string_view name_;
  std::vector<std::string_view> names_;
  bool is_function_ = false;
  bool is_class_ = false;
  bool is_enum_ = false;
  bool is_inert_ = false;  // Unlike a plain variable, whose constructor may have to run.
  bool expects_tag_ = false;
  bool in_list_ = false;  // Of base classes, or of a constructor's initialisers.
  bool in_initialiser_ = false;
  bool unsure_ = false;
  bool ended_ = false;
};

}  // namespace

Declaration read_declaration(Code code, std::unordered_set<std::string_view>& classes) {
  if (code[0] == "}" || code.size() < 3) return {1};
  if (code[0] == "extern" && code[1].starts_with('"') && code[2] == "{") return {3};
  if (code[0] == "namespace" || (code[0] == "inline" && code[1] == "namespace")) {
    const auto last = std::find_if(code.begin(), code.end() - 1, [](std::string_view lexeme) {
      return lexeme == "{" || lexeme == ";";
    });
    return {static_cast<size_t>(last - code.begin()) + 1};
  }
  return Reader(code, classes).read();
}

}  // namespace warpschool::toolchain
