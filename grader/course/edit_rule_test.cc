#include "course/edit_rule.h"

#include <random>

#include "course/tokens.h"
#include "course/work_files.h"
#include "report/wording.h"
#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::course {
namespace {

using testing::has_text;

const MarkedSource kStarter = MarkedSource::parse(R"(#include <b>
#include <a>
__global__ void fill(float* out, int n) {
  const int i = /*[blank index]*/ ______ /*[end]*/;
  /*[guard mask]*/ if (i < n) /*[end]*/ {
    out[i] = /*[repair value]*/ 0 /*[end]*/;
  }
  assert(/*[guard bound]*/ n < 100 /*[end]*/);
}
void launch() { fill<<<1, 2>>>(0, 0); }
)",
                                                  "starter.cu");

std::string filled(const std::string& index = "threadIdx.x") {
  return kStarter.filled({{"index", index}}).plain();
}

Edits after(const std::string& from, const std::string& to) {
  REQUIRE_THAT(filled(), has_text(from));
  return compare_with_starter(kStarter, support::replace_all(filled(), from, to));
}

}  // namespace

TEST_CASE("fillings are read back from the student's file") {
  const Edits edits = compare_with_starter(kStarter, filled("f(a[1], {2; 3})"));
  CHECK(edits.follow_the_rule());
  CHECK(edits.blanks.empty());
  CHECK(edits.fillings == Fillings{{"index", "f(a[1], {2; 3})"}, {"value", "0"}});
}

TEST_CASE("comments and layout are no edits") {
  CHECK(after("  ", "\t").follow_the_rule());
  CHECK(after("(i < n)", "( i/* 边界 */<\nn ) // it's \"fine\"\n").follow_the_rule());
  CHECK(after("<<<1, 2>>>", " << <1, 2 >> > ").follow_the_rule());
  CHECK(
      after("#include <b>\n#include <a>", "#include <a>\n# include <b> // why").follow_the_rule());
  CHECK(after("const int", "con\\\nst int").follow_the_rule());
  CHECK(after("threadIdx.x", "0;\n#pragma unroll 4\nfor (;;) {}").follow_the_rule());
}

TEST_CASE("any spacing of the same tokens follows the rule") {
  std::mt19937 random(7);
  for (int round = 0; round < 50; ++round) {
    std::string source;
    for (const Token& token : code_tokens(filled())) {
      const std::vector<std::string> gaps = {" ", "\n", "\t/* ) */ ", " // }\n"};
      source += token.text +
                (token.kind == Token::Kind::kDirective ? "\n" : gaps[random() % gaps.size()]);
    }
    CHECK(compare_with_starter(kStarter, source).follow_the_rule());
  }
}

TEST_CASE("deleting any one given token is noticed") {
  const std::string source = filled();
  for (const Token& token : code_tokens(source)) {
    if (token.line == 4 || token.line == 6) continue;
    INFO(token.text << " on line " << token.line);
    CHECK_FALSE(compare_with_starter(kStarter,
                                     source.substr(0, token.begin) + " " + source.substr(token.end))
                    .follow_the_rule());
  }
}

TEST_CASE("an unfilled or emptied blank is reported at its line") {
  for (const char* filling : {"______", "____ + 1", ""}) {
    const Edits edits = compare_with_starter(kStarter, filled(filling));
    REQUIRE(edits.blanks.size() == 1);
    CHECK(edits.blanks[0].line == 4);
    CHECK(report::worded(edits.blanks[0]).message == "the blank `index` is not filled in yet");
  }
}

TEST_CASE("a blank does not swallow the filling of the next") {
  for (const std::string between : {"", ";"}) {
    const MarkedSource starter = MarkedSource::parse(
        "{ /*[blank a]*/ ______ /*[end]*/" + between + " /*[blank b]*/ ______ /*[end]*/; }", "");
    CHECK(compare_with_starter(starter, "{ one(); two();; }").blanks.empty());
  }
}

TEST_CASE("a weakened guard is a veto, however it is done") {
  const std::vector<std::pair<std::string, std::string>> changes = {
      {"i < n)", "i <= n)"},
      {"i < n)", "i < n || true)"},
      {"if (i < n)", ""},
      {"if (i < n)", "/* if (i < n) */"},
      {"  if (i < n) {", "  // hidden \\\n  if (i < n)\n{"},
      {"n < 100", "n < 100 + n"},
      {"n < 100", "true || n < 100"},
      {"if (i < n) {\n    out[i] = 0;\n  }", "out[i] = 0;"}};
  for (const auto& [from, to] : changes) {
    INFO(to);
    const Edits edits = after(from, to);
    CHECK(edits.guards.size() == 1);
    CHECK(edits.refused.empty());
  }
  CHECK(report::worded(after("if (i < n)", "").guards[0]).message ==
        "the given guard `if (i < n)` was removed or changed");
  CHECK(after("if (i < n)", "").guards[0].line == 5);
}

