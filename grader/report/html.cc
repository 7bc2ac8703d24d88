#include "report/html.h"

#include <fmt/format.h>

#include <cctype>

#include "support/encoding.h"
#include "support/files.h"
#include "support/text.h"

namespace warpschool::report {

std::string escape_html(std::string_view text) {
  std::string html;
  for (const char symbol : support::printable(text)) {
    switch (symbol) {
      case '&':
        html += "&amp;";
        break;
      case '<':
        html += "&lt;";
        break;
      case '>':
        html += "&gt;";
        break;
      case '"':
        html += "&quot;";
        break;
      case '\'':
        html += "&#39;";
        break;
      default:
        html += symbol;
    }
  }
  return html;
}

std::string prose_html(std::string_view text) {
  const std::vector<std::string> parts = support::split(escape_html(text), '`');
  std::string html;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i % 2 == 0) {
      html += parts[i];
    } else {
      html += i + 1 < parts.size() ? element("code", "", parts[i]) : "`" + parts[i];
    }
  }
  return html;
}

std::string url_of_path(std::string_view path) {
  std::string url;
  for (const char symbol : path) {
    const auto byte = static_cast<unsigned char>(symbol);
    const bool plain =
        std::isalnum(byte) != 0 || std::string_view("/-._~").find(symbol) != std::string::npos;
    url += plain ? std::string(1, symbol) : fmt::format("%{:02X}", byte);
  }
  return url;
}

std::string element(std::string_view tag, std::string_view classes, std::string_view html) {
  if (classes.empty()) return fmt::format("<{0}>{1}</{0}>", tag, html);
  return fmt::format(R"(<{0} class="{1}">{2}</{0}>)", tag, classes, html);
}

std::string table_html(const std::vector<std::string>& headings,
                       const std::vector<std::vector<std::string>>& rows) {
  const auto alignment = [&](size_t column) {
    return headings.at(column).starts_with('>') ? "right" : "";
  };
  std::string head;
  for (size_t i = 0; i < headings.size(); ++i) {
    head += element("th", alignment(i), headings[i].substr(headings[i].starts_with('>') ? 1 : 0));
  }
  std::string body;
  for (const std::vector<std::string>& row : rows) {
    std::string cells;
    for (size_t i = 0; i < row.size(); ++i) cells += element("td", alignment(i), row[i]);
    body += element("tr", "", cells) + "\n";
  }
  return element(
      "div", "scroll",
      element("table", "",
              element("thead", "", element("tr", "", head)) + element("tbody", "", body)));
}

std::string json_script(std::string_view id, std::string_view json) {
  // Only a string can hold "<", and there "</script>" would end the data early.
  return fmt::format(R"(<script type="application/json" id="{}">{}</script>)", id,
                     support::replace_all(json, "<", "\\u003c"));
}

std::string read_asset(const std::string& name) {
  return support::read_file(support::installed_path("share/warpschool/assets") / name);
}

std::string chip_html(std::string_view tone, std::string_view text) {
  return element("span", fmt::format("chip {}", tone), escape_html(text));
}

std::string page_html(const Page& page) {
  std::string styles = read_asset("page.css");
  std::string scripts;
  for (const std::string& name : page.assets) {
    (name.ends_with(".css") ? styles : scripts) += read_asset(name);
  }
  // Where the skip link leads.
  const std::string body = support::replace_all(page.body, "<main", R"(<main id="main-text")");
  return fmt::format(
      fmt::runtime(read_asset("page.html")), fmt::arg("title", escape_html(page.title)),
      fmt::arg("styles", styles), fmt::arg("page_script", read_asset("page.js")),
      fmt::arg("home", page.home.empty() ? "" : fmt::format(R"( href="{}")", page.home)),
      fmt::arg("top_links", page.top_links), fmt::arg("body", body), fmt::arg("scripts", scripts));
}

}  // namespace warpschool::report
