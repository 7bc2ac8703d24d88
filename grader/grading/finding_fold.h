#pragma once

#include <string>
#include <vector>

#include "results/finding.h"
#include "results/params.h"

namespace warpschool::grading {

// One mistake fails many cases. This keeps its first finding, and says where else it showed.
class FindingFold {
 public:
  explicit FindingFold(std::string source_name) : source_name_(std::move(source_name)) {}

  // `remark` becomes a note of each finding that is new.
  void add(const std::vector<results::Finding>& findings, const results::Params& params,
           const results::Phrase& remark = {});

  // The errors or, if there are none, the warnings.
  std::vector<results::Finding> findings() const;

  // Whether one of those findings was first seen in a case with these params.
  static bool came_first_in(const results::Finding& finding, const results::Params& params);

 private:
  struct Entry {
    results::Finding finding;
    results::Params first_case;
    std::vector<size_t> additions;  // The calls of `add` that brought it.
  };

  std::string source_name_;
  std::vector<Entry> entries_;
  size_t additions_ = 0;
};

}  // namespace warpschool::grading
