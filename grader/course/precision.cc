#include "course/precision.h"

#include <cmath>

namespace warpschool::course {

bool is_rounding_of(double given, double exact, int digits) {
  constexpr int kMostDigits = 12;
  constexpr double kRoundoff = 1e-9;
  if (exact == 0 || !std::isfinite(exact)) return given == exact;
  const double first_place = std::floor(std::log10(std::abs(exact)));
  for (; digits <= kMostDigits; ++digits) {
    const double unit = std::pow(10.0, first_place + 1 - digits);
    const double units = given / unit;
    if (std::abs(units - std::round(units)) <= 1e-14 * std::abs(units) &&
        std::abs(given - exact) <= unit * (0.5 + kRoundoff)) {
      return true;
    }
  }
  return false;
}

}  // namespace warpschool::course
