#pragma once

#include <string>
#include <vector>

#include "report/book.h"
#include "report/book_glossary.h"
#include "report/book_search.h"
#include "report/markdown.h"

namespace warpschool::report {

inline constexpr const char* kCoverPage = "index.html";
inline constexpr const char* kExplorerPage = "explorer.html";
inline constexpr const char* kSearchPage = "search.html";

// Where a text file of the course is in the book.
fs::path page_of(const fs::path& file);

std::string title_of(const fs::path& file, const Article& article);

// The URL by which one file of the book reaches another.
std::string url_between(const fs::path& from, const fs::path& to);

// These put the book's navigation around their content.
std::string article_page(const std::vector<Chapter>& chapters, const fs::path& file,
                         const Article& article, const Glossary& glossary);
std::string source_page(const std::vector<Chapter>& chapters, const fs::path& file,
                        std::string_view code);
std::string cover_page(const std::vector<Chapter>& chapters);
std::string explorer_page(const std::vector<Chapter>& chapters, const Glossary& glossary);
std::string search_page(const std::vector<Chapter>& chapters, const SearchIndex& index);

}  // namespace warpschool::report