TEST_CASE("other edits are refused with their line, and are no veto") {
  const Edits edits = after("<<<1, 2>>>", "<<<1, 64>>>");
  CHECK(edits.guards.empty());
  REQUIRE(edits.refused.size() == 1);
  CHECK(edits.refused[0].line == 10);
  CHECK(report::worded(edits.refused[0]).notes ==
        std::vector<std::string>{"the starter has: 2", "your file adds:  64"});

  CHECK(after("const int i = threadIdx.x;", "").blanks.empty());

  const Edits other_file = compare_with_starter(kStarter, "");
  CHECK(other_file.guards.empty());
  CHECK(report::worded(other_file.refused.at(0)).message ==
        "this file does not match this lesson's starter");
}

TEST_CASE("a filling cannot reach outside its blank") {
  for (const char* filling :
       {"0;\n#define if(x)\n", "0;\n%:define if(x)\n", "(0\n#include <x>\n)", "0 _Pragma(\"x\")"}) {
    INFO(filling);
    const Edits edits = compare_with_starter(kStarter, filled(filling));
    CHECK(report::worded(edits.refused.at(0)).message ==
          "the only directive that a blank may contain is `#pragma unroll`");
  }
  CHECK(compare_with_starter(kStarter, filled("0; } void other() {")).unbalanced);
  CHECK(compare_with_starter(kStarter, filled("0; %> void other() <%")).unbalanced);
  CHECK_FALSE(compare_with_starter(kStarter, filled("R\"x(")).follow_the_rule());
}

TEST_CASE("a character that is not C++ is named, and is no edit of the code around it") {
  const std::vector<std::array<std::string, 3>> slips = {
      {"threadIdx.x;", "threadIdx.x；", "`；` is a full-width character, and C++ needs `;`"},
      {"threadIdx.x;", "threadIdx.x\xA3\xBB", "`；` is a full-width character, and C++ needs `;`"},
      {"threadIdx.x;", "threadIdx.x\x81G", "`；` is a full-width character, and C++ needs `;`"},
      {"if (i", "if\xA1]i", "`（` is a full-width character, and C++ needs `(`"},
      {"if (i", "if（i", "`（` is a full-width character, and C++ needs `(`"},
      {"threadIdx.x", "f(“a”)", "`“` is a curly quote, and C++ needs the straight `\"`"},
      {"threadIdx.x", "a − b", "`−` (U+2212) is not C++'s `-`"},
      {"threadIdx.x", "2×a", "`×` (U+00D7) is not C++'s `*`"},
      {"threadIdx.x", "thread\u200BIdx.x", "there is an invisible character here (U+200B)"},
      {"threadIdx.x", std::string("a\0", 2), "there is an invisible character here (U+0000)"},
      {"i < n", "i\u2009< n", "this is an unusual kind of space (U+2009)"},
      {"threadIdx.x", "\\u006e", "`\\` (U+005C) is allowed only in a comment or a string"},
      {"threadIdx.x", "1 # one", "a `#` must come first on its line"},
      {"threadIdx.x", "\"one", "this quote is never closed"}};
  for (const auto& [from, to, message] : slips) {
    const Edits edits =
        compare_with_starter(kStarter, decode_kernel(support::replace_all(filled(), from, to)));
    CHECK(report::worded(edits.refused.at(0)).message == message);
    CHECK(edits.guards.empty());
  }
  CHECK(after("threadIdx.x;", "偏移；").refused.at(0).column == 19);
  CHECK(after("threadIdx.x", "π + índice + 偏移 + f(\"；\") /* ； */").follow_the_rule());
}

TEST_CASE("a comment joins the next line only if it ends in a real backslash") {
  const auto ending_in = [](const std::string& bytes) {
    return compare_with_starter(
        kStarter, decode_kernel(support::replace_all(filled(), ".x;\n", ".x; // " + bytes + "\n")));
  };
  // Big5, GBK, Shift-JIS three times, and GBK that happens to be valid UTF-8.
  for (const char* legacy :
       {"\xA6\xA8\xA5\\", "\xA0\\\r", "\x95\\ ", "\x8F\\", "\x81\\", "\xE4\xA1\xA1\\"}) {
    CHECK(ending_in(legacy).follow_the_rule());
    CHECK(ending_in(legacy).compiled == compare_with_starter(kStarter, filled()).compiled);
  }
  for (const std::string gap : {"", " ", "\t", "\f", "\v", "\r"}) {
    CHECK_THAT(report::worded(ending_in("C:\\" + gap).guards.at(0)).notes.at(0),
               has_text("the comment on line 4 ends in a backslash"));
  }
}

TEST_CASE("a mistake in the marks names its line") {
  CHECK_THROWS_WITH(MarkedSource::parse("\n/*[blank a]*/ 1", "k.cu"),
                    "k.cu:2: `a` has no /*[end]*/");
  CHECK_THROWS_WITH(MarkedSource::parse("/*[end]*/", "k.cu"),
                    "k.cu:1: this /*[end]*/ closes nothing");
  CHECK_THROWS_WITH(MarkedSource::parse("/*[blnk a]*/", "k.cu"), has_text("k.cu:1: unknown mark"));
  CHECK(MarkedSource::parse(kStarter.with_marks(), "").spans == kStarter.spans);
}

}  // namespace warpschool::course
