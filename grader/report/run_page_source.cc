#include <fmt/format.h>

#include "report/highlight.h"
#include "report/html.h"
#include "report/run_page_parts.h"

namespace warpschool::report {
namespace {

using results::Finding;
using results::Scorecard;

std::string line_html(const Scorecard& card, int number, const CodeLine& code) {
  std::string tone;
  std::string flags;
  for (size_t i = 0; i < card.code.findings.size(); ++i) {
    const Finding& finding = card.code.findings[i];
    if (finding.file != card.file || (finding.line != number && finding.other_line != number))
      continue;
    if (tone != " bad") tone = finding.is_error() ? " bad" : " warn";
    flags += fmt::format(R"(<a class="chip {}" href="#finding-{}">{} ↑</a>)",
                         finding.is_error() ? "bad" : "warn", i + 1, name_of(finding.kind));
  }
  return fmt::format(R"(<div class="line{0}" id="L{1}"><i>{1}</i><code>{2}</code>{3}</div>)"
                     "\n",
                     tone, number, code_line_html(code), flags);
}

}  // namespace

std::string source_html(const RunDetails& run) {
  const Scorecard& card = run.card;
  std::string html = element("div", "file", element("code", "", escape_html(card.file)));
  int number = 0;
  for (const CodeLine& line : highlight(card.source, results::name_of(card.language)))
    html += line_html(card, ++number, line);
  html = element("div", "workbench", element("div", "card source", html)) + drawing_data_html(run);
  if (card.code.output.empty()) return html;
  const std::string params = results::to_string(card.code.shown_case);
  return html +
         element("h3", "",
                 escape_html(params.empty() ? "It printed" : "It printed, with " + params)) +
         element("pre", "output", escape_html(card.code.output));
}

}  // namespace warpschool::report
