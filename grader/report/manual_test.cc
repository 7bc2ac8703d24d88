#include "report/markdown.h"
#include "support/files.h"
#include "testing/catch.h"
#include "testing/edition.h"
#include "testing/paths.h"

namespace warpschool::report {
namespace {

struct ManualPage {
  std::vector<std::string> links;
  std::vector<Heading> headings;
};

ManualPage read_manual_page(const fs::path& file) {
  ManualPage page;
  page.headings = markdown_html(support::read_file(file), [&](const std::string& url) {
                    if (url.find("://") == std::string::npos) page.links.push_back(url);
                    return url;
                  }).headings;
  return page;
}

TEST_CASE("each link in the README and the manual finds its file and its heading") {
  testing::skip_if_withheld("solutions/public.toml");
  std::vector<fs::path> pages = {testing::source_dir() / "README.md"};
  for (const fs::directory_entry& file : fs::directory_iterator(testing::source_dir() / "docs")) {
    if (file.path().extension() == ".md") pages.push_back(file.path());
  }
  REQUIRE(pages.size() > 1);

  for (const fs::path& page : pages) {
    for (const std::string& link : read_manual_page(page).links) {
      INFO(page << " links to " << link);
      const size_t hash = link.find('#');
      const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
      REQUIRE(fs::exists(target));
      if (hash == std::string::npos) continue;
      const std::vector<Heading> headings = read_manual_page(target).headings;
      CHECK(std::ranges::count(headings, link.substr(hash + 1), &Heading::anchor) == 1);
    }
  }
}

}  // namespace
}  // namespace warpschool::report
