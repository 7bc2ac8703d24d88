#pragma once

#include <vector>

#include "grading/case_runner.h"
#include "grading/comparison.h"

namespace warpschool::grading {

// Looks at a case's results in place of the usual comparison, to explain them.
class Witness {
 public:
  virtual ~Witness() = default;

  // The lesson has read an element through Buffer::operator[].
  virtual void note_read(uint64_t buffer, size_t index) = 0;
  // The two lists are parallel, and `comparison.buffer` is in the first.
  virtual void examine(const Comparison& comparison,
                       const std::vector<lesson::BufferRequest>& requests,
                       const std::vector<CaseBuffer>& buffers) = 0;
};

}  // namespace warpschool::grading
