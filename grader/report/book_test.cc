#include "report/book.h"

#include <nlohmann/json.hpp>

#include "report/markdown.h"
#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::report {
namespace {

using testing::has_text;

// The data that a page holds for its scripts.
nlohmann::json data_of(const std::string& page, const std::string& id) {
  const size_t start = page.find('>', page.find("id=\"" + id + "\"")) + 1;
  return nlohmann::json::parse(page.substr(start, page.find("</script>", start) - start));
}

}  // namespace

TEST_CASE("the book follows links, but not to solutions, hidden files or out of the course") {
  const support::ScratchFolder scratch;
  const fs::path root = scratch.path() / "course";
  support::write_file(root / "lessons/1/README.md",
                      "[a](../2/#top) [b](my%20é.py) ![c](c.png) [d](https://example.com/d) "
                      "[e](../../solutions/k.cu) [f](../../.git/f) [g](../../../g) [h](h)");
  for (const char* file : {"lessons/2/README.md", "lessons/1/my é.py", "lessons/1/c.png",
                           "solutions/k.cu", ".git/f", "../g"}) {
    support::write_file(root / file, "bytes");
  }
  const Book book = make_book(root, {{"lessons/1/README.md", "1", "One"}});
  std::vector<std::string> places;
  places.reserve(book.files.size());
  for (const auto& [place, bytes] : book.files) places.push_back(place);
  CHECK(support::join(places, ", ") ==
        "explorer.html, index.html, lessons/1/c.png, lessons/1/index.html, lessons/1/my é.py.html, "
        "lessons/2/index.html, search.html");
  CHECK_THAT(book.files.at("lessons/1/index.html"),
             has_text(R"(href="../2/index.html#top")") && has_text("my%20%C3%A9.py.html") &&
                 has_text(R"(src="c.png")") && has_text("https://example.com/d"));
  CHECK(book.dead_links.size() == 4);
}

TEST_CASE("search reads what a chapter shows, and no code or prose that may solve a lesson") {
  const support::ScratchFolder course;
  support::write_file(course.path() / "lessons/1/README.md",
                      "# One\n\nSee [code](tuned.cu),\n[docs](/docs/format.md)<!-- secret -->.\n\n"
                      "## A `b`\n\n| c | d |\n|-|-|\n\n- e\n- f\n\n```\ng\n  </script>\n```\n");
  support::write_file(course.path() / "lessons/1/tuned.cu", "secret");
  support::write_file(course.path() / "docs/format.md", "secret\n# Format\n## Blanks\nsecret");
  const Book book = make_book(course.path(), {{"lessons/1/README.md", "1", "One"}});
  std::string entries;
  for (const nlohmann::json& entry : data_of(book.files.at("search.html"), "search-index")) {
    for (const char* field : {"kind", "url", "page", "heading", "text"})
      entries += entry.at(field).get<std::string>() + "|";
    entries += "\n";
  }
  CHECK(entries ==
        "chapter|lessons/1/index.html|One||See code, docs.|\n"
        "chapter|lessons/1/index.html#a-b|One|A b|c · d · e f g </script>|\n"
        "other|lessons/1/tuned.cu.html|tuned.cu||lessons/1/tuned.cu|\n"
        "other|docs/format.md.html|Format|||\n"
        "other|docs/format.md.html#blanks|Format|Blanks||\n");
}

TEST_CASE("a page holds the definitions of its terms, and a term that has none is a dead link") {
  const support::ScratchFolder course;
  support::write_file(course.path() / "lessons/1/README.md",
                      "[a](/docs/glossary.md#warpgroup) [b](/docs/glossary.md#weft)");
  const Chapter lesson{"lessons/1/README.md", "1", "One"};
  CHECK_THAT(make_book(course.path(), {lesson}).files.at("explorer.html"),
             !has_text("glossary.md.html"));

  support::write_file(course.path() / kGlossary,
                      "# Glossary\n## Warp\n32 threads.\n## Warpgroup\nFour\n*warps*.\n");
  const Book book = make_book(course.path(), {lesson, {kGlossary, "", "Glossary"}});
  CHECK(data_of(book.files.at("lessons/1/index.html"), "term-definitions").dump() ==
        R"({"glossary.md.html#warpgroup":{"meaning":"Four warps.","term":"Warpgroup"}})");
  CHECK(book.dead_links == std::vector<std::string>{"lessons/1/README.md: /docs/glossary.md#weft"});
  CHECK_THAT(book.files.at("docs/glossary.md.html"),
             has_text(R"(class="letters"><a href="#warp">W</a></nav>)"));
  CHECK_THAT(book.files.at("explorer.html"),
             has_text("docs/glossary.md.html#warp") && !has_text("glossary.md.html#tile"));
}

}  // namespace warpschool::report
