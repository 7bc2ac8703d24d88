#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.h"

namespace warpschool::report {

struct Chapter {
  fs::path text;       // A Markdown file, from the course's root.
  std::string number;  // "01"; empty for a guide, which stands apart from the lessons.
  std::string title;
  std::string summary;
  bool is_lab = false;
};

struct Book {
  std::map<fs::path, std::string> files;  // Their bytes. It starts at index.html.
  std::vector<std::string> dead_links;    // "FILE: URL". Only their text is in the book.
};

// The chapters, and every file under `root` that their links lead to, but for hidden ones and
// solutions. Search reads the chapters, but only the names and headings of the other files, since a
// tuned kernel or a page for authors may hold what a blank asks for.
Book make_book(const fs::path& root, const std::vector<Chapter>& chapters);

}  // namespace warpschool::report
