#include "results/recording.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "results/arguments.h"
#include "results/json.h"

namespace warpschool::results {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineAccess, line, called_from, kind, space, buffer, buffer_bytes,
                                   element_size, width, base_offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedRequest, access, warp, turn, turns, active, faulted,
                                   undefined, cost, offsets, runs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedBlock, index, requests)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedLaunch, number, launch, accesses, blocks)

namespace {

Params params_said_in(const Phrase& phrase) {
  Params params;
  for (const Phrase& param : argument<std::vector<Phrase>>(phrase, "params"))
    params.push_back({argument<std::string>(param, "name"), argument<double>(param, "value")});
  return params;
}

}  // namespace

Params case_of(const Finding& finding) {
  for (const char* const id : {"small_case", "case.with"}) {
    const auto note = std::ranges::find(finding.notes, id, &Phrase::id);
    if (note != finding.notes.end()) return params_said_in(*note);
  }
  return {};
}

std::vector<Phrase> race_sides(const Finding& finding) {
  std::vector<Phrase> sides = finding.notes;
  std::erase_if(sides, [](const Phrase& note) { return note.id != "race.side"; });
  return sides;
}

Dim3 value_of_index(const Phrase& index) {
  const auto axis = [&](const char* name) {
    return static_cast<uint32_t>(argument<uint64_t>(index, name));
  };
  return {axis("x"), axis("y"), axis("z")};
}

// Params go as phrases, which can hold an infinity.
std::string recording_data(const std::vector<RecordedLaunch>& launches) {
  nlohmann::json json = launches;
  for (size_t i = 0; i < launches.size(); ++i) {
    std::vector<Phrase> params;
    for (const Param& param : launches[i].params) params.push_back(phrase_of(param));
    Phrase holder;
    holder.arguments.push_back({"params", std::move(params)});
    json[i]["case"] = holder;
  }
  return dump(json);
}

std::vector<RecordedLaunch> recording_from_json(const std::string& text) {
  std::vector<RecordedLaunch> launches;
  for (const nlohmann::json& item : nlohmann::json::parse(text)) {
    launches.push_back(item.get<RecordedLaunch>());
    launches.back().params = params_said_in(item.at("case").get<Phrase>());
  }
  return launches;
}

}  // namespace warpschool::results
