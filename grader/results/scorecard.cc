#include "results/scorecard.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "results/json.h"

namespace warpschool::results {

using Json = nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(RowState, {{RowState::kRight, "right"},
                                        {RowState::kPartial, "partial"},
                                        {RowState::kWrong, "wrong"},
                                        {RowState::kUnanswered, "unanswered"},
                                        {RowState::kUnreadable, "unreadable"},
                                        {RowState::kUnmarked, "unmarked"}})
NLOHMANN_JSON_SERIALIZE_ENUM(VetoKind, {{VetoKind::kGuard, "guard"},
                                        {VetoKind::kMisconception, "misconception"},
                                        {VetoKind::kUnmeasuredFigure, "unmeasured-figure"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Veto, kind, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, cases, cases_passed, budgets, budgets_met)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture, title, width, height, rgb)

void to_json(Json& json, const RubricRow& row) {
  json = {{"id", row.id},
          {"title", row.title},
          {"state", row.state},
          {"points", row.points},
          {"max_points", row.max_points},
          {"answer", row.answer},
          {"feedback", row.feedback}};
  if (row.is_group) json["group"] = row.is_hidden ? "hidden" : "public";
}

void from_json(const Json& json, RubricRow& row) {
  row = {json.at("id"),       json.at("title"),       json.at("state"),
         json.at("points"),   json.at("max_points"),  json.at("answer"),
         json.at("feedback"), json.contains("group"), json.value("group", "") == "hidden"};
}

namespace {

constexpr std::array<std::string_view, 4> kStatusNames = {"passed", "failed", "incomplete",
                                                          "not-graded"};
constexpr std::array<std::string_view, 3> kEvidenceNames = {"static", "simulator", "gpu"};

// 10, not 10.0.
Json number(double value) {
  const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
  return whole ? Json(static_cast<int64_t>(value)) : Json(value);
}

// JSON has no infinity, and writes it as null.
double number_in(const Json& json) { return json.is_null() ? HUGE_VAL : json.get<double>(); }

// An object loses the order of its keys, so that is kept beside it.
void put_params(Json& json, const Params& params) {
  json["params"] = Json::object();
  json["param_order"] = Json::array();
  for (const auto& [name, value] : params) {
    json["params"][name] = number(value);
    json["param_order"].push_back(name);
  }
}

Params params_in(const Json& json) {
  Params params;
  for (const std::string name : json.at("param_order")) {
    params.push_back({name, number_in(json.at("params").at(name))});
  }
  return params;
}

Json code_to_json(const CodeReport& report) {
  Json json;
  json["evidence"] = name_of(report.evidence);
  json["cases"] = Json::array();
  for (const CaseResult& result : report.cases) {
    Json& item = json["cases"].emplace_back();
    put_params(item, result.params);
    item["name"] = result.name;
    item["row"] = result.row;
    item["ran"] = result.ran;
    item["passed"] = result.passed;
    if (result.fault) item["fault"] = name_of(*result.fault);
  }
  json["budgets"] = Json::array();
  for (const BudgetResult& result : report.budgets) {
    Json& item = json["budgets"].emplace_back();
    put_params(item, result.params);
    item["name"] = result.name;
    item["measured"] = number(result.measured);
    item["limit"] = result.limit;
    if (!result.row.empty()) item["row"] = result.row;
    item["passed"] = result.passed;
  }
  json["findings"] = report.findings;
  json["readings"] = report.readings;
  json["output"] = report.output;
  json["notices"] = report.notices;
  json["speed"] = report.speed ? Json(*report.speed) : Json();
  put_params(json["shown_case"], report.shown_case);
  json["shown_case"]["launches"] = report.launches;
  json["shown_case"]["buffer_bytes"] = report.buffer_bytes;
  if (!report.pictures.empty()) json["pictures"] = report.pictures;
  if (!report.hidden.empty()) json["hidden"] = report.hidden;
  return json;
}

CodeReport code_from_json(const Json& json) {
  CodeReport report;
  const auto* const evidence =
      std::ranges::find(kEvidenceNames, json.at("evidence").get<std::string>());
  report.evidence =
      static_cast<Evidence>((evidence - kEvidenceNames.begin()) % std::ssize(kEvidenceNames));
  for (const Json& item : json.at("cases")) {
    report.cases.push_back({item.at("name"), params_in(item), item.at("row"), item.at("ran"),
                            item.at("passed"), finding_kind_named(item.value("fault", ""))});
  }
  for (const Json& item : json.at("budgets")) {
    report.budgets.push_back({item.at("name"), params_in(item), number_in(item.at("measured")),
                              item.at("limit"), item.at("passed"), item.value("row", "")});
  }
  json.at("findings").get_to(report.findings);
  for (const auto& [id, value] : json.at("readings").items())
    report.readings[id] = number_in(value);
  json.at("output").get_to(report.output);
  json.at("notices").get_to(report.notices);
  if (!json.at("speed").is_null()) report.speed = json["speed"].get<Speed>();
  report.shown_case = params_in(json.at("shown_case"));
  json["shown_case"].at("launches").get_to(report.launches);
  json["shown_case"].at("buffer_bytes").get_to(report.buffer_bytes);
  if (json.contains("pictures")) json["pictures"].get_to(report.pictures);
  if (json.contains("hidden")) json["hidden"].get_to(report.hidden);
  return report;
}

}  // namespace

std::string_view name_of(Status status) { return kStatusNames.at(static_cast<size_t>(status)); }

std::string_view name_of(Evidence evidence) {
  return kEvidenceNames.at(static_cast<size_t>(evidence));
}

std::optional<Status> status_named(std::string_view name) {
  const auto* const found = std::ranges::find(kStatusNames, name);
  if (found == kStatusNames.end()) return std::nullopt;
  return static_cast<Status>(found - kStatusNames.begin());
}

std::string scorecard_data(const Scorecard& card) {
  Json json = code_to_json(card.code);
  json["schema"] = 1;
  json["lesson"] = card.lesson;
  json["title"] = card.title;
  json["language"] = name_of(card.language);
  json["status"] = name_of(card.status);
  json["reason"] = card.reason;
  json["practice"] = card.practice;
  json["keys_withheld"] = card.keys_withheld;
  json["code_passed"] = card.code_passed;
  json["score"] = card.score ? number(*card.score) : Json();
  json["max_score"] = number(card.max_score);
  json["pass_mark"] = number(card.pass_mark);
  json["passes_by_points"] = card.passes_by_points;
  json["rows"] = card.rows;
  json["vetoes"] = card.vetoes;
  json["answers_error"] = card.answers_error;
  json["student"] = card.student;
  json["seed"] = card.seed;
  json["file"] = card.file;
  json["source"] = card.source;
  json["reproduce"] = card.reproduce;
  return dump(json);
}

Scorecard scorecard_from_json(const std::string& text) {
  const Json json = Json::parse(text);
  Scorecard card;
  card.code = code_from_json(json);
  json.at("lesson").get_to(card.lesson);
  json.at("title").get_to(card.title);
  card.language = language_named(json.value("language", "")).value_or(Language::kCuda);
  card.status = status_named(json.at("status").get<std::string>()).value_or(Status::kNotGraded);
  json.at("reason").get_to(card.reason);
  json.at("practice").get_to(card.practice);
  json.at("keys_withheld").get_to(card.keys_withheld);
  json.at("code_passed").get_to(card.code_passed);
  if (!json.at("score").is_null()) card.score = json["score"].get<double>();
  json.at("max_score").get_to(card.max_score);
  json.at("pass_mark").get_to(card.pass_mark);
  card.passes_by_points = json.value("passes_by_points", false);
  json.at("rows").get_to(card.rows);
  json.at("vetoes").get_to(card.vetoes);
  json.at("answers_error").get_to(card.answers_error);
  json.at("student").get_to(card.student);
  json.at("seed").get_to(card.seed);
  json.at("file").get_to(card.file);
  json.at("source").get_to(card.source);
  json.at("reproduce").get_to(card.reproduce);
  return card;
}

std::string code_report_to_json(const CodeReport& report) { return dump(code_to_json(report)); }

CodeReport code_report_from_json(const std::string& text) {
  return code_from_json(Json::parse(text));
}

}  // namespace warpschool::results
