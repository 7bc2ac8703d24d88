// A race, drawn: the two threads, the element that both use, and what is missing between them.
#include <algorithm>

#include "report/html.h"
#include "report/run_page_parts.h"
#include "results/arguments.h"

namespace warpschool::report {
namespace {

using results::argument;
using results::Finding;
using results::Phrase;

int line_of(const Phrase& side) { return static_cast<int>(argument<uint64_t>(side, "line")); }

// The advice tells which kind of race it is.
std::string missing_text(const Finding& finding, bool is_triton) {
  const std::string& advice = finding.nudge.id;
  if (advice == "race.no_barrier") {
    return std::string("No barrier between them: ") +
           (is_triton ? "`tl.debug_barrier()`" : "`__syncthreads()`") + " is missing";
  }
  if (advice == "race.volatile") return "No barrier between them: `__syncwarp()` is missing";
  if (advice == "race.no_fence") return "No fence between them: `__threadfence()` is missing";
  if (advice == "race.proxy_fence") return "No proxy fence between them";
  if (advice == "race.lost_update") return "The update is not atomic, and either may come first";
  if (advice != "race.across_blocks" && advice != "race.blocks_collide")
    return "Nothing makes one wait for the other";
  return is_triton ? "Programs run in any order, and no barrier joins them"
                   : "Blocks run in any order, and `__syncthreads()` does not join them";
}

std::string side_html(const RunDetails& run, const Finding& finding, const Phrase& side) {
  const auto& access = argument<Phrase>(side, "access");
  const auto& block = argument<Phrase>(side, "block");
  const auto& thread = argument<Phrase>(side, "thread");
  const bool reads =
      access.id == "access.load" || access.id == "access.copy_from" || access.id == "access.wgmma";
  const Spot spot{line_of(side), results::value_of_index(block), results::value_of_index(thread),
                  reads ? "load" : "store"};
  const char* const noun = run.card.language == results::Language::kTriton ? "program " : "block ";
  const std::string who = element("span", "", noun + note_text(finding, block) + ",") + " " +
                          element("span", "", "thread " + note_text(finding, thread));
  const auto& file = argument<std::string>(side, "file");
  const std::string place =
      file.empty() || file == run.card.file
          ? quoted_line(run, finding, spot)
          : element("p", "faint", escape_html(file + ":" + std::to_string(spot.line)));
  return element("div", "side", element("b", "", who) + place) +
         element("div", reads ? "arrow reads" : "arrow", escape_html(note_text(finding, access)));
}

}  // namespace

Figure race_figure(const RunDetails& run, const Finding& finding) {
  std::vector<Phrase> sides = results::race_sides(finding);
  const auto first = std::ranges::find(finding.notes, "race.first", &Phrase::id);
  if (sides.size() != 2 || first == finding.notes.end()) return {};
  // Either may come first, so they stand as in the source.
  std::ranges::stable_sort(sides, {}, line_of);
  const bool is_triton = run.card.language == results::Language::kTriton;
  std::string html =
      element("div", "race",
              side_html(run, finding, sides[0]) +
                  element("div", "element",
                          escape_html(note_text(finding, argument<Phrase>(*first, "element")))) +
                  element("p", "missing", prose_html(missing_text(finding, is_triton))) +
                  side_html(run, finding, sides[1]));
  if (!is_triton && finding.count > 1) {
    html += element("p", "caption",
                    "This is the first such pair. In all, " + std::to_string(finding.count) +
                        " threads race like this.");
  }
  sides.push_back(*first);
  return {html, sides};
}

}  // namespace warpschool::report
