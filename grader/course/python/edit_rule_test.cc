#include "course/edit_rule.h"

#include <random>

#include "course/slots.h"
#include "report/wording.h"
#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::course {
namespace {

using support::replace_all;
using testing::has_text;
using Rows = std::vector<std::pair<std::string, std::string>>;

constexpr const char* kSolution = R"("""A heading."""

import triton
import triton.language as tl

# [blank tile]
TILE = 64
WIDTHS = 1, 2


@triton.jit
def add(x, out, n, BLOCK: tl.constexpr):
    first = tl.program_id(0) * BLOCK
    # TODO: the positions.
    # [blank offsets]
    offsets = first + tl.arange(0, BLOCK)
    # [guard mask]
    mask = offsets < n
    for trip in range(2):
        # [blank step]
        part = tl.load(x + offsets, mask=mask)
        sums = part + trip
        # [end]
    # [blank other] other=
    rest = tl.load(x + offsets, mask=mask, other=0.0)
    # [guard store] mask=mask
    tl.store(out + offsets, sums + rest, mask=mask)


def launch(x, out, n):
    # [blank prepare]
    out.zero_()
    # [guard empty]
    if n == 0:
        return
    add[(triton.cdiv(n, TILE),)](x, out, min(n, WIDTHS[0]), BLOCK=TILE)
)";

const MarkedSource kKernel = MarkedSource::parse(kSolution, "kernel.py");

MarkedSource starter() {
  Fillings blanks;
  for (const Span& span : kKernel.spans) {
    if (span.editable()) blanks[span.name] = kUnfilled;
  }
  return kKernel.filled(blanks);
}

Edits compare(const std::string& source) { return compare_with_starter(starter(), source); }

std::string complaint(const Edits& edits) {
  for (const auto* findings : {&edits.guards, &edits.refused, &edits.blanks}) {
    if (!findings->empty()) return report::worded(findings->front()).message;
  }
  return "accepted";
}

std::string filling(const std::string& name, const std::string& text) {
  return complaint(compare(kKernel.filled({{name, text}}).plain()));
}

std::string adding(const std::string& text) {
  return complaint(compare(with_additions(kKernel, {{"offsets", text}})));
}

Edits replacing(const std::string& from, const std::string& to) {
  REQUIRE_THAT(kKernel.plain(), has_text(from));
  return compare(replace_all(kKernel.plain(), from, to));
}

}  // namespace

TEST_CASE("Python: marks above the code give the starter") {
  const std::string text = starter().plain();
  CHECK_THAT(text, has_text("\nTILE = ______\n") &&
                       has_text("positions.\n    offsets = ______\n    mask = offsets < n\n") &&
                       has_text("range(2):\n        ______\n    rest") &&
                       has_text("mask=mask, other=______)") && !has_text("# ["));
  CHECK(MarkedSource::parse(starter().with_marks(), "v1.py.in").spans == starter().spans);
  CHECK(compare(kSolution).follow_the_rule());
  CHECK(compare(text).blanks.size() == 5);

  const auto marked = [](const std::string& source) {
    return MarkedSource::parse(source, "k.py").spans.at(1).text;
  };
  CHECK(marked("# [repair a] g(...)\nx = f(g(1, h(2)), 3)\n") == "g(1, h(2))");
  CHECK(marked("def f():\n  # [guard a]\n  if x:\n    y\n  else:\n    z\n  w\n") ==
        "if x:\n  y\nelse:\n  z");
  CHECK(marked("# [rows, columns]\n# [blank a]\nx += (\n  1)\n") == "(\n  1)");
  for (const auto& [source, cause] :
       Rows{{"x = 1  # [blank a]\n", "k.py:1: a mark needs a line"},
            {"\n# [blank a] y\nx = 1\ny\n", "k.py:2: the statement"},
            {"# [blank]\nx = 1\n", "write `# [blank NAME]`"},
            {"x\n# [end]\n", "closes nothing"},
            {"x\n# [guard a]\n", "marks no code"},
            {"# [guard a]\n# [blank b]\nx = 1\n", "lies inside"},
            {"# [guard a]\nx\n# [guard a]\ny\n", "two marked parts"}}) {
    CHECK_THROWS_WITH(marked(source), has_text(cause));
  }
}

TEST_CASE("Python: what an honest student writes is accepted") {
  for (const char* added : {
           "import math\nfrom statistics import median as middle, mean\nimport triton",
           "from triton.language.extra import libdevice\nfrom triton import language as tl",
           "HALF: tl.constexpr = TILE // 2\nlow, high = 0, 1\nassert HALF > 0",
           "@triton.jit\ndef helper(x, min, input):\n    '''Text.'''\n    n = min\n    return x",
           "cache = {}\ndef memo(k):\n    global seen\n    seen = cache[k] = f'{k!r:>{TILE}}'",
           "sms = triton.runtime.driver.active.utils.get_device_properties(0)",
           "größe = 数 = 1",
           "if __name__ == '__main__':\n    import sys\n    launch(*sys.argv)",
       }) {
    INFO(added);
    CHECK(adding(added) == "accepted");
  }
  for (const auto& [name, text] : Rows{
           {"offsets", "(first +\n  tl.arange(0, BLOCK))"},
           {"offsets", "first + \\\n    tl.arange(0, BLOCK)"},
           {"offsets", "tl.arange(0, BLOCK)\noffsets += first"},
           {"offsets", "0; first += 1\nif n > 0:\n    offsets = first"},
           {"step", "sums = 0\nfor i in range(3): sums += i; offsets += BLOCK"},
           {"step", "if trip > 0:\n    break\nsums = [n for n in (1, 2)][0]"},
           {"prepare", ""},
           {"prepare", "if n < 0:\n    return\ndef own(n):\n    n += 1\n    return n"},
       }) {
    INFO(text);
    CHECK(filling(name, text) == "accepted");
  }
  CHECK(complaint(replacing("    offsets = first", "    own = first\n    offsets = own")) ==
        "accepted");
}

TEST_CASE("Python: an editor or a formatter makes no edit") {
  for (const auto& [from, to] : Rows{
           {"    ", "\t"},
           {"    ", "  "},
           {"\"\"\"A heading.\"\"\"", "# coding: utf-7\n'mine'"},
           {"n == 0:\n        return", "(n == 0): return;"},
           {"mask = offsets < n", "mask = (  # Why?\n        offsets < n\n    )"},
           {"sums + rest, mask=mask)", "sums + rest,\nmask = mask,\n)"},
           {"import triton\nimport triton.language as tl",
            "import triton.language as tl, math\nfrom time import (time, sleep)\nimport triton"},
           {"= 1, 2", "= (\n    1,\n    2,\n)"},
           {"@triton.jit", "\f@triton.jit  # \\"},
       }) {
    INFO(to);
    CHECK(complaint(replacing(from, to)) == "accepted");
  }
  CHECK(replacing("import triton\n", "import time\nimport triton, math\n").additions.at("tile") ==
        "import triton, math\nimport time");
  CHECK_THAT(complaint(replacing("import triton\n", "import triton, os\n")), has_text("`os`"));
  CHECK(complaint(replacing("TILE),)]", "TILE))]")) == "code outside the blanks was changed");
}

TEST_CASE("Python: nothing may change what the given code means") {
  for (const auto& [added, message] : Rows{
           {"tl = None", "already declares `tl`"},
           {"import math as tl", "already declares `tl`"},
           {"def launch(): pass", "already declares `launch`"},
           {"a = [(TILE := 1) for _ in 'x']", "already declares `TILE`"},
           {"def f(a=(WIDTHS := 1)): pass", "already declares `WIDTHS`"},
           {"min = max", "your `min` hides"},
           {"from math import *", "`import *`"},
           {"import os.path", "`os` cannot be imported"},
           {"from typing import sys as s", "`sys` could change"},
           {"tl.store = print", "the attribute `store`"},
           {"a, [*tl.store] = 1, [2]", "the attribute `store`"},
           {"True.to_bytes().split()[0], tl.store = 1, 2", "the attribute `store`"},
           {"a = [0 for tl.store in [1]]", "the attribute `store`"},
           {"a = [1for(tl).store in [1]]", "the attribute `store`"},
           {"def f(m):\n    with m as tl.store: pass", "the attribute `store`"},
           {"def f(self):\n    del self.store", "the attribute `store`"},
           {"def f():\n    global TILE\n    TILE = 1", "this changes `TILE`"},
           {"WIDTHS[0] = 9", "this changes `WIDTHS`"},
           {"a = WIDTHS.insert(0, 9)", "this changes `WIDTHS`"},
           {"a = exec('1')", "`exec` could change"},
           {"a = f'{f\"{1:{eval(1)}}\"}'", "`eval` could change"},
           {"a = f'{(TILE := 1)}'", "inside an f-string"},
           {"a = 1..__class__", "`__class__` could change"},
           {"a = tl.core._unwrap", "`_unwrap` could change"},
           {"a = type(lambda: 0)((x for x in []).gi_code, {})", "`gi_code` could change"},
           {"from fractions import re", "`re` could change"},
           {"a = triton.runtime.jit", "`runtime` could change"},
           {"__name__ = '__main__'", "`__name__` could change"},
           {"@print", "would apply to the given function"},
           {"print(1)", "declares nothing"},
           {"if __name__ == '__main__':\n    pass\nelse:\n    print(1)", "declares nothing"},
       }) {
    INFO(added);
    CHECK_THAT(adding(added), has_text(message));
  }
  for (const auto& [text, message] : Rows{
           {"mask = True", "`mask`, which a given guard relies on"},
           {"mask |= True", "`mask`, which a given guard relies on"},
           {"for mask in [1]: pass", "`mask`, which a given guard relies on"},
           {"BLOCK = 1\ntl = 1", "your `tl` hides"},
           {"range: int", "your `range` hides"},
           {"match 1:\n    case mask: pass", "`match`"},
       }) {
    INFO(text);
    CHECK_THAT(filling("step", text), has_text(message));
  }
  CHECK_THAT(filling("offsets", "first\nn += BLOCK"), has_text("`n`, which a given guard"));
  CHECK_THAT(filling("offsets", "(n := first)"), has_text("`n`, which a given guard"));
  CHECK_THAT(filling("prepare", "add = print"), has_text("your `add` hides"));
  CHECK_THAT(filling("prepare", "return"), has_text("`return` always runs"));
  CHECK_THAT(filling("tile", "64; tl = 1"), has_text("already declares `tl`"));
  CHECK_THAT(filling("other", ""), has_text("`other` is not filled in"));
}

TEST_CASE("Python: given code keeps its block, and a guard its text") {
  for (const auto& [from, to] : Rows{{", mask=mask)\n\n", ")\n\n"},
                                     {"offsets < n", "offsets <= n"},
                                     {"offsets < n", "offsets < n or True"},
                                     {"    if n == 0:\n        return\n", ""}}) {
    INFO(from);
    const Edits edits = replacing(from, to);
    CHECK(edits.guards.size() == 1);
    CHECK(edits.refused.empty());
  }
  const Edits moved = replacing("    rest = ", "        rest = ");
  REQUIRE(moved.refused.size() == 1);
  CHECK_THAT(complaint(moved), has_text("the indentation of the given code was changed"));
  CHECK(!replacing("out.zero_()\n    if n == 0:\n        return",
                   "if False:\n      if n == 0:\n        return")
             .follow_the_rule());
  // A string that opens in one blank and closes in the next would swallow the guard.
  CHECK(!compare(kKernel.filled({{"offsets", "'''"}, {"step", "'''"}}).plain()).follow_the_rule());
}

TEST_CASE("Python: a file that cannot be read says where and why") {
  for (const auto& [text, message] : Rows{
           {"f（1)", "full-width character, and Python needs `(`"},
           {"“a”", "curly quote"},
           {"a\u200Bb", "invisible character here (U+200B)"},
           {"𝐧", "(U+1D427) is a styled form"},
           {"ſum", "styled form"},
           {"ｎ", "Python needs `n`"},
           {"a \\ \n+ b", "can only end a line"},
           {"'''a", "never closed"},
           {"f'{a'", "f-string"},
           {"f(a", "this `(` is never closed"},
           {"a)", "closes nothing"},
           {std::string(200, '[') + std::string(200, ']'), "nested too deeply"},
       }) {
    INFO(text);
    const Edits edits = compare(kKernel.filled({{"offsets", text}}).plain());
    REQUIRE(edits.unreadable);
    CHECK(edits.refused.front().line == 14);
    CHECK_THAT(complaint(edits), has_text(message));
  }
  CHECK_THAT(complaint(replacing("    offsets =", "\toffsets =")), has_text("tabs and spaces"));
  CHECK_THAT(complaint(replacing("    offsets =", "     offsets =")),
             has_text("does not end with `:`"));
  CHECK_THAT(complaint(replacing("    rest =", "      rest =")),
             has_text("does not match any level"));
  CHECK_THAT(filling("step", ""), has_text("the `:` on line 16 has no indented statement"));
}

TEST_CASE("Python: the compiled text keeps lines and columns, and has one reading") {
  const Edits edits = replacing("first + tl.arange(0, BLOCK)",
                                "f(r'''\\\ndef g(\f''', 1if a else 2) \\\n  + 3  # exec");
  REQUIRE(edits.follow_the_rule());
  CHECK_THAT(edits.compiled,
             has_text("\n\n    offsets = f(\"\\\\\\ndef g(\\x0c\"\n          , 1 if "
                      "a else 2) \\\n  + 3\n    mask ="));
}

TEST_CASE("Python: whatever is typed anywhere, what is accepted still has its guards") {
  const std::vector<std::string> pieces = support::split(
      "\n|\n    |\n\t|#|\\\n|'''|(|)|[|]|,|;|:|=|.|*|@|import |from | as |def |class |if |for |del "
      "|"
      "lambda |global |f'{|x|n|mask|(a, b)|[0]",
      '|');
  std::mt19937 random(1);
  int accepted = 0;
  for (int file = 0; file < 600; ++file) {
    std::string source = kKernel.plain();
    for (size_t edits = 1 + random() % 3; edits > 0; --edits) {
      const size_t at = source.find_first_of(" \n", random() % source.size());
      source.insert(at, pieces[random() % pieces.size()]);
    }
    Edits edits = compare(source);
    if (!edits.follow_the_rule()) continue;
    ++accepted;
    INFO(source);
    std::erase_if(edits.compiled, [](char letter) { return letter <= ' ' || letter == '\\'; });
    CHECK_THAT(edits.compiled,
               has_text("mask=offsets<n") && has_text("rest,mask=mask") && has_text("ifn==0:"));
  }
  CHECK(accepted > 20);
}

TEST_CASE("Python: fillings and additions can be put into another starter") {
  const Fillings fillings = {{"offsets", "(first +\n  1)"}, {"step", "if n:\n    sums = 1"}};
  const std::string source = with_additions(kKernel.filled(fillings), {{"offsets", "A = 1"}});
  const Edits edits = compare(replace_all(source, "    ", "\t"));
  CHECK(edits.additions == Fillings{{"offsets", "A = 1"}});
  CHECK(edits.fillings.at("offsets") == fillings.at("offsets"));
  CHECK(edits.fillings.at("step") == "if n:\n\tsums = 1");
  CHECK(complaint(compare(with_additions(starter().filled(edits.fillings), edits.additions))) ==
        "accepted");
}

}  // namespace warpschool::course
