#include "report/json.h"

#include <nlohmann/json.hpp>

#include "report/wording.h"
#include "results/json.h"

namespace warpschool::report {
namespace {

using Json = nlohmann::json;

void word_finding(Json& json) {
  const WordedFinding text = worded(json.get<results::Finding>());
  json["id"] = json["message"]["id"];
  json["arguments"] = json["message"]["arguments"];
  json["message"] = text.message;
  json["notes"] = text.notes;
  json["nudge"] = text.nudge;
  if (text.nudge.empty()) json.erase("nudge");
}

void word_phrases(Json& json) {
  // The keys of some objects are the user's own, but their values are numbers.
  if (json.contains("severity") && json["severity"].is_string()) {
    word_finding(json);
  } else if (json.contains("arguments") && json["arguments"].is_object()) {
    json = worded(json.get<results::Phrase>());
  } else if (json.is_structured()) {
    for (Json& part : json) word_phrases(part);
  }
}

std::string worded_json(Json json) {
  word_phrases(json);
  return results::dump(json);
}

}  // namespace

std::string scorecard_to_json(const results::Scorecard& card) {
  return worded_json(Json::parse(results::scorecard_data(card)));
}

std::string sweep_to_json(const results::Sweep& sweep) {
  return worded_json(Json::parse(results::sweep_data(sweep)));
}

std::string tuning_to_json(const results::Tuning& tuning) {
  return worded_json(Json::parse(results::tuning_data(tuning)));
}

std::string run_to_json(const results::ProgramRun& run, const std::string& tool_error) {
  Json json = run.execution;
  json["schema"] = 1;
  json["evidence"] = name_of(run.evidence);
  json["exit_code"] = run.exit_code ? Json(*run.exit_code) : Json();
  json["notices"] = run.notices;
  if (!tool_error.empty()) json["error"] = tool_error;
  return worded_json(std::move(json)) + "\n";
}

}  // namespace warpschool::report
