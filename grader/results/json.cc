#include "results/json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "results/arguments.h"

namespace warpschool::results {

using Json = nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(Severity,
                             {{Severity::kError, "error"}, {Severity::kWarning, "warning"}})
NLOHMANN_JSON_SERIALIZE_ENUM(MemorySpace,
                             {{MemorySpace::kGlobal, "global"}, {MemorySpace::kShared, "shared"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WarpAccess, space, is_store, line, block, warp, buffer,
                                   element_size, width, active, cost, offsets, base_offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineProfile, file, line, counters, instructions, costliest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RuntimeCall, name, kernel, stream, object, other, bytes, value,
                                   error)

void to_json(Json& json, const Dim3& value) { json = {value.x, value.y, value.z}; }
void from_json(const Json& json, Dim3& value) { value = {json.at(0), json.at(1), json.at(2)}; }

namespace {

// JSON has no NaN and no infinity.
Json json_of(const Value& value) {
  const auto* const real = std::get_if<double>(&value);
  if (real != nullptr && !std::isfinite(*real)) return {{"real", std::to_string(*real)}};
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Value value_in(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_unsigned()) return json.get<uint64_t>();
  if (json.is_number_integer()) return json.get<int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.contains("real")) return std::strtod(json["real"].get<std::string>().c_str(), nullptr);
  if (!json.is_array()) return json.get<Phrase>();
  if (!json.empty() && json[0].is_number()) return json.get<std::vector<int64_t>>();
  return json.get<std::vector<Phrase>>();
}

}  // namespace

void to_json(Json& json, const Phrase& value) {
  json["id"] = value.id;
  json["arguments"] = Json::object();
  for (const auto& [name, held] : value.arguments) json["arguments"][name] = json_of(held);
  if (!value.stored.empty()) json["stored"] = value.stored;
}

void from_json(const Json& json, Phrase& value) {
  value = json.is_string() ? quote(json.get<std::string>()) : Phrase();
  if (json.is_string()) return;
  json.at("id").get_to(value.id);
  for (const auto& item : json.at("arguments").items())
    value.arguments.push_back({item.key(), value_in(item.value())});
  value.stored = json.value("stored", "");
}

void to_json(Json& json, const Finding& value) {
  json["kind"] = name_of(value.kind);
  json["severity"] = value.severity;
  json["message"] = value.message;
  json["file"] = value.file;
  json["line"] = value.line;
  json["count"] = value.count;
  json["notes"] = value.notes;
  if (value.column != 0) json["column"] = value.column;
  if (value.block) json["block"] = *value.block;
  if (value.thread) json["thread"] = *value.thread;
  if (value.other_line != 0) json["other_line"] = value.other_line;
  if (!value.kernel.empty()) json["kernel"] = value.kernel;
  if (!value.buffer.empty()) json["buffer"] = value.buffer;
  if (value.index) json["index"] = *value.index;
  if (!value.nudge.empty()) json["nudge"] = value.nudge;
}

void from_json(const Json& json, Finding& value) {
  value.kind = finding_kind_named(json.at("kind").get<std::string>()).value();
  json.at("severity").get_to(value.severity);
  // A worded finding has its message's data beside the text, unless it is of version 1.
  (json.contains("id") ? json : json.at("message")).get_to(value.message);
  if (json.contains("id")) json.at("message").get_to(value.message.stored);
  json.at("file").get_to(value.file);
  json.at("line").get_to(value.line);
  json.at("count").get_to(value.count);
  json.at("notes").get_to(value.notes);
  value.column = json.value("column", 0);
  if (json.contains("block")) value.block = json["block"].get<Dim3>();
  if (json.contains("thread")) value.thread = json["thread"].get<Dim3>();
  value.other_line = json.value("other_line", 0);
  value.kernel = json.value("kernel", "");
  value.buffer = json.value("buffer", "");
  if (json.contains("index")) value.index = json["index"].get<int64_t>();
  if (json.contains("nudge")) json["nudge"].get_to(value.nudge);
}

void to_json(Json& json, const Counters& value) {
  for (size_t i = 0; i < kCounterCount; ++i) {
    json[std::string(name_of(static_cast<Counter>(i)))] = value.values[i];
  }
}

void from_json(const Json& json, Counters& value) {
  for (size_t i = 0; i < kCounterCount; ++i) {
    value.values[i] = json.value(std::string(name_of(static_cast<Counter>(i))), uint64_t{0});
  }
}

void to_json(Json& json, const Launch& value) {
  json["kernel"] = value.kernel;
  json["symbol"] = value.symbol;
  json["grid"] = value.grid;
  json["block"] = value.block;
  json["shared_bytes"] = value.shared_bytes;
  json["span"] = value.span;
  json["counters"] = value.counters;
  json["instructions"] = value.instructions;
  json["lines"] = value.lines;
  json["accesses"] = value.accesses;
}

void from_json(const Json& json, Launch& value) {
  value.span = json.value("span", uint64_t{0});
  json.at("kernel").get_to(value.kernel);
  json.at("symbol").get_to(value.symbol);
  json.at("grid").get_to(value.grid);
  json.at("block").get_to(value.block);
  json.at("shared_bytes").get_to(value.shared_bytes);
  json.at("counters").get_to(value.counters);
  json.at("instructions").get_to(value.instructions);
  json.at("lines").get_to(value.lines);
  json.at("accesses").get_to(value.accesses);
}

void to_json(Json& json, const Execution& value) {
  json["findings"] = value.findings;
  json["launches"] = value.launches;
  json["calls"] = value.calls;
}

void from_json(const Json& json, Execution& value) {
  json.at("findings").get_to(value.findings);
  json.at("launches").get_to(value.launches);
  json.at("calls").get_to(value.calls);
}

void to_json(Json& json, const Timing& value) {
  json["median_ms"] = value.median_ms;
  json["p20_ms"] = value.p20_ms;
  json["p80_ms"] = value.p80_ms;
  json["samples"] = value.samples;
}

void from_json(const Json& json, Timing& value) {
  value = {json.at("median_ms"), json.at("p20_ms"), json.at("p80_ms"), json.at("samples")};
}

void to_json(Json& json, const Speed& value) {
  json["gpu"] = value.gpu;
  json["size"] = value.size;
  json["reference_name"] = value.reference_name;
  json["student"] = value.student;
  json["reference"] = value.reference;
  json["ratio"] = value.ratio;
  json["gb_per_s"] = value.gb_per_s;
  json["peak_gb_per_s"] = value.peak_gb_per_s;
  json["share_of_peak"] = value.share_of_peak;
  json["tflops"] = value.tflops;
  json["score"] = value.score ? Json(*value.score) : Json();
  json["inconclusive"] = value.inconclusive;
  json["notices"] = value.notices;
}

void from_json(const Json& json, Speed& value) {
  json.at("gpu").get_to(value.gpu);
  json.at("size").get_to(value.size);
  json.at("reference_name").get_to(value.reference_name);
  json.at("student").get_to(value.student);
  json.at("reference").get_to(value.reference);
  json.at("ratio").get_to(value.ratio);
  json.at("gb_per_s").get_to(value.gb_per_s);
  json.at("peak_gb_per_s").get_to(value.peak_gb_per_s);
  json.at("share_of_peak").get_to(value.share_of_peak);
  json.at("tflops").get_to(value.tflops);
  if (!json.at("score").is_null()) value.score = json["score"].get<int>();
  json.at("inconclusive").get_to(value.inconclusive);
  json.at("notices").get_to(value.notices);
}

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Execution execution_from_json(const std::string& text) { return Json::parse(text); }

}  // namespace warpschool::results
