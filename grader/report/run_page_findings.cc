#include <fmt/format.h>

#include <algorithm>

#include "report/html.h"
#include "report/run_page_parts.h"
#include "report/wording.h"
#include "results/arguments.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using results::Finding;
using results::FindingKind;
using results::Phrase;

Figure figure_of(const RunDetails& run, const Finding& finding) {
  if (finding.kind == FindingKind::kRace) return race_figure(run, finding);
  if (finding.kind == FindingKind::kWrongResult) return value_figure(run, finding);
  return request_figure(run, finding);
}

// Of a wrong value, the cause comes before what is wrong.
std::string title_html(const Finding& finding) {
  const auto part = [&](const char* name) {
    return prose_html(note_text(finding, results::argument<Phrase>(finding.message, name)));
  };
  const std::string chip = chip_html(finding.is_error() ? "bad" : "warn", name_of(finding.kind));
  if (finding.message.id != "result.explained")
    return chip + element("b", "", prose_html(worded(finding).message));
  return chip + element("b", "", part("cause")) + element("span", "faint", part("message"));
}

std::string place_html(const RunDetails& run, const Finding& finding) {
  std::string html = quoted_line(run, finding, {finding.line, finding.block, finding.thread});
  if (finding.other_line != finding.line) html += quoted_line(run, finding, {finding.other_line});
  if (!html.empty() || finding.file.empty() || finding.file == run.card.file) return html;
  return element(
      "p", "faint",
      escape_html(finding.file) + (finding.line > 0 ? fmt::format(":{}", finding.line) : ""));
}

// A note that is laid out with spaces keeps its columns.
std::string notes_html(const Finding& finding, const std::vector<Phrase>& drawn) {
  std::string html;
  for (const Phrase& note : finding.notes) {
    const std::string text = note_text(finding, note);
    if (text.empty() || std::ranges::count(drawn, note) > 0) continue;
    html += text.find("  ") == std::string::npos ? note_html(finding, note)
                                                 : element("pre", "", escape_html(text));
  }
  const auto small = std::ranges::find(drawn, "small_case", &Phrase::id);
  if (!html.empty() && small != drawn.end() && results::argument<bool>(*small, "is_smaller"))
    html = element("b", "", "In the lesson's own cases:") + html;
  return html.empty() ? "" : element("div", "notes", html);
}

std::string body_html(const RunDetails& run, const Finding& finding) {
  const Figure figure = figure_of(run, finding);
  const bool quotes_its_lines = !figure.html.empty() && (finding.kind == FindingKind::kRace ||
                                                         finding.kind == FindingKind::kWrongResult);
  const std::string nudge = worded(finding).nudge;
  return (quotes_its_lines ? "" : place_html(run, finding)) + figure.html +
         (nudge.empty() ? "" : element("p", "callout nudge", prose_html(nudge))) +
         notes_html(finding, figure.drawn);
}

}  // namespace

std::string note_text(const Finding& finding, const Phrase& note) {
  return std::string(support::trim(worded(Finding{.message = note, .file = finding.file}).message));
}

std::string note_html(const Finding& finding, const Phrase& note) {
  return element("p", "",
                 support::replace_all(prose_html(note_text(finding, note)), "\n", " <br>"));
}

// A check gives causes before their effects. A blank or an edit is open together with the first
// thing that went wrong because of it.
std::string findings_html(const RunDetails& run) {
  std::string html;
  bool is_open = true;
  size_t number = 0;
  for (const Finding& finding : run.card.code.findings) {
    html += fmt::format(R"(<details class="card finding {}" id="finding-{}"{}>{}{}</details>)"
                        "\n",
                        finding.is_error() ? "bad" : "warn", ++number, is_open ? " open" : "",
                        element("summary", "", title_html(finding)), body_html(run, finding));
    is_open &=
        finding.kind == FindingKind::kBlank || finding.kind == FindingKind::kEditOutsideBlank;
  }
  return html;
}

}  // namespace warpschool::report
