// The launches and listings, as assets/run_data.js reads them.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "report/html.h"
#include "report/run_page_parts.h"
#include "report/wording.h"
#include "results/index.h"
#include "results/json.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using Json = nlohmann::json;
using results::Counter;
using results::RecordedLaunch;
using support::counted;
using enum results::Counter;

std::vector<std::string> traffic_of(const results::Counters& counters) {
  std::vector<std::string> chips;
  const auto add = [&](const char* what, Counter requests, Counter cost, const char* unit) {
    if (counters[requests] == 0) return;
    const std::string each = fmt::format(
        "{:.3g}", static_cast<double>(counters[cost]) / static_cast<double>(counters[requests]));
    chips.push_back(fmt::format("{}, {} {}{}{}", counted(counters[requests], what), each, unit,
                                each == "1" ? "" : "s", counters[requests] > 1 ? " each" : ""));
  };
  add("load request", kGlobalLoadRequests, kGlobalLoadSectors, "sector");
  add("store request", kGlobalStoreRequests, kGlobalStoreSectors, "sector");
  add("shared load", kSharedLoadRequests, kSharedLoadConflicts, "bank conflict");
  add("shared store", kSharedStoreRequests, kSharedStoreConflicts, "bank conflict");
  if (const uint64_t atomics = counters[kGlobalAtomics] + counters[kSharedAtomics]; atomics > 0)
    chips.push_back(counted(atomics, "atomic"));
  return chips;
}

// "40 blocks", "3 x 2 blocks".
std::string shape_text(results::Dim3 size, const char* noun) {
  if (size.z > 1) return fmt::format("{} x {} x {} {}s", size.x, size.y, size.z, noun);
  return size.y > 1 ? fmt::format("{} x {} {}s", size.x, size.y, noun) : counted(size.x, noun);
}

class LaunchWriter {
 public:
  explicit LaunchWriter(const RunDetails& run)
      : run_(run), is_triton_(run.card.language == results::Language::kTriton) {}

  Json launch_json(const RecordedLaunch& recorded) {
    const results::Launch& launch = recorded.launch;
    const auto kernel =
        std::ranges::find(run_.kernels, launch.symbol, &results::KernelListing::symbol);
    Json json = {{"name", launch.kernel},
                 {"case", results::to_string(recorded.params)},
                 {"shape", shape_text(launch.grid, block_noun()) + " of " +
                               shape_text(launch.block, "thread")},
                 {"kernel", kernel - run_.kernels.begin()},
                 {"size", launch.block},
                 {"accesses", Json::array()},
                 {"blocks", Json::array()},
                 {"traffic", Json::object()}};
    for (const results::LineAccess& access : recorded.accesses) {
      json["accesses"].push_back({{"line", access.line},
                                  {"caller", access.called_from},
                                  {"kind", access.kind},
                                  {"space", access.space},
                                  {"buffer", access.buffer},
                                  {"bytes", access.buffer_bytes},
                                  {"elementSize", access.element_size},
                                  {"width", access.width},
                                  {"base", access.base_offset}});
    }
    for (const results::RecordedBlock& block : recorded.blocks)
      json["blocks"].push_back(block_json(launch.grid, block));
    for (const results::LineProfile& line : launch.lines)
      json["traffic"][std::to_string(line.line)] = traffic_of(line.counters);
    return json;
  }

  // Most requests are the same but for where they start, so their lanes' distances are kept once.
  Json patterns() const {
    Json all(pattern_numbers_.size(), Json());
    for (const auto& [pattern, number] : pattern_numbers_) all[number] = pattern;
    return all;
  }

 private:
  const char* block_noun() const { return is_triton_ ? "program" : "block"; }

  Json block_json(results::Dim3 grid, const results::RecordedBlock& block) {
    Json requests = Json::array();
    for (const results::RecordedRequest& request : block.requests) {
      const int64_t start = request.offsets[std::countr_zero(request.active) % results::kWarpSize];
      Json pattern = Json::array();
      for (int lane = 0; lane < results::kWarpSize; ++lane) {
        const uint64_t distance = static_cast<uint64_t>(request.offsets[lane]) - start;
        pattern.push_back((request.active >> lane & 1) != 0 ? Json(static_cast<int64_t>(distance))
                                                            : Json());
      }
      const size_t number =
          pattern_numbers_.try_emplace(std::move(pattern), pattern_numbers_.size()).first->second;
      requests.push_back({request.access, request.warp, request.turn, request.turns, request.cost,
                          start, number, request.faulted, request.undefined, request.runs});
    }
    const bool is_first = block.index == results::Dim3();
    const bool is_last = block.index == results::Dim3{grid.x - 1, grid.y - 1, grid.z - 1};
    return {{"name", fmt::format("{} {}", block_noun(),
                                 worded(phrase_of(results::index_in(block.index, grid))))},
            {"place", is_first == is_last ? ""
                      : is_first          ? "first"
                                          : "last"},
            {"requests", requests}};
  }

  const RunDetails& run_;
  bool is_triton_;
  std::map<Json, size_t> pattern_numbers_;
};

Json kernel_json(const results::KernelListing& kernel) {
  std::vector<std::string> facts = {counted(kernel.registers, "register")};
  if (!kernel.settings.empty()) facts.push_back(kernel.settings);
  if (kernel.shared_bytes > 0) facts.push_back(counted(kernel.shared_bytes, "byte") + " shared");
  if (kernel.spill_store_bytes > 0)
    facts.push_back(fmt::format("{} bytes spilled", kernel.spill_store_bytes));
  for (const results::AccessCount& access : kernel.accesses) {
    facts.push_back(fmt::format("{} × {}-byte {} {}", access.instructions, access.bytes,
                                access.space, access.is_store ? "store" : "load"));
  }
  Json groups = Json::array();
  for (const results::ListedLine& line : kernel.ptx) {
    Json instructions = Json::array();
    for (const results::ListedInstruction& instruction : line.instructions)
      instructions.push_back(Json::array({instruction.text, instruction.note}));
    groups.push_back({{"line", line.line}, {"instructions", instructions}});
  }
  return {{"name", kernel.name}, {"facts", facts}, {"groups", groups}};
}

}  // namespace

std::string drawing_data_html(const RunDetails& run) {
  if (run.launches.empty() && run.kernels.empty()) return "";
  LaunchWriter writer(run);
  Json data = {{"isTriton", run.card.language == results::Language::kTriton},
               {"launches", Json::array()},
               {"kernels", Json::array()}};
  for (const RecordedLaunch& launch : run.launches)
    data["launches"].push_back(writer.launch_json(launch));
  for (const results::KernelListing& kernel : run.kernels)
    data["kernels"].push_back(kernel_json(kernel));
  data["patterns"] = writer.patterns();
  std::string start;
  if (!run.card.code.findings.empty()) {
    // Where the first finding that names a place in the run points.
    const auto& findings = run.card.code.findings;
    const auto found = std::ranges::find_if(
        findings, [](const results::Finding& each) { return !results::case_of(each).empty(); });
    const results::Finding& cause = found == findings.end() ? findings.front() : *found;
    const char* const kind = cause.kind == results::FindingKind::kWrongResult ? "store" : "";
    start = spot_attribute(run, cause, {cause.line, cause.block, cause.thread, kind});
  }
  return fmt::format(
             R"(<noscript id="start" {}>The pictures and the PTX need JavaScript.</noscript>)",
             start) +
         json_script("run-data", results::dump(data));
}

}  // namespace warpschool::report
