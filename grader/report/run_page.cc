#include "report/run_page.h"

#include <fmt/format.h>

#include "report/html.h"
#include "report/run_page_parts.h"
#include "report/sweep_printer.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace warpschool::report {
namespace {

using results::format_number;
using results::Scorecard;
using results::Status;

struct Section {
  std::string id;
  std::string name;  // In the top bar.
  std::string title;
  std::string html;
};

std::string tone_of(const Scorecard& card) {
  if (card.status == Status::kPassed) return "good";
  return card.status == Status::kFailed ? "bad" : "warn";
}

std::string header_html(const Scorecard& card) {
  std::string chips =
      chip_html("", fmt::format("evidence: {}", results::name_of(card.code.evidence))) +
      chip_html("", fmt::format("seed {}", card.seed));
  if (!card.student.empty()) chips += chip_html("", card.student);
  const std::string dial =
      card.score ? fmt::format(R"(<div class="dial" style="--share:{:.3f}"><b>{}</b>of {}</div>)",
                               card.max_score > 0 ? *card.score / card.max_score : 0,
                               format_number(*card.score), format_number(card.max_score))
                 : "";
  return element("header", "summary " + tone_of(card),
                 element("div", "",
                         element("p", "eyebrow", escape_html(card.lesson)) +
                             element("h1", "", escape_html(card.title)) +
                             element("p", "verdict", prose_html(verdict_text(card))) +
                             element("p", "chips", chips)) +
                     dial);
}

std::vector<std::string> timing_row(const std::string& name, const results::Timing& timing) {
  return {escape_html(name), fmt::format("{:.4g}", timing.median_ms),
          fmt::format("{:.4g}", timing.p20_ms), fmt::format("{:.4g}", timing.p80_ms)};
}

std::string speed_html(const results::Speed& speed) {
  std::string html =
      element("p", "", escape_html(fmt::format("Measured on {}, with {}.", speed.gpu, speed.size)));
  if (speed.student.samples > 0) {
    std::string chips = chip_html("", fmt::format("{:.0f} GB/s", speed.gb_per_s));
    if (speed.share_of_peak > 0) {
      chips += chip_html("", fmt::format("{:.0f}% of peak", 100 * speed.share_of_peak));
    }
    if (speed.score) {
      chips +=
          speed.inconclusive
              ? chip_html("warn", fmt::format("speed score {}/100, inconclusive", *speed.score))
              : chip_html("good", fmt::format("speed score {}/100", *speed.score));
    }
    html += element("p", "chips", chips) +
            table_html({"Kernel", ">Median (ms)", ">p20", ">p80"},
                       {timing_row("yours", speed.student),
                        timing_row(speed.reference_name, speed.reference)});
  }
  for (const results::Phrase& notice : speed.notices)
    html += callout_html("warn", "Note.", worded(notice));
  return html;
}

std::string sweep_html(const std::optional<results::Sweep>& sweep) {
  if (!sweep || sweep->rows.empty()) return "";
  return element("p", "faint",
                 prose_html(fmt::format("From the latest `bench`, of `{}` as it was then.",
                                        sweep->file))) +
         sweep_figure_html(*sweep);
}

}  // namespace

std::string callout_html(std::string_view tone, std::string_view label, std::string_view text) {
  return element("p", fmt::format("callout {}", tone),
                 element("b", "", label) + " " + prose_html(text));
}

std::string run_page_html(const RunDetails& run) {
  const Scorecard& card = run.card;
  const bool has_error = results::has_error(card.code.findings);
  std::vector<Section> sections = {
      {"findings", has_error ? "Cause" : "Warnings", has_error ? "What went wrong" : "Warnings",
       findings_html(run)},
      {"images", "Images", "Images", images_html(card.code.pictures)},
      {"source", "Code", run.is_solution ? "The solution" : "Your code", source_html(run)},
      {"speed", "Speed", "Speed",
       (card.code.speed ? speed_html(*card.code.speed) : "") + sweep_html(run.sweep)}};
  // Where the code is right, any points were lost on the questions.
  const bool marks_lead = !has_error && card.status != Status::kPassed && !card.practice;
  sections.insert(sections.begin() + (marks_lead ? 0 : 3),
                  Section{"marks", "Score", "Scorecard", marks_html(run)});
  Page page{
      .title = card.lesson + ": " + card.title,
      .assets = {"run.css", "findings.css", "workbench.css", "run_data.js", "block_picture.js",
                 "wiring.js", "memory_pane.js", "ptx_pane.js", "workbench.js", "figures.js"}};
  std::string body = header_html(card);
  for (const Section& section : sections) {
    if (section.html.empty()) continue;
    page.top_links += fmt::format(R"(<a href="#{}">{}</a>)", section.id, section.name);
    body += fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", section.id, section.title,
                        section.html);
  }
  body += element("footer", "faint",
                  "To reproduce: " + element("code", "", escape_html(card.reproduce)));
  page.body = element("main", "wide", body);
  return page_html(page);
}

}  // namespace warpschool::report
