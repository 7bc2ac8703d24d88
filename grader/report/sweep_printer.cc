#include "report/sweep_printer.h"

#include <fmt/format.h>

#include <bit>

#include "report/text_table.h"

namespace warpschool::report {
namespace {

using results::Rate;
using results::Sweep;
using results::SweepRow;

std::string microseconds(double milliseconds) { return fmt::format("{:.1f}", milliseconds * 1000); }

std::string percent(double share) { return fmt::format("{:.0f}%", share * 100); }

std::string label_of(const SweepRow& row) {
  if (row.launch_bound) return "launch-bound";
  return row.fits_l2 ? "fits the L2" : "";
}

std::string rate_text(const Sweep& sweep, const std::optional<Rate>& rate) {
  if (!rate) return "-";
  return sweep.is_compute_bound() ? fmt::format("{:.2f}", rate->tflops)
                                  : fmt::format("{:.0f}", rate->gb_per_s);
}

std::string sizes_table(const Sweep& sweep) {
  const std::string unit = sweep.is_compute_bound() ? "TFLOP/s" : "GB/s";
  std::vector<std::string> headings{">elements", ">median us", ">p20", ">p80"};
  for (const std::string& kernel : sweep.kernels) headings.push_back(">" + kernel);
  headings.emplace_back("");
  TextTable table(headings);
  for (const SweepRow& row : sweep.rows) {
    std::vector<std::string> cells{
        row.elements == 0 ? row.size : fmt::format("2^{}", std::countr_zero(row.elements))};
    for (const auto time :
         {&results::Timing::median_ms, &results::Timing::p20_ms, &results::Timing::p80_ms}) {
      const std::optional<Rate>& own = row.rates.front();
      cells.push_back(own ? microseconds(own->timing.*time) : "-");
    }
    for (const std::optional<Rate>& rate : row.rates) cells.push_back(rate_text(sweep, rate));
    cells.push_back(label_of(row));
    table.add(cells);
  }
  return fmt::format(
      "Times of \"{}\", then each kernel's {}.\n20% of the runs were faster than p20, and 80% were "
      "faster than p80.\n\n{}",
      sweep.kernels.front(), unit, table.text());
}

std::string largest_table(const Sweep& sweep) {
  const SweepRow& row = sweep.rows.back();
  TextTable table({"kernel", ">median us", ">p20", ">p80", ">GB/s", ">of peak", ">TFLOP/s"});
  for (size_t i = 0; i < sweep.kernels.size(); ++i) {
    const std::optional<Rate>& rate = row.rates[i];
    if (!rate) continue;
    table.add({sweep.kernels[i], microseconds(rate->timing.median_ms),
               microseconds(rate->timing.p20_ms), microseconds(rate->timing.p80_ms),
               fmt::format("{:.0f}", rate->gb_per_s), percent(rate->share_of_peak),
               fmt::format("{:.2f}", rate->tflops)});
  }
  return fmt::format("At {}:\n\n{}", row.size, table.text());
}

std::string traffic_text(const results::Traffic& traffic) {
  TextTable table({"launches", fmt::format(">{}", traffic.launches), ""});
  table.add(
      {"bytes needed", fmt::format("{:.0f}", traffic.needed_bytes), "each input and output once"});
  table.add(
      {"bytes requested", std::to_string(traffic.requested_bytes), "by threads, in global memory"});
  table.add({"bytes in sectors", std::to_string(traffic.sector_bytes),
             "memory moves whole sectors of 32 bytes"});
  table.add({"FLOP", std::to_string(traffic.flops)});
  table.add({"intensity", fmt::format("{:.3f}", traffic.intensity()), "FLOP / bytes in sectors"});
  table.add({"efficiency", percent(traffic.efficiency()), "bytes needed / bytes in sectors"});
  return fmt::format("Counted by the simulator at {}:\n\n{}", traffic.size, table.text());
}

}  // namespace

std::string sweep_text(const Sweep& sweep) {
  std::string text =
      fmt::format("{}: {}\n\n{}", sweep.lesson, sweep.file, traffic_text(sweep.traffic));
  if (sweep.rows.empty()) return text;
  return text + fmt::format(
                    "\nMeasured on {} (peak {:.0f} GB/s), where an empty kernel takes {} us.\n"
                    "{}\n{}",
                    sweep.gpu, sweep.peak_gb_per_s, microseconds(sweep.empty_kernel_ms),
                    sizes_table(sweep), largest_table(sweep));
}

std::string sweep_csv(const Sweep& sweep) {
  if (sweep.rows.empty()) {
    const results::Traffic& traffic = sweep.traffic;
    return fmt::format(
        "size,launches,needed_bytes,requested_bytes,sector_bytes,flops,intensity,efficiency\n"
        "\"{}\",{},{:.0f},{},{},{},{:.6g},{:.6g}\n",
        traffic.size, traffic.launches, traffic.needed_bytes, traffic.requested_bytes,
        traffic.sector_bytes, traffic.flops, traffic.intensity(), traffic.efficiency());
  }
  std::string csv =
      "gpu,kernel,elements,size,bytes,flops,median_ms,p20_ms,p80_ms,gb_per_s,share_of_peak,tflops,"
      "launch_bound,fits_l2\n";
  for (const SweepRow& row : sweep.rows) {
    for (size_t i = 0; i < sweep.kernels.size(); ++i) {
      const std::optional<Rate>& rate = row.rates[i];
      if (!rate) continue;
      csv += fmt::format(
          "\"{}\",{},{},\"{}\",{:.0f},{:.0f},{:.6g},{:.6g},{:.6g},{:.6g},{:.4f},{:.6g},{},{}\n",
          sweep.gpu, sweep.kernels[i], row.elements, row.size, row.bytes, row.flops,
          rate->timing.median_ms, rate->timing.p20_ms, rate->timing.p80_ms, rate->gb_per_s,
          rate->share_of_peak, rate->tflops, row.launch_bound, row.fits_l2);
    }
  }
  return csv;
}

}  // namespace warpschool::report
