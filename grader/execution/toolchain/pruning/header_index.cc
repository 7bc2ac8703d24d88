#include "execution/toolchain/pruning/header_index.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>
#include <utility>

#include "execution/toolchain/pruning/declarations.h"
#include "execution/toolchain/pruning/lexemes.h"
#include "execution/toolchain/scanner.h"

namespace warpschool::toolchain {
namespace {

using Words = std::vector<std::string_view>;

// In an index, an entry is a line of names, a line of the words that it uses, its text, and this.
// One without names is always kept.
constexpr std::string_view kEndOfEntry("\0", 1);

// What the compiler uses on behalf of code that does not name it.
constexpr auto kImplied = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"", "initializer_list type_info dim3 __cudaPushCallConfiguration"},
     {"pair tuple array", "get tuple_size tuple_element"},
     {"valarray", "begin end"}});

size_t count_of(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (Scanner scanner(text); scanner.until(part);) ++count;
  return count;
}

class Indexer {
 public:
  explicit Indexer(std::string_view text) : text_(text), lexemes_(lexemes_of(text)) {
    for (const Lexeme& lexeme : lexemes_) {
      if (!lexeme.is_directive()) code_.push_back(lexeme.text);
    }
  }

  std::string index() {
    while (at_ < lexemes_.size()) {
      const Lexeme& lexeme = lexemes_[at_];
      if (!lexeme.is_directive()) {
        add_declaration();
        continue;
      }
      ++at_;
      follow(lexeme);
      if (!lexeme.text.starts_with("#pragma")) continue;
      pragmas_ += place_of(lexeme) + std::string(lexeme.text) + '\n';
      // nv_exec_check_disable and hd_warning_disable belong to the declaration after them.
      if (!lexeme.text.ends_with("_disable")) add({}, {}, std::exchange(pragmas_, {}));
    }
    add_macros();
    for (const auto& [names, uses] : kImplied) add(words_in(names), words_in(uses), "");
    return std::move(index_);
  }

 private:
  struct Macro {
    LineMarker place;
    std::string_view definition;  // Empty after an #undef.
    bool is_predefined = false;
  };

  void add(Words names, Words uses, std::string_view text) {
    for (Words* words : {&names, &uses}) {
      std::ranges::sort(*words);
      words->erase(std::unique(words->begin(), words->end()), words->end());
      for (const std::string_view word : *words) index_.append(word) += ' ';
      index_ += '\n';
    }
    index_.append(text).append(kEndOfEntry);
  }

  // A line marker for the lexeme, and its indentation.
  std::string place_of(const Lexeme& lexeme) const {
    LineMarker marker = marker_;
    marker.line += lexeme.line - marker_line_ - 1;
    const std::string_view before(text_.data(), lexeme.text.data());
    const size_t indent = before.size() - (before.find_last_not_of(' ') + 1);
    return marker.text() + '\n' + std::string(indent, ' ');
  }

  // Returns what stands for the directive inside a declaration.
  std::string follow(const Lexeme& directive) {
    if (const std::optional<LineMarker> marker = LineMarker::parse(directive.text)) {
      marker_ = *marker;
      marker_line_ = directive.line;
      in_headers_ = in_headers_ || marker_.file.ends_with("/cuda_runtime.h");
      return marker_.text();
    }
    Scanner scanner(directive.text);
    const bool defines = scanner.skip("#define ");
    if (!defines && !scanner.skip("#undef ")) return std::string(directive.text);
    Macro& macro = macros_[scanner.rest().substr(0, scanner.rest().find_first_of(" ("))];
    macro.is_predefined = macro.is_predefined || !in_headers_;
    macro.definition = defines ? directive.text : "";
    if (in_headers_) macro.place = {1, marker_.file, marker_.flags};
    return "";
  }

  void add_declaration() {
    Declaration declaration = read_declaration(std::span(code_).subspan(code_at_), classes_);
    code_at_ += declaration.length;
    std::string text = std::exchange(pragmas_, {}) + place_of(lexemes_[at_]);
    const char* copied = lexemes_[at_].text.data();
    Words uses;
    bool is_own = false;
    for (size_t left = declaration.length; left > 0; ++at_) {
      const Lexeme& lexeme = lexemes_[at_];
      if (lexeme.is_directive()) {
        text.append(copied, lexeme.text.data()) += follow(lexeme);
        copied = lexeme.text.end();
        continue;
      }
      is_own = is_own || !marker_.file.starts_with('/');
      // An assertion among the headers has held already, and nothing brings it back.
      if (is_word(lexeme.text) && lexeme.text != "static_assert") uses.push_back(lexeme.text);
      if (--left == 0) text.append(copied, lexeme.text.end()) += '\n';
    }
    const bool leaves_pragma_open =
        count_of(text, "#pragma") > 0 && count_of(text, " push") != count_of(text, " pop");
    if (is_own || leaves_pragma_open) declaration.names.clear();
    add(std::move(declaration.names), std::move(uses), text);
  }

  // The include guards are among them, so the source's own #include lines add nothing.
  void add_macros() {
    std::map<std::string, std::string> by_place;
    for (const auto& [name, macro] : macros_) {
      if (macro.place.file.empty()) continue;
      std::string& text = by_place[macro.place.text()];
      if (macro.is_predefined) text += "#undef " + std::string(name) + '\n';
      if (macro.definition.empty()) continue;
      text.append(macro.definition) += '\n';
      add({name}, words_in(macro.definition), "");
    }
    for (const auto& [place, text] : by_place) add({}, {}, place + '\n' + text);
  }

  std::string_view text_;
  std::vector<Lexeme> lexemes_;
  Words code_;  // The lexemes that are no directives.
  size_t at_ = 0;
  size_t code_at_ = 0;
  LineMarker marker_;
  int marker_line_ = 0;
  bool in_headers_ = false;  // Before them come the macros that the compiler defines by itself.
  std::string pragmas_;
  std::unordered_set<std::string_view> classes_;
  std::map<std::string_view, Macro> macros_;
  std::string index_;
};

struct Entry {
  std::string_view uses;
  std::string_view text;
  bool kept = false;
};

}  // namespace

std::string index_of(std::string_view preprocessed) { return Indexer(preprocessed).index(); }

std::string prune(std::string_view index, Words words) {
  const auto keep = [&](Entry& entry) {
    if (std::exchange(entry.kept, true)) return;
    for (Scanner uses(entry.uses); const auto word = uses.until(" ");) words.push_back(*word);
  };
  std::vector<Entry> entries;
  std::unordered_multimap<std::string_view, size_t> by_name(index.size() / 128);
  for (Scanner scanner(index); const auto names = scanner.until("\n");) {
    for (Scanner list(*names); const auto name = list.until(" ");)
      by_name.emplace(*name, entries.size());
    entries.push_back({scanner.until("\n").value_or(""), scanner.until(kEndOfEntry).value_or("")});
    if (names->empty()) keep(entries.back());
  }
  while (!words.empty()) {
    const auto [first, last] = by_name.equal_range(words.back());
    words.pop_back();
    for (auto match = first; match != last; ++match) keep(entries[match->second]);
    by_name.erase(first, last);
  }
  std::string text;
  for (const Entry& entry : entries) {
    if (entry.kept) text += entry.text;
  }
  return text;
}

}  // namespace warpschool::toolchain
