#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "results/scorecard.h"
#include "teaching/classroom/file_store.h"
#include "teaching/classroom/student.h"

namespace warpschool::classroom {

struct Column {
  std::string lesson;
  std::string title;
  double max_score = 0;
};

uint64_t secret_seed();

// One of the instructor's sheets, kept so that a later run need not name it again.
struct KeptSheet {
  std::string name;
  std::string digest;  // In the store. Empty if there is no such sheet.
};

// One assignment: who handed in what, and how it is graded.
struct ClassRecord {
  uint64_t seed = 0;  // Secret. Each file is graded with a seed that follows from it.
  std::string backend = "sim";
  double speed_weight = 0;  // Points added for a speed score of 100.
  std::vector<Column> columns;
  std::vector<Student> students;
  std::vector<std::string> notes;   // Those that are of no one student.
  std::vector<std::string> absent;  // On the roster, with no submission.
  std::string due;                  // As the instructor wrote them; see times.h and late_policy.h.
  std::string late_penalty;
  std::string name_encoding;  // Of the submissions' names, where they are not UTF-8.
  KeptSheet roster;
  KeptSheet dates;
  KeptSheet groups;
  std::set<std::string> compared;  // Lessons that the instructor asked to have compared.
  std::string language;            // The name of the only one that is taken. Empty if any is.

  bool has_triton_work() const;

  // By any of a lesson's names. Throws a UsageError.
  const Column& column_named(const std::string& lesson) const;
  // By key; else by name, student id, the LMS's number, or a member of the group.
  std::vector<const Student*> students_named(const std::string& name) const;
  // The only one. Throws a UsageError.
  const Student& student_named(const std::string& name) const;
  // For each student, a name that is fit for a file and that no other has.
  std::vector<std::string> file_names() const;
};

// The one named; else beside the submissions, so that each assignment has its own, and its own
// seed. `source` is canonical.
fs::path results_folder(const fs::path& source, const std::optional<std::string>& named);

// The folder that `class grade` writes, and that `class mark` and `class export` go on from.
class ClassFolder {
 public:
  // Makes the folder if need be, closed to other users and to git.
  static ClassFolder create(const fs::path& root);
  // Throws a UsageError unless `class grade` has written there.
  static ClassFolder open(const fs::path& root);

  const fs::path& root() const { return root_; }
  fs::path data_dir() const { return root_ / "data"; }
  fs::path cache_dir() const;
  fs::path marks_file() const { return root_ / "marks.json"; }
  FileStore store() const { return FileStore(data_dir() / "files"); }
  // Keeps a second instructor's command waiting until this one is done.
  support::FileLock lock() const { return support::FileLock(data_dir() / "lock"); }

  // A new record, with a fresh seed, if there is none yet. Throws a ToolError if it is damaged.
  ClassRecord load() const;
  void save(const ClassRecord& record) const;

  std::optional<results::Scorecard> result(const std::string& job) const;
  void save_result(const std::string& job, const results::Scorecard& card) const;

 private:
  explicit ClassFolder(const fs::path& root) : root_(fs::absolute(root).lexically_normal()) {}
  fs::path record_file() const { return data_dir() / "class.json"; }
  fs::path result_file(const std::string& job) const {
    return data_dir() / "results" / (job + ".json");
  }

  fs::path root_;
};

}  // namespace warpschool::classroom
