#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/markdown.h"

namespace warpschool::report {

// The terms of the course's glossary.
class Glossary {
 public:
  explicit Glossary(std::string_view markdown);

  bool has(std::string_view anchor) const;

  // For the glossary's own page: a link to the first term under each letter.
  std::string letters_html() const;

  // Data for book_terms.js: the definitions of the terms to which `html` links.
  std::string definitions_for(std::string_view html) const;

 private:
  std::vector<Heading> headings_;
};

}  // namespace warpschool::report
