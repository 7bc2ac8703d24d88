#include "report/book_search.h"

#include <nlohmann/json.hpp>

#include "report/book_pages.h"

namespace warpschool::report {

void SearchIndex::add_chapter(const Chapter& chapter, const Article& article) {
  add(chapter.text == kGlossary ? "term" : "chapter", chapter.text, article);
}

void SearchIndex::add_headings(const fs::path& file, const Article& article) {
  Article bare{.headings = article.headings};
  for (Heading& heading : bare.headings) heading.body.clear();
  add("other", file, bare);
}

void SearchIndex::add_source(const fs::path& file) { add("other", file, {.opening = file}); }

void SearchIndex::add(const std::string& kind, const fs::path& file, const Article& article) {
  const std::string url = url_between(kSearchPage, page_of(file));
  const std::string title = title_of(file, article);
  entries_.push_back({kind, url, title, "", article.opening});
  for (const Heading& heading : article.headings) {
    if (&heading == &article.headings.front()) {
      entries_.back().text += (article.opening.empty() ? "" : " ") + heading.body;
    } else {
      entries_.push_back({kind, url + "#" + heading.anchor, title, heading.text, heading.body});
    }
  }
}

std::string SearchIndex::json() const {
  nlohmann::json list = nlohmann::json::array();
  for (const Entry& entry : entries_) {
    list.push_back({{"kind", entry.kind},
                    {"url", entry.url},
                    {"page", entry.page},
                    {"heading", entry.heading},
                    {"text", entry.text}});
  }
  return list.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace warpschool::report
