#include "report/book.h"

#include <algorithm>
#include <charconv>
#include <deque>
#include <set>

#include "report/book_glossary.h"
#include "report/book_pages.h"
#include "report/book_search.h"
#include "report/markdown_tree.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

bool is_copied_as_it_is(const fs::path& file) {
  static const std::set<std::string> kExtensions = {".png",  ".jpg", ".jpeg", ".gif",
                                                    ".webp", ".svg", ".pdf",  ".ipynb"};
  return kExtensions.contains(support::lowercase(file.extension().string()));
}

std::string path_of_url(std::string_view url) {
  std::string path;
  while (!url.empty()) {
    unsigned char byte = 0;
    const bool escaped = url.size() > 2 && url[0] == '%' &&
                         std::from_chars(&url[1], &url[1] + 2, byte, 16).ptr == &url[1] + 2;
    path += escaped ? static_cast<char>(byte) : url[0];
    url.remove_prefix(escaped ? 3 : 1);
  }
  return path;
}

class Binder {
 public:
  Binder(const fs::path& root, const std::vector<Chapter>& chapters)
      : root_(fs::canonical(root)),
        chapters_(chapters),
        glossary_(support::read_file_if_present(root_ / kGlossary).value_or("")) {}

  Book bind() {
    for (const Chapter& chapter : chapters_) include(chapter.text);
    while (!waiting_.empty()) {
      const fs::path file = waiting_.front();
      waiting_.pop_front();
      book_.files[place_of(file)] = render(file);
    }
    book_.files[kCoverPage] = cover_page(chapters_);
    book_.files[kExplorerPage] = explorer_page(chapters_, glossary_);
    book_.files[kSearchPage] = search_page(chapters_, index_);
    return book_;
  }

 private:
  static fs::path place_of(const fs::path& file) {
    return is_copied_as_it_is(file) ? file : page_of(file);
  }

  void include(const fs::path& file) {
    if (included_.insert(file).second) waiting_.push_back(file);
  }

  std::string render(const fs::path& file) {
    std::string bytes = support::read_file(root_ / file);
    if (is_copied_as_it_is(file)) return bytes;
    if (file.extension() != ".md") {
      index_.add_source(file);
      return source_page(chapters_, file, support::decode_text(bytes));
    }
    const Article article =
        markdown_html(bytes, [&](const std::string& url) { return resolve(file, url); });
    const auto chapter = std::ranges::find(chapters_, file, &Chapter::text);
    if (chapter == chapters_.end()) {
      index_.add_headings(file, article);
    } else {
      index_.add_chapter(*chapter, article);
    }
    return article_page(chapters_, file, article, glossary_);
  }

  // From the root. A book may be put on the web, so no link draws private files into it.
  std::optional<fs::path> target_of(const fs::path& from, const std::string& path) const {
    std::error_code error;
    fs::path file = path.starts_with('/') ? root_ / fs::path(path).relative_path()
                                          : root_ / from.parent_path() / path;
    if (fs::is_directory(file, error)) file /= "README.md";
    if (!fs::is_regular_file(file, error)) return std::nullopt;
    file = fs::canonical(file).lexically_relative(root_);
    const bool is_hidden =
        std::ranges::any_of(file, [](const fs::path& part) { return part.native()[0] == '.'; });
    if (is_hidden || *file.begin() == "solutions") return std::nullopt;
    return file;
  }

  std::optional<std::string> resolve(const fs::path& from, const std::string& url) {
    if (url.starts_with('#') || is_external(url)) return url;
    const size_t hash = std::min(url.find('#'), url.size());
    const std::optional<fs::path> target = target_of(from, path_of_url(url.substr(0, hash)));
    const bool lacks_term = target == kGlossary && hash < url.size() &&
                            !glossary_.has(path_of_url(url.substr(hash + 1)));
    if (!target || lacks_term) {
      book_.dead_links.push_back(from.string() + ": " + url);
      return std::nullopt;
    }
    include(*target);
    return url_between(page_of(from), place_of(*target)) + url.substr(hash);
  }

  fs::path root_;
  const std::vector<Chapter>& chapters_;
  Glossary glossary_;
  std::set<fs::path> included_;
  std::deque<fs::path> waiting_;
  SearchIndex index_;
  Book book_;
};

}  // namespace

Book make_book(const fs::path& root, const std::vector<Chapter>& chapters) {
  return Binder(root, chapters).bind();
}

}  // namespace warpschool::report
