#include "report/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>

#include "results/accumulate.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using results::Counter;
using results::Counters;
using results::Launch;
using results::LineProfile;
using enum Counter;

constexpr size_t kOpcodesShown = 8;
constexpr std::array<int, 5> kWidths = {1, 2, 4, 8, 16};

uint64_t global_requests(const Counters& c) {
  return c[kGlobalLoadRequests] + c[kGlobalStoreRequests];
}
uint64_t shared_requests(const Counters& c) {
  return c[kSharedLoadRequests] + c[kSharedStoreRequests];
}

std::string count_text(uint64_t count) { return count == 0 ? "" : std::to_string(count); }

std::string sectors_per_request(uint64_t sectors, uint64_t requests) {
  if (requests == 0) return "";
  return fmt::format("{:.1f}", static_cast<double>(sectors) / static_cast<double>(requests));
}

struct Column {
  std::string_view upper;
  std::string_view lower;
  std::string (*cell)(const Counters&);
};

// A column that would be empty is left out.
constexpr auto kColumns = std::to_array<Column>({
    {"warp", "instrs", [](const Counters& c) { return count_text(c[kWarpInstructions]); }},
    {"global", "requests", [](const Counters& c) { return count_text(global_requests(c)); }},
    {"sectors", "each",
     [](const Counters& c) {
       return sectors_per_request(c[kGlobalLoadSectors] + c[kGlobalStoreSectors],
                                  global_requests(c));
     }},
    {"shared", "requests", [](const Counters& c) { return count_text(shared_requests(c)); }},
    {"bank", "conflicts",
     [](const Counters& c) {
       return count_text(c[kSharedLoadConflicts] + c[kSharedStoreConflicts]);
     }},
    {"local", "requests",
     [](const Counters& c) { return count_text(c[kLocalLoadRequests] + c[kLocalStoreRequests]); }},
    {"divergent", "branches", [](const Counters& c) { return count_text(c[kDivergentBranches]); }},
    {"", "atomics",
     [](const Counters& c) { return count_text(c[kGlobalAtomics] + c[kSharedAtomics]); }},
});

struct Kernel {
  Launch total;
  uint64_t launches = 1;
  bool one_shape = true;
};

std::vector<Kernel> by_kernel(const std::vector<Launch>& launches) {
  std::vector<Kernel> kernels;
  for (const Launch& launch : launches) {
    const auto same = std::ranges::find_if(
        kernels, [&](const Kernel& kernel) { return kernel.total.symbol == launch.symbol; });
    if (same == kernels.end()) {
      kernels.push_back({launch});
      continue;
    }
    results::accumulate(same->total, launch);
    ++same->launches;
    same->one_shape &= same->total.grid == launch.grid && same->total.block == launch.block;
  }
  return kernels;
}

std::string heading(const Kernel& kernel, const Style& style) {
  const Launch& total = kernel.total;
  const std::string shape =
      fmt::format(" of {} with {} each", support::counted(total.grid.volume(), "block"),
                  support::counted(total.block.volume(), "thread"));
  return fmt::format("{}: {} {}{}\n", style.paint(Tone::kStrong, support::printable(total.kernel)),
                     kernel.launches, kernel.launches == 1 ? "launch" : "launches",
                     kernel.one_shape ? shape : "");
}

// The numbers of the table: two rows of headings, then one row for each line.
std::vector<std::string> number_rows(const std::vector<LineProfile>& lines) {
  std::vector<std::string> rows(lines.size() + 2);
  for (const Column& column : kColumns) {
    std::vector<std::string> cells{std::string(column.upper), std::string(column.lower)};
    for (const LineProfile& line : lines) cells.push_back(column.cell(line.counters));
    if (std::all_of(cells.begin() + 2, cells.end(), std::mem_fn(&std::string::empty))) continue;
    const size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (size_t row = 0; row < rows.size(); ++row)
      rows[row] += fmt::format("  {:>{}}", cells[row], width);
  }
  return rows;
}

