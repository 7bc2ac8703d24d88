#include "course/compiled_text.h"

#include <fmt/format.h>

#include <cctype>
#include <random>

#include "course/code.h"
#include "course/edit_rule.h"
#include "course/work_files.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/shell.h"

namespace warpschool::course {
namespace {

using namespace std::string_literals;
using Texts = std::vector<std::string>;

// The preprocessor turns each HERE into its line, unless it takes it for a comment or a literal.
const MarkedSource kStarter = MarkedSource::parse(R"(int a = HERE ;
void f(int n) {
  int i = /*[blank i]*/ 0 /*[end]*/;
  /*[guard mask]*/ if (i < HERE ) /*[end]*/ {
    /*[blank body]*/ ; /*[end]*/
  }
}
int z = HERE ;
)",
                                                  "starter.cu");

// Set apart by `|`.
const Texts kFragments = support::split(
    " HERE | HERE | HERE |\n|\n|\r|\r\n| |\f|\v|\0|\\|\\\n|\\ \n|\\\f\n|\\\v\t\n|\\\0\n|\\\r|"
    "//|//|/*|*/|/**/|/|*|\"|\"|'|'|\\\"|R\"(|)\"|R\"x(|)x\"|u8R\"(|R|L|1'0|1|1e+|0x1'e|.|"
    "?|?\?/|?\?/\n|?\?'|?\?=|<%|%>|<:|:>|%:|<|:|%|#|(|)|,|;|\\u0022|\\u005c|\xA5\\|é|；|\x1A|"
    "_Pragma(\"once\")|\n#line 9\n|\n#if 0\n|\n#endif\n|\n#pragma unroll\n|\n#define M |"
    "\n%:define F(v) v v\n| M | F(|\n#undef M\n"s,
    '|');

// Most fragments are refused alone, so they come wrapped as often as not.
std::string mutated(std::mt19937& random) {
  const std::vector<std::pair<std::string, std::string>> wrappers = {
      {"", ""},        {"", ""},   {"/*", "*/"},           {"//", "\n"},  {"\"", "\""},
      {"R\"(", ")\""}, {"'", "'"}, {"\n#define M ", "\n"}, {" F(", ") "}, {" M ", ""}};
  const auto noise = [&] {
    const auto& [open, close] = wrappers[random() % wrappers.size()];
    std::string text = open;
    for (size_t count = random() % 5; count > 0; --count)
      text += kFragments[random() % kFragments.size()];
    return text + close;
  };
  std::string source = kStarter.filled({{"i", "0 " + noise()}, {"body", noise()}}).plain();
  if (random() % 2 == 0) source.insert(0, "#define F(v) v , HERE\n#define M " + noise() + "\n");
  for (size_t count = random() % 3; count > 0; --count)
    source.insert(random() % (source.size() - 10), noise());
  return source;
}

std::string squeezed(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  return text;
}

// All in one run. Whatever swallowed a separator would shift every later result.
Texts preprocessed(const Texts& sources, const std::string& flags) {
  std::string all;
  for (const std::string& source : sources) {
    all += "#line 1\n" + source + "\n\nEND_OF_SAMPLE\n";
    for (const Token& token : code_tokens(source)) {
      if (token.is_directive("define")) all += "#undef " + token.parts.at(1).text + "\n";
    }
  }
  const support::ScratchFolder scratch;
  support::write_file(scratch.path() / "all.cc", all);
  const std::string out =
      testing::run_shell("g++ -E -P -w -std=c++17 " + flags + " all.cc", scratch.path()).out;
  Texts results;
  for (size_t at = 0, end = 0; (end = out.find("END_OF_SAMPLE", at)) != out.npos; at = end + 13)
    results.push_back(out.substr(at, end - at));
  INFO("the last that was read:\n" << sources[std::min(results.size(), sources.size() - 1)]);
  REQUIRE(results.size() == sources.size());
  return results;
}

// The same program, however it is spelled. g++ writes é in a name as \U000000e9, and makes one
// space of the white space between a backslash and the end of a line in a raw string.
std::string normalised(const std::string& text) {
  std::string plain = compiled_text(code_tokens(support::replace_all(text, "\\U000000e9", "é")));
  for (const char* space : {"\\000", "\\011", "\\013", "\\014"})
    plain = support::replace_all(plain, space, "");
  return squeezed(plain);
}

std::string with_lines_for_probes(const std::string& text) {
  std::vector<Token> tokens = code_tokens(text);
  for (Token& token : tokens) {
    if (token.text == "HERE") token.text = std::to_string(token.line);
  }
  return compiled_text(tokens);
}

// What a name right after a quote means, or a directive inside a macro's arguments, is up to the
// compiler. The rule's own reading is the one that is compiled.
bool has_one_meaning(const std::string& source) {
  const Code code(code_tokens(source));
  for (size_t at = 0; at < code.size(); ++at) {
    if (code[at].kind == Token::Kind::kDirective && code.is(code.opener_around(at), "("))
      return false;
  }
  Token::Kind previous = Token::Kind::kSymbol;
  for (const Token& whole : code.tokens()) {
    for (const Token& token : whole.parts.empty() ? std::vector{whole} : whole.parts) {
      const bool is_name = token.is_word() || std::isalpha(token.text[0] & 0x7F) != 0;
      if (previous == Token::Kind::kLiteral && is_name && !token.spaced) return false;
      previous = token.kind;
    }
  }
  return true;
}

// Returns how many of the files the rule accepted.
size_t fuzz(unsigned seed, int files) {
  std::mt19937 random(seed);
  Texts sources, compiled;
  for (int file = 0; file < files; ++file) {
    const std::string source = decode_kernel(mutated(random));
    const Edits edits = compare_with_starter(kStarter, source);
    if (!edits.follow_the_rule()) continue;
    sources.push_back(has_one_meaning(source) ? source : edits.compiled);
    compiled.push_back(edits.compiled);
  }
  const Texts lines = preprocessed(compiled, "-DHERE=__LINE__ -trigraphs");
  const Texts as_written = preprocessed(sources, "-DHERE=probe");
  const Texts as_compiled = preprocessed(compiled, "-DHERE=probe");
  for (size_t i = 0; i < sources.size(); ++i) {
    INFO("seed " << seed << ":\n" << sources[i]);
    // The compiler reads what the rule read, on the same lines.
    CHECK(normalised(lines[i]) == normalised(with_lines_for_probes(compiled[i])));
    // And that is what it would have made of the student's own file.
    CHECK(normalised(as_compiled[i]) == normalised(as_written[i]));
  }
  return sources.size();
}

}  // namespace

