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

// The ids of the two rows of code in a lesson that has no groups of its own.
inline constexpr const char* kOrdinaryRow = "ordinary";
inline constexpr const char* kBoundaryRow = "boundary";

struct CaseResult {
  std::string name;
  Params params;
  std::string row = kOrdinaryRow;
  bool ran = false;
  bool passed = false;
  std::optional<FindingKind> fault;  // The first, in the simulator.
};

struct BudgetResult {
  std::string name;  // "sectors per load request"
  Params params;
  double measured = 0;
  Phrase limit;  // "at most 4"
  bool passed = false;
  std::string row;  // The row that a miss costs. Empty if a miss fails the case.
};

// How much of one row's cases and budgets the code got right.
struct Tally {
  int cases = 0;
  int cases_passed = 0;
  int budgets = 0;
  int budgets_met = 0;
};

// A buffer, drawn as an image.
struct Picture {
  std::string title;
  size_t width = 0;
  size_t height = 0;
  std::vector<uint8_t> rgb;  // Row by row, from the top.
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
  std::vector<Picture> pictures;                 // Asked for with the launches.
  std::map<std::string, Tally> hidden;  // By row. Of hidden cases, only this and findings are kept.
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
  std::string id;  // "ordinary", "boundary", a group's or a question's.
  std::string title;
  RowState state = RowState::kUnanswered;
  double points = 0;
  double max_points = 0;
  std::string answer;  // As the student gave it.
  std::vector<std::string> feedback;
  bool is_group = false;   // One of a lesson's own groups of cases and budgets.
  bool is_hidden = false;  // A group whose cases students never see.

  bool is_code() const { return is_group || id == kOrdinaryRow || id == kBoundaryRow; }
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
  bool passes_by_points = false;  // If not, a pass also needs every check of the code.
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
