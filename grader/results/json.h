#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "results/execution.h"
#include "results/speed.h"

// The JSON form of results, for crossing between the grader's own processes. report/json.h words it
// for output, and the readers here take both forms.
namespace warpschool::results {

void to_json(nlohmann::json& json, const Dim3& value);
void from_json(const nlohmann::json& json, Dim3& value);
// {"id": ..., "arguments": {...}}. A string is read as a quotation.
void to_json(nlohmann::json& json, const Phrase& value);
void from_json(const nlohmann::json& json, Phrase& value);
void to_json(nlohmann::json& json, const Finding& value);
void from_json(const nlohmann::json& json, Finding& value);
void to_json(nlohmann::json& json, const Counters& value);
void from_json(const nlohmann::json& json, Counters& value);
void to_json(nlohmann::json& json, const Launch& value);
void from_json(const nlohmann::json& json, Launch& value);
void to_json(nlohmann::json& json, const Execution& value);
void from_json(const nlohmann::json& json, Execution& value);
void to_json(nlohmann::json& json, const Timing& value);
void from_json(const nlohmann::json& json, Timing& value);
void to_json(nlohmann::json& json, const Speed& value);
void from_json(const nlohmann::json& json, Speed& value);

// Student text need not be UTF-8, so broken sequences are replaced instead of refused.
std::string dump(const nlohmann::json& json, int indent = -1);

// Of what `run --report` writes.
Execution execution_from_json(const std::string& text);

}  // namespace warpschool::results
