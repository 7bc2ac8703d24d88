#pragma once

#include <vector>

#include "course/lesson.h"

namespace warpschool::grading {

// The params that a lesson accepts, as far as its own cases show. See docs/lesson-format.md.
class SmallerCases {
 public:
  SmallerCases(const course::Lesson& lesson, uint64_t seed, const results::Params& failing);

  // The smaller values, above zero and ascending, that one param may take while the others stay.
  std::vector<double> values_below(const results::Params& params, size_t param) const;
  // Otherwise it is a choice among listed values.
  bool is_size(size_t param) const { return domains_[param].step != 0; }
  // A param that the lesson always keeps equal to it changes too.
  results::Params changed(results::Params params, size_t param, double value) const;

 private:
  // What holds between two params in every case that has just these params.
  struct Relation {
    bool equals = true;
    bool reaches = true;
    bool exceeds = true;
    bool is_multiple = true;
  };
  // Each `step`-th whole number from `least` on or, with no step, only those that are listed.
  struct Domain {
    int64_t least = 0;
    int64_t step = 0;
    std::vector<double> listed;
  };

  bool keeps_relations(const results::Params& params, size_t param, double value) const;

  std::vector<Domain> domains_;                   // By param.
  std::vector<std::vector<Relation>> relations_;  // By the larger param, then the smaller.
};

}  // namespace warpschool::grading