TEST_CASE("the compiled text keeps lines and columns, and has one reading") {
  const auto compiled = [](const std::string& text) { return compiled_text(code_tokens(text)); };
  CHECK(compiled("// a\n\tint /* b */ x; // c\n/*\n*/ con\\\nst y;\nz") ==
        "\n int         x;\n\n   const\n   y;\nz\n");
  CHECK(compiled("%:define F(x) \\\n <:x:>\nk<<<1'000, 2>>>") ==
        "#define  F(x) [x]\n\nk<<<1000,  2>>>\n");
  CHECK(compiled("R\"x(\"\\\n)x\" \"?\?/\" ?\?/") == "\"\\\"\\\\\\012\"\n    \"?\\?/\" ? ?/\n");
  CHECK(compiled("x /*\n*/ #define y") == "x\n   @define y\n");
  CHECK(with_printf("\nprintf\n") == "#include <cstdio>\nprintf\n");
  CHECK(with_printf("printf\n") == "#include <cstdio>\n#line 1\nprintf\n");
}

TEST_CASE("the edit rule and the preprocessor read a file alike") { CHECK(fuzz(1, 3000) > 300); }

TEST_CASE("the edit rule and the preprocessor read many more files alike", "[.long]") {
  size_t accepted = 0;
  for (unsigned seed = 2; seed < 42; ++seed) accepted += fuzz(seed, 5000);
  fmt::print("{} of 200000 files were accepted, and compared\n", accepted);
}

}  // namespace warpschool::course
