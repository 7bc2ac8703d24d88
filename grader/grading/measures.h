#pragma once

#include <set>

#include "course/formula.h"
#include "execution/toolchain/compiled.h"
#include "results/execution.h"

namespace warpschool::grading {

// Gives meaning to the names in a budget's or a reading's formula: the case's params, every
// counter, `work`, `span`, `bytes_to_host`, `leaked_bytes`, `launches`, `blocks`, `warps`,
// `threads_per_block`, `shared_bytes`, `registers`, `spill_bytes`, `kernels`,
// `executed('ld.global*.v4.*')` and `calls('cudaMalloc')`.
class Measures {
 public:
  // Without `kernels`, the three names that describe compiled code are unknown.
  Measures(const results::Execution& execution, const results::Params& params,
           const std::vector<toolchain::KernelResources>* kernels = nullptr)
      : execution_(execution), params_(params), kernels_(kernels) {}

  double of(const course::Formula& formula) const;

  struct LineValue {
    double value = 0;
    double activity = 0;  // The sum of the counts that the formula read; 0 if the line has no part.
    std::set<std::string> names;  // Of those counts.
  };
  // With only one line's counts in place of the whole case's.
  LineValue on_line(const course::Formula& formula, const results::LineProfile& line) const;

 private:
  std::optional<double> of_case(const std::string& name, const std::string& argument) const;
  std::optional<double> of_compiled(const std::string& name) const;

  const results::Execution& execution_;
  const results::Params& params_;
  const std::vector<toolchain::KernelResources>* kernels_;
};

// Whether the formula takes the value of this name.
bool reads(const course::Formula& formula, std::string_view name);

}  // namespace warpschool::grading
