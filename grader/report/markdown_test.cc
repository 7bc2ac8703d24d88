#include "report/markdown.h"

#include <random>

#include "report/difference.h"
#include "report/highlight.h"
#include "report/html.h"
#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::report {
namespace {

using testing::has_text;

std::string plain(const std::string& markdown) { return markdown_text(markdown, {}); }

std::string words(size_t count) {
  return support::join(std::vector<std::string>(count, "word"), " ");
}

std::string text_with(Syntax syntax, const std::string& code, const std::string& language) {
  std::vector<std::string> runs;
  for (const CodeLine& line : highlight(code, language)) {
    for (const CodeRun& run : line) {
      if (run.syntax == syntax) runs.push_back(run.text);
    }
  }
  return support::join(runs, "|");
}

}  // namespace

TEST_CASE("Markdown is laid out for a terminal") {
  CHECK(plain("# Title\n\nA *b*\n`c` [d](x.md) vector<int><!-- no -->\n\n1. e\n   - f\n\n> g\n\n"
              "```\nh\n```\n") ==
        "Title\n=====\n\nA b `c` d (x.md) vector<int>\n\n 1. e\n      - f\n\n| g\n\n    h\n");
  CHECK(plain("| a | 数 |\n|---|--:|\n| long | 1 |\n| short |\n") ==
        "  a      数\n  -----  --\n  long    1\n  short\n");
  CHECK(plain("a \033[2J b") == "a ?[2J b\n");
  CHECK(plain("#\n\n-\n").find('#') == std::string::npos);
}

TEST_CASE("paragraphs, lists and tables wrap at 80 columns and lose no word") {
  const std::string wide(50, 'x');
  const std::string markdown = "**" + words(40) + "**\n\n- " + words(40) +
                               "\n\n| a | b |\n|-|-|\n| " + words(30) + " | `" + words(10) +
                               "` |\n\n| a | b |\n|-|-|\n| " + wide + " | " + wide + " |\n";
  for (const bool colour : {false, true}) {
    const std::string text = markdown_text(markdown, {colour});
    CHECK(text.size() - support::replace_all(text, "word", "wor").size() == 120);
    CHECK_THAT(text, has_text(": " + wide));
    for (const std::string& line : support::split_lines(text)) {
      CHECK(display_width(line) <= kTerminalWidth);
    }
  }
}

TEST_CASE("Markdown becomes HTML with GitHub's anchors, and raw HTML stays text") {
  const Article article = markdown_html(
      "## Who am `I`?\n## Who am I?\n<script>x</script>\n\n<b>[gone](a) [kept](b)\n\n"
      "```cuda\nif (a<b)\n```\n\n| t |\n|---|\n| <i> [gone](a) |\n",
      [](const std::string& url) {
        return url == "b" ? std::optional(url + ".html") : std::nullopt;
      });
  CHECK(article.headings.at(0).anchor == "who-am-i");
  CHECK_THAT(article.html, has_text(R"(<a id="who-am-i-1">)") && has_text("&lt;script&gt;x") &&
                               has_text(R"(&lt;b&gt;gone <a href="b.html">kept</a>)") &&
                               has_text(R"(<span class="keyword">if</span> (a&lt;b))") &&
                               has_text("<td>&lt;i&gt; gone</td>"));
  CHECK(prose_html("`<a>` & `b") == "<code>&lt;a&gt;</code> &amp; `b");
}