std::string table(std::vector<LineProfile> lines, const std::map<std::string, std::string>& sources,
                  const Style& style) {
  std::ranges::sort(lines, {},
                    [](const LineProfile& line) { return std::tie(line.file, line.line); });
  const std::vector<std::string> rows = number_rows(lines);
  std::string text = style.paint(Tone::kFaint, rows[0]) + "\n" + style.paint(Tone::kFaint, rows[1]);
  std::vector<std::string> source;
  for (size_t i = 0; i < lines.size(); ++i) {
    const LineProfile& line = lines[i];
    if (i == 0 || line.file != lines[i - 1].file) {
      const auto found = sources.find(line.file);
      source = support::split_lines(found == sources.end() ? "" : found->second);
      text += fmt::format("{:{}}  {}\n", "", i == 0 ? 0 : rows[0].size(),
                          support::printable(line.file));
    }
    const bool known = line.line > 0 && line.line <= std::ssize(source);
    text += fmt::format(
        "{}  {} {}\n", rows[i + 2],
        style.paint(Tone::kAccent, fmt::format("{:>4} |", count_text(line.line))),
        known ? support::printable(source[line.line - 1]) : "(not from a line of your code)");
  }
  return text;
}

std::string traffic(std::string_view what, const Counters& counters, Counter requests,
                    Counter sectors, Counter bytes, Counter narrowest) {
  if (counters[requests] == 0) return "";
  std::vector<std::string> widths;
  for (size_t i = 0; i < kWidths.size(); ++i) {
    const uint64_t count = counters.values.at(static_cast<size_t>(narrowest) + i);
    if (count > 0) widths.push_back(fmt::format("{} of {}-byte accesses", count, kWidths.at(i)));
  }
  return wrap(
      fmt::format("{} in {}; requests: {}", support::counted(counters[bytes], "byte"),
                  support::counted(counters[sectors], "sector"), support::join(widths, ", ")),
      fmt::format("  {:<15}", what));
}

std::string commonest_opcodes(const results::InstructionCounts& instructions) {
  std::vector<std::pair<std::string, uint64_t>> sorted(instructions.begin(), instructions.end());
  std::ranges::stable_sort(sorted, std::greater(), &std::pair<std::string, uint64_t>::second);
  sorted.resize(std::min(sorted.size(), kOpcodesShown));
  std::vector<std::string> parts;
  parts.reserve(sorted.size());
  for (const auto& [opcode, count] : sorted) parts.push_back(fmt::format("{} ({})", opcode, count));
  return support::printable(support::join(parts, ", "));
}

std::string totals(const Launch& total) {
  const Counters& c = total.counters;
  return traffic("global loads", c, kGlobalLoadRequests, kGlobalLoadSectors, kGlobalLoadBytes,
                 kGlobalLoads1) +
         traffic("global stores", c, kGlobalStoreRequests, kGlobalStoreSectors, kGlobalStoreBytes,
                 kGlobalStores1) +
         wrap(fmt::format("{}, {}, {}, {}",
                          support::counted(c[kWarpInstructions], "warp instruction"),
                          support::counted(c[kFlops], "floating-point operation"),
                          support::counted(c[kBarriers], "barrier"),
                          support::counted(c[kShuffles], "shuffle")),
              "  in all         ") +
         wrap(commonest_opcodes(total.instructions), "  most common    ");
}

}  // namespace

std::string render_profile(const std::vector<Launch>& launches,
                           const std::map<std::string, std::string>& sources, const Style& style) {
  if (launches.empty()) return "No kernel ran, so there is nothing to profile.\n";
  std::string text;
  for (const Kernel& kernel : by_kernel(launches)) {
    text += "\n" + heading(kernel, style);
    if (!kernel.total.lines.empty()) text += table(kernel.total.lines, sources, style);
    text += totals(kernel.total);
  }
  return text;
}

}  // namespace warpschool::report
