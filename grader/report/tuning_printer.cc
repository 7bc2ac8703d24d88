#include "report/tuning_printer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/text_table.h"

namespace warpschool::report {
namespace {

using results::Trial;
using results::Tuning;

// "8 x 4-wide". A ragged last block does a little less than the others.
std::string loads_text(const results::LoadShape& loads) {
  if (loads.bytes == 0) return "none";
  const double whole = std::round(loads.per_input);
  const bool is_whole = std::abs(loads.per_input - whole) <= 0.05 * whole;
  return fmt::format("{} x {}", fmt::format("{:.{}f}", loads.per_input, is_whole ? 0 : 1),
                     loads.elements == 1 ? "scalar" : fmt::format("{}-wide", loads.elements));
}

std::vector<std::string> setting_names(const Tuning& tuning) {
  std::vector<std::string> names;
  for (const Trial& trial : tuning.trials) {
    for (const results::Param& param : trial.config) {
      if (std::ranges::count(names, param.name) == 0) names.push_back(param.name);
    }
  }
  return names;
}

std::vector<std::string> cells_of(const Trial& trial, const std::vector<std::string>& names,
                                  bool hides_loads) {
  std::vector<std::string> cells;
  for (const std::string& name : names) {
    const std::optional<double> value = results::find_param(trial.config, name);
    cells.push_back(value ? results::format_number(*value) : "-");
  }
  if (results::has_error(trial.findings)) {
    cells.emplace_back("FAILS");
    return cells;
  }
  cells.insert(cells.end(),
               {hides_loads ? "?" : loads_text(trial.loads), std::to_string(trial.threads),
                std::to_string(trial.registers), fmt::format("{} B", trial.spill_bytes),
                fmt::format("{:.0f}%", trial.occupancy.share * 100), trial.occupancy.limit});
  if (const std::optional<results::Rate>& rate = trial.rate) {
    cells.insert(cells.end(), {fmt::format("{:.1f}", rate->timing.median_ms * 1000),
                               fmt::format("{:.0f}", rate->gb_per_s)});
  }
  return cells;
}

}  // namespace

std::string tuning_text(const Tuning& tuning, bool hides_loads) {
  const std::vector<std::string> names = setting_names(tuning);
  std::vector<std::string> headings = names;
  for (std::string& heading : headings) heading.insert(0, ">");
  headings.insert(headings.end(),
                  {"loads/input", ">threads", ">registers", ">spills", ">occupancy", "limited by"});
  if (tuning.best) headings.insert(headings.end(), {">us", ">GB/s", ""});
  TextTable table(headings);
  for (size_t i = 0; i < tuning.trials.size(); ++i) {
    std::vector<std::string> cells = cells_of(tuning.trials[i], names, hides_loads);
    if (tuning.best == i) cells.emplace_back("best");
    table.add(cells);
  }
  const char* const about_loads =
      hides_loads
          ? "Loads are shown when you have filled in the blanks. Try to predict them first."
          : "Loads are those that one thread executes in the compiled kernel, for each input.";
  std::string text =
      fmt::format("{}: {}\n\n{}\n{}\nRegisters and occupancy are for sm_{}.\n", tuning.lesson,
                  tuning.file, table.text(), about_loads, tuning.capability);
  if (!tuning.best) return text;
  const Trial& best = tuning.trials[*tuning.best];
  const double tflops = best.rate ? best.rate->tflops : 0;
  return text + fmt::format("Times are medians on {} at {}{}.\nBest: {}{}.\n", tuning.gpu,
                            tuning.size,
                            tuning.from_cache ? ", from the cache (--fresh measures again)" : "",
                            results::to_string(best.config),
                            tflops >= 1 ? fmt::format(", at {:.1f} TFLOP/s", tflops) : "");
}

}  // namespace warpschool::report
