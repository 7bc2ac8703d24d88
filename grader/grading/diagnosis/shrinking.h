#pragma once

#include <functional>

#include "grading/diagnosis/smaller_cases.h"

// Which smaller cases to try, and in what order.
namespace warpschool::grading {

using FailsAlike = std::function<bool(const results::Params&)>;

// Lowers the params that `order` lists, and goes on from each case that `fails`.
void shrink_params(const SmallerCases& smaller, results::Params params,
                   const std::vector<size_t>& order, const FailsAlike& fails);

// With that param one step lower, or as they are if it has no lower value.
results::Params next_below(const SmallerCases& smaller, const results::Params& params,
                           size_t param);

// With the largest size other than `kept` halved. Nothing if no size can be.
std::optional<results::Params> halved(const SmallerCases& smaller, const results::Params& params,
                                      std::optional<size_t> kept);

}  // namespace warpschool::grading
