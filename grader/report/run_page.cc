#include "report/run_page.h"

#include <fmt/format.h>

#include "report/html.h"
#include "report/sweep_printer.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace warpschool::report {
namespace {

using results::format_number;
using results::RowState;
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

std::string tone_of(RowState state) {
  if (state == RowState::kRight) return "good";
  return state == RowState::kWrong || state == RowState::kUnreadable ? "bad" : "warn";
}

std::string chip(std::string_view tone, std::string_view text) {
  return element("span", fmt::format("chip {}", tone), escape_html(text));
}

std::string callout(std::string_view tone, std::string_view label, std::string_view text) {
  return element("p", fmt::format("callout {}", tone),
                 element("b", "", label) + " " + prose_html(text));
}

std::string header_html(const Scorecard& card) {
  std::string chips = chip("", fmt::format("evidence: {}", results::name_of(card.code.evidence))) +
                      chip("", fmt::format("seed {}", card.seed));
  if (!card.student.empty()) chips += chip("", card.student);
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

std::string row_html(const results::RubricRow& row) {
  if (row.max_points == 0 && row.state == RowState::kUnanswered) return "";
  const std::string points = row.state == RowState::kUnmarked ? "?" : format_number(row.points);
  std::string html = element("b", "", escape_html(row.title)) +
                     element("span", "faint", escape_html(row_summary(row))) +
                     chip(tone_of(row.state), points + " / " + format_number(row.max_points));
  if (!row.is_code() && !row.answer.empty()) {
    html += element("p", "", "You answered: " + escape_html(row.answer));
  }
  for (const std::string& feedback : row.feedback) html += element("p", "", prose_html(feedback));
  return element("li", "", html);
}

std::string cases_html(const results::CodeReport& code) {
  std::string chips;
  for (const results::CaseResult& test : code.cases) {
    const std::string params = results::to_string(test.params);
    chips += !test.ran     ? chip("", params + ": not run")
             : test.passed ? chip("good", "✓ " + params)
                           : chip("bad", "✗ " + params);
  }
  if (chips.empty()) return "";
  return element("div", "card", element("h3", "", "Cases") + element("p", "chips", chips));
}

std::string budgets_html(const std::vector<results::BudgetResult>& budgets) {
  if (budgets.empty()) return "";
  std::vector<std::vector<std::string>> rows;
  rows.reserve(budgets.size());
  for (const results::BudgetResult& budget : budgets) {
    rows.push_back({prose_html(budget.name), escape_html(results::to_string(budget.params)),
                    format_number(budget.measured), escape_html(worded(budget.limit)),
                    budget.passed ? chip("good", "met") : chip("bad", "missed")});
  }
  return table_html({"Budget", "Case", ">Counted", "Limit", ""}, rows);
}

std::string marks_html(const Scorecard& card) {
  std::string html;
  for (const results::Veto& veto : card.vetoes)
    html += callout("bad", "Veto.", worded(veto.message));
  if (!card.answers_error.empty()) {
    html += callout("bad", "The answers cannot be read.", card.answers_error);
  }
  for (const std::string& notice : card.code.notices) html += callout("warn", "Note.", notice);
  std::string rows;
  for (const results::RubricRow& row : card.rows) rows += row_html(row);
  const std::string cards =
      (rows.empty() ? "" : element("ul", "card rubric", rows)) + cases_html(card.code);
  return html + (cards.empty() ? "" : element("div", "columns", cards)) +
         budgets_html(card.code.budgets);
}

std::vector<std::string> timing_row(const std::string& name, const results::Timing& timing) {
  return {escape_html(name), fmt::format("{:.4g}", timing.median_ms),
          fmt::format("{:.4g}", timing.p20_ms), fmt::format("{:.4g}", timing.p80_ms)};
}

std::string speed_html(const results::Speed& speed) {
  std::string html =
      element("p", "", escape_html(fmt::format("Measured on {}, with {}.", speed.gpu, speed.size)));
  if (speed.student.samples > 0) {
    std::string chips = chip("", fmt::format("{:.0f} GB/s", speed.gb_per_s));
    if (speed.share_of_peak > 0) {
      chips += chip("", fmt::format("{:.0f}% of peak", 100 * speed.share_of_peak));
    }
    if (speed.score) {
      chips += speed.inconclusive
                   ? chip("warn", fmt::format("speed score {}/100, inconclusive", *speed.score))
                   : chip("good", fmt::format("speed score {}/100", *speed.score));
    }
    html += element("p", "chips", chips) +
            table_html({"Kernel", ">Median (ms)", ">p20", ">p80"},
                       {timing_row("yours", speed.student),
                        timing_row(speed.reference_name, speed.reference)});
  }
  for (const results::Phrase& notice : speed.notices)
    html += callout("warn", "Note.", worded(notice));
  return html;
}

std::string sweep_html(const std::optional<results::Sweep>& sweep) {
  if (!sweep || sweep->rows.empty()) return "";
  return element("p", "faint",
                 prose_html(fmt::format("From the latest `bench`, of `{}` as it was then.",
                                        sweep->file))) +
         element("div", "scroll chart", sweep_svg(*sweep));
}

}  // namespace

std::string run_page_html(const RunDetails& run) {
  const Scorecard& card = run.card;
  const std::vector<Section> sections = {
      {"marks", "Marks", "Scorecard", marks_html(card)},
      {"images", "Images", "Images", images_html(card.code.pictures)},
      {"source", "Source", "Your code", annotated_source_html(card)},
      {"threads", "Threads", "Which thread touched which element", warp_pictures_html(card)},
      {"ptx", "PTX", "Source beside PTX", listing_html(run.kernels)},
      {"speed", "Speed", "Speed",
       (card.code.speed ? speed_html(*card.code.speed) : "") + sweep_html(run.sweep)}};
  Page page{.title = card.lesson + ": " + card.title, .assets = {"run.css", "warps.js"}};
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
