#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "course/course.h"
#include "course/starters.h"
#include "teaching/classroom/owners.h"

namespace warpschool::classroom {

// Decides which of a student's files is the kernel, and which the answers, of each lesson. What it
// has to infer becomes a note, and what it cannot decide becomes the work's problem.
class Picker {
 public:
  Picker(const course::Course& course, const std::vector<course::Lesson>& lessons,
         const FileStore& store);

  Student pick(Handin handin) const;

 private:
  struct Candidate;

  std::string lesson_by_path(const std::string& path, bool loosely) const;
  std::string lesson_by_text(const OwnedFile& file) const;
  std::vector<Candidate> candidates_of(const Handin& handin, Student& student) const;
  bool is_untouched(const Candidate& candidate) const;
  const Candidate* choose(std::vector<const Candidate*> rivals, Student& student, Work& work) const;
  Work work_for(const std::string& lesson, const std::vector<Candidate>& candidates,
                Student& student) const;

  const course::Course& course_;
  const FileStore& store_;
  std::map<std::string, course::Starter> starters_;
  std::set<std::string> without_questions_;  // Of the lessons being graded.
};

}  // namespace warpschool::classroom
