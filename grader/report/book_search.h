#pragma once

#include <string>
#include <vector>

#include "report/book.h"
#include "report/markdown.h"

namespace warpschool::report {

// What the search page can find. The page holds it, because one on file:// may not fetch anything.
class SearchIndex {
 public:
  void add_chapter(const Chapter& chapter, const Article& article);
  void add_headings(const fs::path& file, const Article& article);
  void add_source(const fs::path& file);

  // For search_rank.js.
  std::string json() const;

 private:
  struct Entry {
    std::string kind;  // "chapter", "term" or "other".
    std::string url;
    std::string page;     // Its title.
    std::string heading;  // Empty at the top of a page.
    std::string text;
  };

  void add(const std::string& kind, const fs::path& file, const Article& article);

  std::vector<Entry> entries_;
};

}  // namespace warpschool::report
