#pragma once

namespace warpschool::course {

// Whether `given` is `exact` rounded to `digits` significant digits, or to more. A half may go
// either way, and "3" counts as 3.0.
bool is_rounding_of(double given, double exact, int digits);

}  // namespace warpschool::course
