#pragma once

#include <cstdint>
#include <map>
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
  enum class Kind : uint8_t { kSolution, kFilling, kHint, kModelAnswer, kKeys };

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

 private:
  struct Allowance {
    std::vector<std::string> files;  // Shell patterns.
    std::vector<std::string> lessons;
    bool only_fillings = true;
  };

  void read_allowances(const fs::path& file);
  void add_given_text(const course::Lesson& lesson, const Edition& edition);
  void add_solution(const std::string& id, const course::Solution& solution);
  void add_text(const Secret& secret, const std::string& source);
  void add_passage(const Secret& secret, size_t hash);
  bool is_allowed(const Secret& secret, const std::string& path) const;

  std::vector<Allowance> allowances_;
  std::unordered_set<size_t> given_;  // Passages that the course hands out on purpose.
  std::unordered_map<size_t, std::vector<Secret>> passages_;
  std::vector<std::pair<Secret, TokenText>> wholes_;  // Secret even if all their parts are given.
  std::map<std::string, Secret> files_;               // Secret whatever they hold.
};

}  // namespace warpschool::authoring
