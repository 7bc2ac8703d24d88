#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Just enough of C++'s spelling to find names and brackets in megabytes of preprocessed headers.
namespace warpschool::toolchain {

struct Lexeme {
  std::string_view text;  // A directive is one lexeme, to the end of its line.
  int line = 0;

  bool is_directive() const { return text.starts_with('#'); }
};

// Without the comments. Knows neither raw strings nor lines that end in a backslash.
std::vector<Lexeme> lexemes_of(std::string_view text);

bool is_word(std::string_view lexeme);

// Every name and keyword, those in directives included.
std::vector<std::string_view> words_in(std::string_view text);

// The preprocessor's `# 12 "/usr/include/math.h" 3 4`: where the next line came from.
struct LineMarker {
  int line = 0;
  std::string_view file;
  std::string_view
      flags;  // Those that mark a system header, but not those of entering and leaving.

  static std::optional<LineMarker> parse(std::string_view text);
  std::string text() const;
};

}  // namespace warpschool::toolchain
