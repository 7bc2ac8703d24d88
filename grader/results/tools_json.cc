// The JSON of sweep.h and tuning.h, in one file because the library is slow to compile.
#include <nlohmann/json.hpp>

#include "results/json.h"
#include "results/tuning.h"
#include "support/errors.h"

namespace warpschool::results {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Param, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rate, timing, gb_per_s, share_of_peak, tflops)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Traffic, size, launches, needed_bytes, requested_bytes,
                                   sector_bytes, flops)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoadShape, bytes, elements, per_input)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Occupancy, blocks, share, limit)

namespace {

constexpr int kSchema = 1;

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <typename T>
std::optional<T> unless_null(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

template <typename T>
T parse_document(const std::string& text) {
  try {
    const Json json = Json::parse(text);
    if (json.at("schema") != kSchema) throw support::ToolError("the results have another schema");
    return json.get<T>();
  } catch (const Json::exception& error) {
    throw support::ToolError(std::string("the results are damaged: ") + error.what());
  }
}

}  // namespace

void to_json(Json& json, const SweepRow& row) {
  json["elements"] = row.elements;
  json["size"] = row.size;
  json["bytes"] = row.bytes;
  json["flops"] = row.flops;
  json["launch_bound"] = row.launch_bound;
  json["fits_l2"] = row.fits_l2;
  for (const std::optional<Rate>& rate : row.rates) json["rates"].push_back(or_null(rate));
}

void from_json(const Json& json, SweepRow& row) {
  json.at("elements").get_to(row.elements);
  json.at("size").get_to(row.size);
  json.at("bytes").get_to(row.bytes);
  json.at("flops").get_to(row.flops);
  json.at("launch_bound").get_to(row.launch_bound);
  json.at("fits_l2").get_to(row.fits_l2);
  for (const Json& rate : json.at("rates")) row.rates.push_back(unless_null<Rate>(rate));
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sweep, lesson, file, kernels, gpu, peak_gb_per_s,
                                   peak_fp32_tflops, empty_kernel_ms, rows, traffic, findings,
                                   notices)

void to_json(Json& json, const Trial& trial) {
  json["config"] = trial.config;
  json["passed"] = !has_error(trial.findings);
  json["findings"] = trial.findings;
  json["kernel"] = trial.kernel;
  json["threads"] = trial.threads;
  json["loads"] = trial.loads;
  json["registers"] = trial.registers;
  json["spill_bytes"] = trial.spill_bytes;
  json["shared_bytes"] = trial.shared_bytes;
  json["occupancy"] = trial.occupancy;
  json["rate"] = or_null(trial.rate);
}

void from_json(const Json& json, Trial& trial) {
  json.at("config").get_to(trial.config);
  json.at("findings").get_to(trial.findings);
  json.at("kernel").get_to(trial.kernel);
  json.at("threads").get_to(trial.threads);
  json.at("loads").get_to(trial.loads);
  json.at("registers").get_to(trial.registers);
  json.at("spill_bytes").get_to(trial.spill_bytes);
  json.at("shared_bytes").get_to(trial.shared_bytes);
  json.at("occupancy").get_to(trial.occupancy);
  trial.rate = unless_null<Rate>(json.at("rate"));
}

void from_json(const Json& json, Tuning& tuning) {
  json.at("lesson").get_to(tuning.lesson);
  json.at("file").get_to(tuning.file);
  json.at("gpu").get_to(tuning.gpu);
  json.at("capability").get_to(tuning.capability);
  json.at("size").get_to(tuning.size);
  json.at("trials").get_to(tuning.trials);
  tuning.best = unless_null<size_t>(json.at("best"));
  json.at("from_cache").get_to(tuning.from_cache);
  json.at("findings").get_to(tuning.findings);
  json.at("notices").get_to(tuning.notices);
}

std::string sweep_data(const Sweep& sweep) {
  Json json = sweep;
  json["schema"] = kSchema;
  json["evidence"] = sweep.rows.empty() ? "simulator" : "gpu";
  json["traffic"]["intensity"] = sweep.traffic.intensity();
  json["traffic"]["efficiency"] = sweep.traffic.efficiency();
  return dump(json);
}

Sweep sweep_from_json(const std::string& text) { return parse_document<Sweep>(text); }

std::string tuning_data(const Tuning& tuning) {
  Json json;
  json["schema"] = kSchema;
  json["evidence"] = tuning.best ? "gpu" : "simulator";
  json["lesson"] = tuning.lesson;
  json["file"] = tuning.file;
  json["gpu"] = tuning.gpu;
  json["capability"] = tuning.capability;
  json["size"] = tuning.size;
  json["trials"] = tuning.trials;
  json["best"] = or_null(tuning.best);
  json["from_cache"] = tuning.from_cache;
  json["findings"] = tuning.findings;
  json["notices"] = tuning.notices;
  return dump(json);
}

Tuning tuning_from_json(const std::string& text) { return parse_document<Tuning>(text); }

}  // namespace warpschool::results
