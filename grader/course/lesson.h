#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/question.h"
#include "results/scorecard.h"
#include "simulator/target/target.h"
#include "support/files.h"

namespace warpschool::course {

// Where a lesson's three folders are. Any file under solutions/ may be withheld.
struct LessonPaths {
  fs::path root;   // The course.
  std::string id;  // "01-fill"
  results::Language language = results::Language::kCuda;

  fs::path lesson_dir() const { return root / "lessons" / id; }
  fs::path text() const { return lesson_dir() / "README.md"; }
  fs::path definition() const { return lesson_dir() / "lesson.toml"; }
  fs::path plugin() const { return lesson_dir() / "cases.cc"; }
  fs::path baseline() const { return lesson_dir() / "baseline.cu"; }
  fs::path starters_dir() const { return lesson_dir() / "starters"; }
  fs::path published_keys() const { return lesson_dir() / "keys.toml"; }
  fs::path include_dir() const { return root / "lessons/include"; }

  fs::path exercise_dir() const { return root / "exercises" / id; }
  fs::path kernel() const { return exercise_dir() / results::kernel_file(language); }
  fs::path answers() const { return exercise_dir() / "answers.toml"; }

  fs::path solution_dir() const { return root / "solutions" / id; }
  fs::path solution_kernel() const { return solution_dir() / results::kernel_file(language); }
  fs::path solution_notes() const { return solution_dir() / "solution.toml"; }
  fs::path keys() const { return solution_dir() / "keys.toml"; }
  fs::path lab_starter() const {
    return solution_dir() / fs::path("starter").replace_extension(kernel().extension());
  }
  fs::path hidden_cases() const { return solution_dir() / "hidden.toml"; }
  fs::path hidden_plugin() const { return solution_dir() / "hidden.cc"; }
};

// One [[cases]] table: a case for every combination of its values.
struct CaseGroup {
  struct Values {
    std::string name;
    std::vector<double> listed;
    bool drawn = false;  // One whole number from listed[0] to listed[1], chosen by the seed.
    int64_t step = 1;    // Between the numbers that may be drawn.
  };

  std::string name;
  std::string row = results::kOrdinaryRow;
  bool debug = false;  // Also run on unoptimised (-G) PTX.
  std::vector<Values> params;
  bool costly = false;  // Runs last, and only if the rest of its row has passed.
};

struct Case {
  std::string name;
  std::string row = results::kOrdinaryRow;
  bool debug = false;
  results::Params params;
  bool costly = false;
  bool has_budgets = true;  // False for params that a student chose.
};

// A limit on what some cases may execute.
struct Budget {
  std::string name;                     // "sectors loaded"
  std::vector<std::string> case_names;  // With none, it is for every case of `case_row`.
  Formula measure;
  std::optional<Formula> at_least;
  std::optional<Formula> at_most;
  std::optional<Formula> blame;  // The line for which this is largest is the one shown.
  std::string nudge;
  std::string case_row = results::kOrdinaryRow;  // Empty for the cases of any row.
  std::string row;  // The row that a miss costs. With none, a miss fails the case.

  bool applies_to(const Case& test) const;
};

// How the lesson is timed on a GPU.
struct TimingPlan {
  results::Params params;
  Formula bytes;  // The fewest that must cross the memory bus, from the params.
  Formula flops;
  // For `bench`: the params that change with the size, as formulas of `elements`.
  std::vector<std::pair<std::string, Formula>> sweep;
  std::string tuned;  // A faster kernel with the same entries, by its path in the course.
};

// What `tune` tries. A config's values are added to a case's params; `max_registers` also caps
// the compiler.
struct TuningPlan {
  std::vector<std::string> key;  // The params on which the best config depends.
  std::string case_name;         // The cases that every config must pass.
  std::vector<results::Params> configs;
};

// A row of the scorecard that the code earns: a [[groups]] table, or one of the two default rows.
struct CodeRow {
  std::string id;
  std::string title;
  double points = 0;
  bool partial = false;  // Each case and budget earns its share. If not, it is all or nothing.
  bool hidden = false;   // Its cases and budgets are in hidden.toml.
  std::vector<std::string> needs;  // It earns nothing unless these earlier rows have full points.
};

struct Rubric {
  std::vector<CodeRow> rows = {{results::kOrdinaryRow, "Ordinary inputs", 2},
                               {results::kBoundaryRow, "Boundary inputs", 1}};
  double pass_mark = 8;
  bool has_groups = false;  // The rows are the lesson's own, and the score alone decides a pass.

  // Null if there is none.
  const CodeRow* row(std::string_view id) const;
  double code_points() const;
  bool has_hidden_rows() const;
};

// What a lab's code may not use, as shell patterns. Its banned libraries are among both lists.
struct Bans {
  std::vector<std::string> headers;  // Of the end of a path: "cub/*".
  std::vector<std::string> calls;
  std::string why;
};

// A lesson.toml, as it is for one language.
struct Lesson {
  LessonPaths paths;
  std::string title;
  std::string summary;
  std::vector<std::string> hints;  // All but the last, which is with the solution.
  Rubric rubric;
  std::vector<CaseGroup> case_groups;
  std::vector<Budget> budgets;
  std::vector<Question> questions;
  std::optional<TimingPlan> timing;
  std::optional<TuningPlan> tuning;
  const target::Target* arch = &target::kDefault;
  int min_compute_capability = 75;
  uint64_t instruction_limit = 0;  // Warp instructions in one call.
  bool is_lab = false;             // The student writes the whole file.
  Bans bans;

  const std::string& id() const { return paths.id; }
  results::Language language() const { return paths.language; }
  bool is_triton() const { return language() == results::Language::kTriton; }
  double max_score() const;
  std::vector<Case> cases(uint64_t seed) const;
};

inline constexpr uint64_t kDefaultSeed = 1;
inline constexpr std::string_view kLabPrefix = "lab-";

// A sum of points, without the rounding errors of its additions.
double as_points(double sum);

// The id of the lesson that a lab follows, or an empty one. Nothing if this is no lab.
std::optional<std::string> lesson_before_lab(const LessonPaths& paths);

// Throws a FileError with the line and cause of any mistake.
Lesson load_lesson(const LessonPaths& paths);

// Whether the lesson has an exercise in the language of `paths`. Every lesson has one in CUDA.
bool has_exercise(const LessonPaths& paths);

}  // namespace warpschool::course
