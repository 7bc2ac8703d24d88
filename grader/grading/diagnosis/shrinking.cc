#include "grading/diagnosis/shrinking.h"

#include <algorithm>

namespace warpschool::grading {
namespace {

using results::Params;

constexpr size_t kLargestTile = 64;

class Descent {
 public:
  Descent(const SmallerCases& smaller, Params params, const FailsAlike& fails)
      : smaller_(smaller), params_(std::move(params)), fails_(fails) {}

  void run(const std::vector<size_t>& order) {
    lower_together();
    for (const size_t param : order) lower(param);
    // One param may have been held up by a later one.
    for (const size_t param : order) {
      if (takes(next_below(smaller_, params_, param))) lower(param);
    }
  }

 private:
  bool takes(const Params& params) {
    if (!fails_(params)) return false;
    params_ = params;
    return true;
  }

  // Failures start just past a power of two far more often than anywhere else, and need not go on
  // from there. So this tries 1, 2, 3, 5, 9 and so on, before it bisects.
  void lower(size_t param) {
    const std::vector<double> values = smaller_.values_below(params_, param);
    const auto fails_at = [&](size_t at) {
      return takes(smaller_.changed(params_, param, values[at]));
    };
    size_t low = 0;  // Those below it are taken to pass.
    size_t high = 0;
    while (high < values.size() && !fails_at(high)) {
      low = high + 1;
      high = std::max<size_t>(1, 2 * high);
    }
    // Some mistakes show only where a tile is whole.
    for (size_t count = 4; high >= values.size() && count <= std::min(values.size(), kLargestTile);
         count *= 2) {
      if (fails_at(count - 1)) return;
    }
    high = std::min(high, values.size());
    if (low == high || !fails_at(high - 1)) return;
    for (--high; low < high;) {
      const size_t middle = (low + high) / 2;
      if (fails_at(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
  }

  // Some mistakes show, or show alone, only while two sizes are equal.
  void lower_together() {
    for (const double bound : {1, 2, 3, 5, 9, 17, 33}) {
      Params params = params_;
      int lowered = 0;
      for (size_t param = 0; param < params.size(); ++param) {
        const std::vector<double> values = smaller_.values_below(params, param);
        const auto value = std::ranges::lower_bound(values, bound);
        if (!smaller_.is_size(param) || value == values.end()) continue;
        params = smaller_.changed(params, param, *value);
        ++lowered;
      }
      if (lowered < 2 || takes(params)) return;
    }
  }

  const SmallerCases& smaller_;
  Params params_;
  const FailsAlike& fails_;
};

}  // namespace

void shrink_params(const SmallerCases& smaller, Params params, const std::vector<size_t>& order,
                   const FailsAlike& fails) {
  Descent(smaller, std::move(params), fails).run(order);
}

Params next_below(const SmallerCases& smaller, const Params& params, size_t param) {
  const std::vector<double> values = smaller.values_below(params, param);
  return values.empty() ? params : smaller.changed(params, param, values.back());
}

std::optional<Params> halved(const SmallerCases& smaller, const Params& params,
                             std::optional<size_t> kept) {
  std::optional<std::pair<size_t, double>> largest;  // A param, and its half.
  for (size_t param = 0; param < params.size(); ++param) {
    const double value = params[param].value;
    if (param == kept || !smaller.is_size(param) ||
        (largest && value <= params[largest->first].value))
      continue;
    const std::vector<double> values = smaller.values_below(params, param);
    const auto half = std::ranges::lower_bound(values, value / 2);
    // One that must stay above another has to wait until that one is halved.
    if (half != values.end() && *half <= 0.75 * value) largest = {param, *half};
  }
  if (!largest) return std::nullopt;
  return smaller.changed(params, largest->first, largest->second);
}

}  // namespace warpschool::grading
