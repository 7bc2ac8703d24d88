#include "report/book_pages.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/highlight.h"
#include "report/html.h"

namespace warpschool::report {
namespace {

std::string link(const fs::path& from, const fs::path& to, std::string_view html,
                 std::string_view classes = "") {
  return fmt::format(R"(<a href="{}" class="{}"{}>{}</a>)", url_between(from, to), classes,
                     from == to ? R"( aria-current="page")" : "", html);
}

std::string nav(std::string_view name, std::string_view classes, std::string_view html) {
  return fmt::format(R"(<nav aria-label="{}" class="{}">{}</nav>)", name, classes, html);
}

bool is_guide(const Chapter& chapter) { return chapter.number.empty(); }

bool has_glossary(const std::vector<Chapter>& chapters) {
  return std::ranges::find(chapters, fs::path(kGlossary), &Chapter::text) != chapters.end();
}

// "lesson 02", "lab".
std::string kind_of(const Chapter& chapter) {
  return chapter.is_lab ? "lab" : "lesson " + escape_html(chapter.number);
}

std::string label_of(const Chapter& chapter) {
  const std::string number = chapter.is_lab ? "Lab" : escape_html(chapter.number);
  return (is_guide(chapter) ? "" : element("i", "", number) + " ") +
         element("span", "", prose_html(chapter.title));
}

std::string contents_html(const std::vector<Chapter>& chapters, const fs::path& page,
                          const std::vector<Heading>& headings) {
  std::string sections;
  for (const Heading& heading : headings) {
    if (heading.level != 2) continue;
    sections += fmt::format(R"(<a href="#{}">{}</a>)", heading.anchor, escape_html(heading.text));
  }
  std::string lessons;
  std::string guides;
  for (const Chapter& chapter : chapters) {
    std::string& list = is_guide(chapter) ? guides : lessons;
    list += link(page, page_of(chapter.text), label_of(chapter), chapter.is_lab ? "lab" : "");
    if (page_of(chapter.text) == page && !sections.empty())
      list += element("div", "sections", sections);
  }
  return R"(<details class="contents" open><summary>Contents</summary>)" +
         nav("Contents", "",
             element("p", "eyebrow", "Help") + guides + link(page, kExplorerPage, "Tile explorer") +
                 element("p", "eyebrow", "Lessons") + lessons) +
         "</details>";
}

std::string neighbours_html(std::vector<Chapter> chapters, const fs::path& page) {
  std::erase_if(chapters, is_guide);
  const auto here = std::ranges::find_if(
      chapters, [&](const Chapter& chapter) { return page_of(chapter.text) == page; });
  if (here == chapters.end()) return "";
  const auto step = [&](const Chapter& to, const char* word, const char* classes) {
    return link(page, page_of(to.text),
                element("small", "", word + kind_of(to)) + prose_html(to.title), classes);
  };
  return nav("Previous and next", "neighbours",
             (here == chapters.begin() ? "" : step(here[-1], "Previous: ", "card")) +
                 (here + 1 == chapters.end() ? "" : step(here[1], "Next: ", "card next")));
}

std::string search_form(const fs::path& page) {
  return fmt::format(fmt::runtime(read_asset("search_form.html")),
                     fmt::arg("action", url_between(page, kSearchPage)));
}

std::string framed(const std::vector<Chapter>& chapters, const fs::path& place, Page page,
                   const std::vector<Heading>& headings = {}) {
  page.home = url_between(place, kCoverPage);
  page.top_links = link(place, kCoverPage, "Lessons") +
                   (has_glossary(chapters) ? link(place, page_of(kGlossary), "Glossary") : "") +
                   link(place, kExplorerPage, "Explorer") +
                   (place == kSearchPage ? "" : search_form(place));
  page.body = element("div", "book", contents_html(chapters, place, headings) + page.body);
  page.assets.insert(page.assets.begin(), {"book.css", "book.js"});
  return page_html(page);
}

}  // namespace

fs::path page_of(const fs::path& file) {
  if (file.filename() == "README.md" && file.has_parent_path()) {
    return file.parent_path() / "index.html";
  }
  return file.string() + ".html";
}

std::string title_of(const fs::path& file, const Article& article) {
  return article.headings.empty() ? file.filename().string() : article.headings[0].text;
}

std::string url_between(const fs::path& from, const fs::path& to) {
  return url_of_path(("/" / to).lexically_relative(("/" / from).parent_path()).string());
}

std::string article_page(const std::vector<Chapter>& chapters, const fs::path& file,
                         const Article& article, const Glossary& glossary) {
  const fs::path page = page_of(file);
  const std::string title = title_of(file, article);
  if (file == kGlossary) {
    std::string html = article.html;
    html.insert(std::min(html.find("<h2>"), html.size()),
                nav("Terms by letter", "letters", glossary.letters_html()));
    return framed(chapters, page,
                  {.title = title, .body = element("main", "prose glossary", html)});
  }
  return framed(chapters, page,
                {.title = title,
                 .body = element("main", "prose", article.html + neighbours_html(chapters, page)) +
                         glossary.definitions_for(article.html),
                 .assets = {"book_terms.js", "book_found.js"}},
                article.headings);
}

std::string source_page(const std::vector<Chapter>& chapters, const fs::path& file,
                        std::string_view code) {
  const std::string name = file.filename();
  std::string lines;
  int number = 0;
  for (const CodeLine& line : highlight(code, name.substr(name.rfind('.') + 1))) {
    lines += fmt::format("<span id=\"L{}\">{}\n</span>", ++number, code_line_html(line));
  }
  return framed(chapters, page_of(file),
                {.title = name,
                 .body = element("main", "source-file",
                                 element("h1", "", escape_html(name)) +
                                     element("p", "faint", escape_html(file.string())) +
                                     element("pre", "", element("code", "", lines)))});
}

std::string cover_page(const std::vector<Chapter>& chapters) {
  std::string start;
  std::string cards;
  for (const Chapter& chapter : chapters) {
    if (is_guide(chapter)) continue;
    const fs::path page = page_of(chapter.text);
    if (start.empty()) start = link(kCoverPage, page, "Start with " + kind_of(chapter), "start");
    cards += link(kCoverPage, page,
                  label_of(chapter) + element("small", "", prose_html(chapter.summary)),
                  chapter.is_lab ? "card lab" : "card");
  }
  return framed(
      chapters, kCoverPage,
      {.title = "Lessons",
       .body = element("main", "cover",
                       read_asset("cover.html") + start + nav("Lessons", "lessons", cards))});
}

std::string explorer_page(const std::vector<Chapter>& chapters, const Glossary& glossary) {
  // Each link names a term, which an instructor's glossary may lack.
  const LinkResolver to_term = [&](const std::string& term) -> std::optional<std::string> {
    if (!has_glossary(chapters) || !glossary.has(term)) return std::nullopt;
    return url_between(kExplorerPage, page_of(kGlossary)) + "#" + term;
  };
  const std::string opening = markdown_html(read_asset("explorer.md"), to_term).html;
  return framed(chapters, kExplorerPage,
                {.title = "Tile explorer",
                 .body = element("main", "explorer", opening + read_asset("explorer.html")) +
                         glossary.definitions_for(opening),
                 .assets = {"book_terms.js", "explorer.css", "explorer.js"}});
}

std::string search_page(const std::vector<Chapter>& chapters, const SearchIndex& index) {
  return framed(chapters, kSearchPage,
                {.title = "Search",
                 .body = element("main", "search",
                                 element("h1", "", "Search") + search_form(kSearchPage) +
                                     read_asset("search.html")) +
                         json_script("search-index", index.json()),
                 .assets = {"search_rank.js", "search.js"}});
}

}  // namespace warpschool::report
