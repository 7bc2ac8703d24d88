// A wrong value, followed from its inputs to its store.
#include <algorithm>
#include <set>

#include "report/html.h"
#include "report/run_page_parts.h"
#include "results/arguments.h"

namespace warpschool::report {
namespace {

using results::argument;
using results::Finding;
using results::Phrase;
using Phrases = std::vector<Phrase>;

void add_lines(const Phrase& phrase, std::set<int>& lines) {
  if (phrase.id == "line" || phrase.id == "line.called" || phrase.id == "lines.number")
    lines.insert(static_cast<int>(argument<uint64_t>(phrase, "number")));
  for (const auto& [name, value] : phrase.arguments) {
    if (const auto* const nested = std::get_if<Phrase>(&value)) add_lines(*nested, lines);
    if (const auto* const list = std::get_if<Phrases>(&value)) {
      for (const Phrase& item : *list) add_lines(item, lines);
    }
  }
}

// Each line of the source is quoted once, at the first stage that names it.
std::string stage_html(const RunDetails& run, const Finding& finding, const char* title,
                       const Phrases& notes, std::set<int>& quoted) {
  std::string html;
  std::set<int> lines;
  for (const Phrase& note : notes) {
    html += note_html(finding, note);
    add_lines(note, lines);
  }
  const bool stores = std::ranges::count(notes, "outcome.writer", &Phrase::id) > 0;
  for (const int line : lines) {
    if (quoted.insert(line).second || stores)
      html +=
          quoted_line(run, finding, {line, finding.block, finding.thread, stores ? "store" : ""});
  }
  return element("li", "", element("span", "eyebrow", title) + element("div", "", html));
}

// The value that the explanation is about is marked, in the row of expected values and below it.
std::string table_of(const Finding& finding, const Phrase& exhibit, const Phrase* outcome) {
  std::string html;
  size_t marked = SIZE_MAX;
  bool has_marked = false;
  const Phrases& rows = argument<Phrases>(exhibit, "rows");
  for (size_t row = 0; row < rows.size(); ++row) {
    const auto& label = argument<Phrase>(rows[row], "label");
    const auto& cells = argument<Phrases>(rows[row], "cells");
    const bool is_expected = label.id == "exhibit.expected";
    if (label.id != "exhibit.actual") marked = SIZE_MAX;
    for (size_t i = 0; is_expected && outcome != nullptr && !has_marked && i < cells.size(); ++i) {
      const Phrase& actual = argument<Phrases>(rows.at(row + 1), "cells").at(i);
      if (cells[i].id == "cell" && actual != cells[i] &&
          argument(cells[i], "number") == argument(*outcome, "expected")) {
        marked = i;
        has_marked = true;
      }
    }
    std::string line = element("th", "", escape_html(note_text(finding, label)));
    for (size_t i = 0; i < cells.size(); ++i) {
      line += element("td",
                      marked != i   ? ""
                      : is_expected ? "good"
                                    : "bad",
                      escape_html(note_text(finding, cells[i])));
    }
    html += element("tr", "", line);
  }
  return element("div", "scroll exhibit", element("table", "", html));
}

}  // namespace

Figure value_figure(const RunDetails& run, const Finding& finding) {
  const auto start = std::ranges::find(finding.notes, "small_case", &Phrase::id);
  if (start == finding.notes.end()) return {};
  Figure figure{element("p", "lead", prose_html(note_text(finding, *start))),
                {start, finding.notes.end()}};
  Phrases left(start + 1, finding.notes.end());
  const auto take = [&](const std::vector<std::string_view>& beginnings) {
    const auto rest = std::ranges::stable_partition(left, [&](const Phrase& note) {
      return std::ranges::none_of(beginnings, [&](auto id) { return note.id.starts_with(id); });
    });
    Phrases taken(rest.begin(), rest.end());
    left.erase(rest.begin(), rest.end());
    return taken;
  };
  const Phrases exhibits = take({"exhibit"});
  const Phrases valued = take({"outcome.wrong", "outcome.unwritten"});
  Phrases result = take({"outcome.touched"});
  result.insert(result.end(), valued.begin(), valued.end());
  std::vector<std::pair<const char*, Phrases>> stages = {
      {"Launch", take({"outcome.launch"})},
      {"Inputs", take({"inputs."})},
      {"Arithmetic", take({"formula"})},
      {"Store", take({"outcome.writer", "outcome.twice"})},
      {"Result", result}};
  stages.emplace_back("Why", left);

  std::string steps;
  std::set<int> quoted;
  for (const auto& [title, notes] : stages) {
    if (!notes.empty()) steps += stage_html(run, finding, title, notes, quoted);
  }
  std::string table;
  if (!exhibits.empty())
    table = table_of(finding, exhibits[0], valued.empty() ? nullptr : valued.data());
  figure.html += element("div", "origin", element("ol", "trace", steps) + table);
  return figure;
}

}  // namespace warpschool::report
