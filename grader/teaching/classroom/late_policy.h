#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "teaching/classroom/student.h"

namespace warpschool::classroom {

// What late work costs.
class LatePolicy {
 public:
  // "10%/day", "2/hour" or "20%", then perhaps ",max=50%" and ",grace=15min". Empty costs nothing.
  // Throws a UsageError.
  explicit LatePolicy(const std::string& text);

  // The points to take off. Nothing if that depends on a time that is not known.
  std::optional<double> penalty(const Work& work, double max_points) const;

 private:
  struct Amount {
    double number = 0;
    bool percent = false;

    static std::optional<Amount> read(std::string text);
    double points(double max_points) const { return percent ? number * max_points / 100 : number; }
  };

  bool read_part(const std::string& part, bool first);

  Amount rate_;
  int64_t period_ = 0;  // Each one that has begun counts. With none, the rate is taken once.
  Amount most_{100, true};
  int64_t grace_ = 0;
};

}  // namespace warpschool::classroom
