#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "course/odd_characters.h"
#include "course/python/lexemes.h"
#include "course/python/scopes.h"
#include "course/python/statements.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/python.h"
#include "testing/shell.h"

namespace warpschool::course::python {
namespace {

using Texts = std::vector<std::string>;

const Texts kStatements = {
    "a = b + 1\n",
    "def f(x, y=(1,), *z):\n    '''Text.\n  More.'''\n    return (x[1,], y)\n",
    "if a:\n\tb = f'{a!r:>{c}} {{'\nelse: c = 0x1f; d += 1.e5j\n",
    "for i, (j, k.m) in r:\n  if (i): break\n  s = [t for t in u if (v := t)]\n",
    "with a as b, c as d.e:\n    x: int = g(1,\n  k=2,\n)\n",
    "import a.b as c, d\nfrom e import (f as g, h,)\n",
    "s = r'\\'' \"\\\n\", rb'\\d', rf'\\{a}' f\"\\N{BULLET}{b['c']}\"\n",
    "@a.b\nclass C:\n    del a, b[0]\n    g = lambda x=1: x\n",
    "while lambda: 1: a, *b = c = \\\n  2\n",
    "try:\n    t = f'''{\na}\n{b:{c}.2f}'''\nexcept E as e:\n    pass\n",
};

const Texts kPieces = support::split(
    " |  |\t|\f|\n|\n|\n    |\n\t|\\|\\\n|#|# c\n|# coding: "
    "utf-7\n|'|\"|'''|\"\"\"|f|r|b|rf|f'|{|}|{{|}}|(|)|"
    "[|]|,|;|:|:=|=|!|.|...|*|0|1|1_|e|x|j|if|else|for| in | as "
    "|lambda|é|𝐧|\u2028|\v|\x1c|\\N{|\\x",
    '|');

std::string mutated(std::mt19937& random) {
  const auto any = [&](const Texts& texts) { return texts[random() % texts.size()]; };
  std::string text = any(kStatements);
  text += any(kStatements);
  for (size_t edits = random() % 4; edits > 0; --edits) {
    const size_t at = random() % text.size();
    const size_t length = random() % 3 == 0 ? 1 : 0;
    if (static_cast<unsigned char>(text[at]) < 0x80) text.replace(at, length, any(kPieces));
  }
  return text;
}

// Python again, from the statements and blocks that the rule saw.
std::string rebuilt(const Code& code) {
  std::string text;
  size_t depth = 0;
  for (size_t at = 0; at < code.size(); ++at) {
    if (begins_statement(code, at)) text += "\n" + std::string(depth, ' ');
    if (!is_layout(code, at)) {
      text += code[at].text + " ";
    } else if (code.is(at, "{")) {
      text += "\n" + std::string(++depth, ' ') + "pass";
    } else if (code.is(at, "}")) {
      --depth;
    }
  }
  return text;
}

nlohmann::json reading_of(const std::string& source) {
  const Lines lines = read_lines(source);
  nlohmann::json file = {{"source", source}};
  if (!lines.faults.empty()) {
    // The rule is stricter than Python about these, on purpose.
    const std::string& cause = lines.faults.front().message.id;
    file["is_strict"] = is_among(cause, "python.styled_letter python.backslash python.open_field");
    return file;
  }
  const Code code(statement_tokens(lines));
  Texts words, bound;
  for (const Token& token : code.tokens()) {
    words.push_back(token.text);
    for (const Token& part : token.parts) words.push_back(part.text);
  }
  const Scopes scopes(code);
  for (const Binding& binding : scopes.bindings())
    bound.push_back((binding.kind == Binding::Kind::kAttribute ? "." : "") + code[binding.at].text);
  file.update({{"compiled", compiled_text(lines)},
               {"statements", rebuilt(code)},
               {"words", words},
               {"bound", bound}});
  return file;
}

testing::ShellResult ask_oracle(const toolchain::Python& python, const std::string& argument,
                                const fs::path& folder) {
  const fs::path oracle = testing::source_dir() / "grader/testing/fixtures/python_oracle.py";
  return testing::run_shell(fmt::format("{} {} {}", support::shell_word(python.program),
                                        support::shell_word(oracle), argument),
                            folder);
}

// Returns how many of the files were sound Python.
int64_t fuzz(const toolchain::Python& python, unsigned seed, int count) {
  std::mt19937 random(seed);
  nlohmann::json files = nlohmann::json::array();
  for (int i = 0; i < count; ++i) files.push_back(reading_of(mutated(random)));
  const support::ScratchFolder folder;
  support::write_file(folder.path() / "files.json", files.dump());
  const testing::ShellResult verdict = ask_oracle(python, "files.json", folder.path());
  INFO("seed " << seed << ": " << verdict.err << verdict.out.substr(0, 3000));
  CHECK(verdict.out.empty());
  return support::parse_integer(support::trim(verdict.err)).value_or(0);
}

}  // namespace

TEST_CASE("the edit rule and Python read a file alike") {
  const auto python = testing::find_python();
  if (!python) SKIP_TEST("no Python has Triton");
  CHECK(fuzz(*python, 1, 2000) > 600);
}

TEST_CASE("the edit rule and Python read many more files alike", "[.long]") {
  const auto python = testing::find_python();
  if (!python) SKIP_TEST("no Python has Triton");
  int64_t sound = 0;
  for (unsigned seed = 2; seed < 12; ++seed) sound += fuzz(*python, seed, 5000);
  fmt::print("{} of 50000 files were sound Python, and were compared\n", sound);
}

TEST_CASE("no character that Python reads as ASCII can be part of a name") {
  const auto python = testing::find_python();
  if (!python) SKIP_TEST("no Python has Triton");
  const Texts codes = support::split_lines(ask_oracle(*python, "letters", "/").out);
  CHECK(codes.size() > 900);
  Texts missed;
  for (const std::string& code : codes) {
    const auto character = static_cast<char32_t>(std::stoul(code));
    if (!is_styled_letter(character) && !is_odd_character(character)) missed.push_back(code);
  }
  CAPTURE(missed);
  CHECK(missed.empty());
}

}  // namespace warpschool::course::python
