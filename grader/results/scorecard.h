#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/execution.h"
#include "results/language.h"
#include "results/params.h"
#include "results/speed.h"

namespace warpschool::results {

enum class Status : uint8_t { kPassed, kFailed, kIncomplete, kNotGraded };

// What ran: kStatic means that nothing did.
enum class Evidence : uint8_t { kStatic, kSimulator, kGpu };

enum class CaseRow : uint8_t { kOrdinary, kBoundary };

struct CaseResult {
  std::string name;
  Params params;
  CaseRow row = CaseRow::kOrdinary;
  bool ran = false;
  bool passed = false;
};

struct BudgetResult {
  std::string name;  // "sectors per load request"
  Params params;
  double measured = 0;
  Phrase limit;  // "at most 4"
  bool passed = false;
};

// What running the code showed.
struct CodeReport {
  Evidence evidence = Evidence::kStatic;
  std::vector<CaseResult> cases;
  std::vector<BudgetResult> budgets;
  std::vector<Finding> findings;
  std::map<std::string, double> readings;  // By the id of the question that asks for each.
  std::string output;                      // What the code printed.
  std::vector<std::string> notices;
  std::optional<Speed> speed;
  Params shown_case;                             // The first case that failed, else the first case.
  std::vector<Launch> launches;                  // Of that case, when they were asked for.
  std::map<std::string, uint64_t> buffer_bytes;  // Of the buffers of those launches, by name.
};

enum class RowState : uint8_t {
  kRight,
  kPartial,
  kWrong,
  kUnanswered,
  kUnreadable,  // The answer's form is wrong, and the feedback says how.
  kUnmarked,    // Its key is withheld, or a person marks it.
};

struct RubricRow {
  std::string id;  // "ordinary", "boundary", or a question's.
  std::string title;
  RowState state = RowState::kUnanswered;
  double points = 0;
  double max_points = 0;
  std::string answer;  // As the student gave it.
  std::vector<std::string> feedback;

  bool is_code() const { return id == "ordinary" || id == "boundary"; }
};

enum class VetoKind : uint8_t { kGuard, kMisconception, kUnmeasuredFigure };

struct Veto {
  VetoKind kind = VetoKind::kGuard;
  Phrase message;
};

struct Scorecard {
  std::string lesson;  // "01-fill"
  std::string title;
  Language language = Language::kCuda;
  Status status = Status::kNotGraded;
  std::string reason;  // Why it was not graded.
  bool practice = false;
  bool keys_withheld = false;
  bool code_passed = false;
  std::optional<double> score;  // None for practice, and for work that was not graded.
  double max_score = 0;
  double pass_mark = 0;
  std::vector<RubricRow> rows;
  std::vector<Veto> vetoes;
  std::string answers_error;  // The file, line and cause, when the answers cannot be read.
  CodeReport code;
  std::string student;
  uint64_t seed = 0;
  std::string file;
  std::string source;     // The text that the findings' lines refer to.
  std::string reproduce;  // The command that gives this result again.
};

std::string_view name_of(Status status);
std::string_view name_of(Evidence evidence);
std::optional<Status> status_named(std::string_view name);

// JSON with its phrases as data, which report/json.h words. Either form can be read back.
std::string scorecard_data(const Scorecard& card);
Scorecard scorecard_from_json(const std::string& text);

std::string code_report_to_json(const CodeReport& report);
CodeReport code_report_from_json(const std::string& text);

}  // namespace warpschool::results
