#pragma once

#include <string>
#include <string_view>
#include <vector>

// What every HTML page is made of. The styles that all share are in assets/page.css.
namespace warpschool::report {

// Any bytes as text, safe between tags and in a quoted attribute.
std::string escape_html(std::string_view text);

// As escape_html, but what stands between `backticks` is set as code.
std::string prose_html(std::string_view text);

// A file's path as a URL.
std::string url_of_path(std::string_view path);

// <tag class="classes">html</tag>
std::string element(std::string_view tag, std::string_view classes, std::string_view html);

// A short label in the colour of its tone: "good", "bad", "warn" or none.
std::string chip_html(std::string_view tone, std::string_view text);

// Scrolls sideways where the page is narrow. Headings and cells are HTML, and a heading that starts
// with '>' has its column aligned to the right.
std::string table_html(const std::vector<std::string>& headings,
                       const std::vector<std::vector<std::string>>& rows);

// Data for a script, which finds it by `id`.
std::string json_script(std::string_view id, std::string_view json);

// The text of a file of grader/report/assets.
std::string read_asset(const std::string& name);

struct Page {
  std::string title;                // Text.
  std::string home;                 // Where the name in the top bar leads, if anywhere.
  std::string top_links;            // HTML for the top bar.
  std::string body;                 // HTML.
  std::vector<std::string> assets;  // Its own .css and .js files, in order.
};

// One file that needs no other, in light and dark.
std::string page_html(const Page& page);

}  // namespace warpschool::report
