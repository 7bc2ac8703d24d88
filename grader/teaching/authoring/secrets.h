#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "teaching/authoring/edition.h"
#include "teaching/authoring/token_text.h"

namespace warpschool::course {
struct Solution;
}

namespace warpschool::authoring {

inline constexpr const char* kAllowancesFile = "solutions/public.toml";

struct Secret {
  enum class Kind : uint8_t { kSolution, kFilling, kHint, kModelAnswer, kKeys, kHiddenCases };

  std::string lesson;
  Kind kind = Kind::kSolution;

  auto operator<=>(const Secret&) const = default;
};

// "the last hint of 01-fill"
std::string describe(const Secret& secret);

// All that an edition's students must not be able to read.
class Secrets {
 public:
  // Reads all that it needs now. Every lesson must have its solution.
  Secrets(const course::Course& course, const Edition& edition);

  // Those that a file gives away, each with its first line. `path` is from the course's root.
  std::map<Secret, int> find_in(const std::string& path, const std::string& text) const;
  bool has_hidden_cases() const { return has_hidden_cases_; }

 private:
  struct Allowance {
    std::vector<std::string> files;  // Shell patterns.
    std::vector<std::string> lessons;
    bool only_fillings = true;
  };

  // All of a lab's file is its author's, the usual lines of any kernel too. So only many passages
  // together give it away.
  struct LabFile {
    std::string lesson;
    size_t passages = 0;
  };

  void read_allowances(const fs::path& file);
  void add_given_text(const course::Lesson& lesson, const Edition& edition);
  void add_solution(const std::string& id, const course::Solution& solution);
  void add_lab_file(const std::string& id, const std::string& source, results::Language language);
  void add_hidden_cases(const course::LessonPaths& paths);
  void add_text(const Secret& secret, const std::string& source);
  void add_passage(const Secret& secret, size_t hash);
  // The line at which the text starts to give away each lab that it does.
  std::map<std::string, int> labs_in(const std::vector<TokenText::Passage>& passages) const;
  bool is_allowed(const Secret& secret, const std::string& path) const;

  std::vector<Allowance> allowances_;
  std::unordered_set<size_t> given_;  // Passages that the course hands out on purpose.
  std::unordered_map<size_t, std::vector<Secret>> passages_;
  std::vector<std::pair<Secret, TokenText>> wholes_;  // Secret even if all their parts are given.
  std::map<std::string, Secret> files_;               // Secret whatever they hold.
  std::vector<LabFile> lab_files_;
  std::unordered_map<size_t, std::set<size_t>> lab_passages_;  // The lab files that have each.
  bool has_hidden_cases_ = false;
};

}  // namespace warpschool::authoring
