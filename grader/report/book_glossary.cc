#include "report/book_glossary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <nlohmann/json.hpp>

#include "report/book_pages.h"
#include "report/html.h"

namespace warpschool::report {

Glossary::Glossary(std::string_view markdown)
    : headings_(markdown_html(markdown, [](const std::string& url) { return url; }).headings) {}

bool Glossary::has(std::string_view anchor) const {
  return std::ranges::find(headings_, anchor, &Heading::anchor) != headings_.end();
}

std::string Glossary::letters_html() const {
  std::map<char, std::string> first_terms;
  for (const Heading& term : headings_) {
    const auto initial = static_cast<unsigned char>(term.text[0]);
    if (term.level == 2 && std::isalpha(initial) != 0)
      first_terms.emplace(static_cast<char>(std::toupper(initial)), term.anchor);
  }
  std::string html;
  for (const auto& [letter, anchor] : first_terms)
    html += fmt::format(R"(<a href="#{}">{}</a>)", anchor, letter);
  return html;
}

std::string Glossary::definitions_for(std::string_view html) const {
  const std::string page = page_of(kGlossary).filename();
  nlohmann::json definitions = nlohmann::json::object();
  for (const Heading& term : headings_) {
    const std::string url_end = page + "#" + url_of_path(term.anchor);
    if (html.find(url_end + '"') != std::string_view::npos)
      definitions[url_end] = {{"term", term.text}, {"meaning", term.body}};
  }
  return json_script("term-definitions",
                     definitions.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace warpschool::report
