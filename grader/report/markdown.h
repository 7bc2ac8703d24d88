#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/style.h"
#include "support/files.h"

// GitHub's Markdown, with tables. Raw HTML is shown as text, but for comments. A figure that has a
// text form (see markdown_tree.h) is shown once: drawn in HTML, and as text in a terminal.
namespace warpschool::report {

// From the course's root. Each heading of level 2 in it is a term.
inline constexpr const char* kGlossary = "docs/glossary.md";

// For a terminal. Only a line of code or a single word can be wider than kTerminalWidth. Paths are
// shown from the course's root, given the text's `folder` from there. A link to a term of the
// glossary is only its text, and the terms are listed at the end.
std::string markdown_text(std::string_view markdown, const Style& style,
                          const fs::path& folder = {});

struct Heading {
  int level = 1;
  std::string text;
  std::string anchor;  // As GitHub makes it.
  std::string body;    // The words that the page shows below it, as far as the next heading.
};

struct Article {
  std::string html;
  std::vector<Heading> headings;
  std::string opening;  // The words before the first heading.
};

// Gives the URL to put in place of a link's or an image's own, or nothing to leave only its text.
using LinkResolver = std::function<std::optional<std::string>(const std::string& url)>;

Article markdown_html(std::string_view markdown, const LinkResolver& resolve);

}  // namespace warpschool::report
