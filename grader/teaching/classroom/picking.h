#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "course/course.h"
#include "course/starters.h"
#include "teaching/classroom/owners.h"

namespace warpschool::classroom {

// Decides which of a student's files is the kernel, and which the answers, of each lesson. What it
// has to infer becomes a note, and what it cannot decide becomes the work's problem. With `only`,
// a lesson that has that language takes no other.
class Picker {
 public:
  Picker(const course::Course& course, const std::vector<course::Lesson>& lessons,
         const FileStore& store, std::optional<results::Language> only = std::nullopt);

  Student pick(Handin handin) const;

 private:
  struct Candidate;
  using ByKind = std::map<FileKind, std::vector<const Candidate*>>;

  std::string lesson_by_path(const std::string& path, bool loosely) const;
  std::string lesson_by_text(const OwnedFile& file) const;
  std::string lab_by_entries(const Candidate& kernel) const;
  std::vector<Candidate> candidates_of(const Handin& handin, Student& student) const;
  bool is_untouched(const Candidate& candidate) const;
  const Candidate* choose(std::vector<const Candidate*> rivals, Student& student, Work& work) const;
  void keep_languages(const std::string& lesson, ByKind& by_kind, Student& student,
                      Work& work) const;
  Work work_for(const std::string& lesson, const std::vector<Candidate>& candidates,
                Student& student) const;

  const course::Course& course_;
  const FileStore& store_;
  std::optional<results::Language> only_;
  // Of the lessons being graded.
  std::map<std::string, std::map<results::Language, course::Starters>> starters_;
  std::map<std::pair<std::string, results::Language>, std::vector<std::string>> lab_entries_;
  std::set<std::string> without_questions_;
};

}  // namespace warpschool::classroom
