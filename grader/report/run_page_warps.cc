#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/html.h"
#include "report/run_page.h"
#include "results/json.h"

namespace warpschool::report {
namespace {

using Json = nlohmann::json;
using results::kRecordedPerWarp;
using results::Launch;
using results::WarpAccess;

constexpr size_t kMostLaunches = 8;

std::string shape_text(results::Dim3 shape) {
  if (shape.z > 1) return fmt::format("({}, {}, {})", shape.x, shape.y, shape.z);
  return shape.y > 1 ? fmt::format("({}, {})", shape.x, shape.y) : std::to_string(shape.x);
}

// A lane that takes no part has the offset null.
Json request_json(const WarpAccess& access) {
  Json offsets = Json::array();
  for (size_t lane = 0; lane < access.offsets.size(); ++lane) {
    offsets.push_back((access.active >> lane & 1) != 0 ? Json(access.offsets[lane]) : Json());
  }
  return {{"shared", access.space == results::MemorySpace::kShared},
          {"store", access.is_store},
          {"line", access.line},
          {"block", results::to_string(access.block)},
          {"warp", access.warp},
          {"buffer", access.buffer},
          {"elementSize", std::max(access.element_size, 1U)},
          {"width", access.width},
          {"cost", access.cost},
          {"base", access.base_offset},
          {"offsets", offsets}};
}

Json launch_json(const Launch& launch) {
  Json requests = Json::array();
  for (const WarpAccess& access : launch.accesses) requests.push_back(request_json(access));
  Json costliest = Json::array();
  for (const results::LineProfile& line : launch.lines) {
    for (WarpAccess access : line.costliest) {
      access.line = line.line;  // In a helper it names the caller.
      costliest.push_back(request_json(access));
    }
  }
  const results::Dim3 last{launch.grid.x - 1, launch.grid.y - 1, launch.grid.z - 1};
  return {{"name", fmt::format("{}<<<{}, {}>>>", launch.kernel, shape_text(launch.grid),
                               shape_text(launch.block))},
          {"threads", launch.block.volume()},
          {"firstBlock", results::to_string(results::Dim3())},
          {"lastBlock", results::to_string(last)},
          {"requests", requests},
          {"costliest", costliest}};
}

}  // namespace

std::string warp_pictures_html(const results::Scorecard& card) {
  Json launches = Json::array();
  for (const Launch& launch : card.code.launches) {
    if (launch.accesses.empty() || launches.size() == kMostLaunches) continue;
    const Json json = launch_json(launch);
    const auto is_alike = [&](const Json& other) { return other.at("name") == json.at("name"); };
    if (std::none_of(launches.begin(), launches.end(), is_alike)) launches.push_back(json);
  }
  if (launches.empty()) return "";
  const Json data = {{"launches", launches},
                     {"bufferBytes", card.code.buffer_bytes},
                     {"recordedPerWarp", kRecordedPerWarp}};
  return element(
             "p", "faint",
             fmt::format("The first {} requests of each warp, with {}. A row is a warp and a cell "
                         "a thread: point at a cell, or pick a row.",
                         kRecordedPerWarp, escape_html(results::to_string(card.code.shown_case)))) +
         R"(<div id="warps"><noscript>These pictures need JavaScript.</noscript></div>)" +
         json_script("warp-data", results::dump(data));
}

}  // namespace warpschool::report