TEST_CASE("a figure is drawn in HTML, and is text in a terminal") {
  const std::string figures =
      "![One *row*.](a.svg)\n\nAs text:\n\n```text\nart\n```\n\n"
      "![Two.](b.svg)\n\nAs text, with `#` for a float:\n\n| cell |\n|-|\n\n"
      "![Three.](c.svg)\n\nIts code:\n\n```\nkept\n```\n\n![Four.](d.svg)";
  CHECK(markdown_text(figures, {}, "lessons/1") ==
        "Figure: One row.\n\n    art\n\n"
        "Figure: Two.\n\nAs text, with `#` for a float:\n\n  cell\n  ----\n\n"
        "Figure: Three. (lessons/1/c.svg)\n\nIts code:\n\n    kept\n\n"
        "Figure: Four. (lessons/1/d.svg)\n");

  const Article drawn = markdown_html(figures, [](const std::string& url) { return url; });
  CHECK(drawn.opening == "One row. Two. Three. Its code: kept Four.");
  CHECK_THAT(drawn.html, has_text(R"(<img src="a.svg" alt="One row." />)") &&
                             has_text(">One row.</figcaption>") && has_text("kept") &&
                             !has_text("As text") && !has_text("art") && !has_text("cell"));

  const Article missing = markdown_html(figures, [](const std::string&) { return std::nullopt; });
  CHECK_THAT(missing.html, !has_text("<figure") && has_text("art") && has_text("cell"));
}

TEST_CASE("what only starts like a figure's text form is kept") {
  const auto html = [](const std::string& next) {
    return markdown_html("![One.](a.svg)\n\n" + next + "\n\n```\nkept\n```\n",
                         [](const std::string& url) { return url; })
        .html;
  };
  CHECK_THAT(html("As textures are cached:"), has_text("As textures") && has_text("kept"));
  CHECK_THAT(html("![As text, in memory.](b.svg)"), has_text("b.svg") && has_text("kept"));
  CHECK_THAT(html("As text"), !has_text("kept"));
}

TEST_CASE("a terminal shows a linked term as a word, and other paths from the course's root") {
  CHECK(markdown_text("A [**warp**](../../docs/glossary.md#warp) has [wide loads]"
                      "(/docs/glossary.md#wide-load), as [warps](../../docs/glossary.md#warp) do."
                      "\n\n[All](../../docs/glossary.md) [2](../2/README.md#a) [up](#b) "
                      "[web](https://a.b/../c)",
                      {}, "lessons/1") ==
        "A warp has wide loads, as warps do.\n\n"
        "All (docs/glossary.md) 2 (lessons/2/README.md#a) up web (https://a.b/../c)\n\n"
        "The glossary, docs/glossary.md, defines these terms: warp, wide load.\n");
}

TEST_CASE("code is highlighted by its language") {
  const std::string cuda = "__global__ void f() { /* if\nif */ g(\"a\\\"//\", 1e3f); } // x";
  CHECK(text_with(Syntax::kKeyword, cuda, "cuda") == "__global__");
  CHECK(text_with(Syntax::kComment, cuda, "cuda") == "/* if|if */|// x");
  CHECK(text_with(Syntax::kString, cuda, "cuda") == "\"a\\\"//\"");
  CHECK(text_with(Syntax::kComment, "a // b  # c", "python") == "# c");
  CHECK(text_with(Syntax::kKeyword, "$L1:\n@%p1 ld.global.f32 %f1, [x]; ret;", "ptx") ==
        "ld.global.f32|ret");
  CHECK(text_with(Syntax::kPlain, "if 1", "text") == "if 1");
}

TEST_CASE("highlighting keeps every byte of any text") {
  std::mt19937 random(1);
  const std::string symbols = "a1 \n\"'\\/*#%.;\xC3";
  for (int round = 0; round < 2000; ++round) {
    std::string code;
    for (size_t i = random() % 24; i > 0; --i) code += symbols[random() % symbols.size()];
    std::string joined;
    for (const CodeLine& line : highlight(code + "\n", std::array{"cu", "py", "ptx"}[round % 3])) {
      for (const CodeRun& run : line) joined += run.text;
      joined += "\n";
    }
    REQUIRE(joined == code + "\n");
  }
}

TEST_CASE("a difference shows changed lines among their neighbours, and ignores spacing") {
  CHECK(difference_text("a = 1;\n\nb\n", "a=1;\n\tb", {}).empty());
  CHECK(difference_text("x\033\n1\n2\n3\n4\n5\n6\n7\n", "y\n1\n2\n3\n4\n5\n6\n7\nz\n", {}) ==
        "   1 - x?\n     + y\n   2   1\n   3   2\n   4   3\n ...\n   6   5\n   7   6\n   8   7\n"
        "     + z\n");
}

}  // namespace warpschool::report
