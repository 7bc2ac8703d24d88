#include "teaching/classroom/late_policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/sheet.h"
#include "teaching/classroom/times.h"

namespace warpschool::classroom {

std::optional<LatePolicy::Amount> LatePolicy::Amount::read(std::string text) {
  const bool percent = text.ends_with('%');
  if (percent) text.pop_back();
  const double number = number_in_cell(text).value_or(-1);
  if (number < 0 || (percent && number > 100)) return std::nullopt;
  return Amount{number, percent};
}

LatePolicy::LatePolicy(const std::string& text) {
  if (text.empty()) return;
  bool first = true;
  for (const std::string& part :
       support::split(support::replace_all(plain_cell(text), " ", ""), ',')) {
    if (read_part(part, std::exchange(first, false))) continue;
    throw support::UsageError(
        fmt::format("cannot read `{}` in the late penalty. Write 10%/day, 0.5/hour, 20% or "
                    "10%/day,max=50%,grace=15min",
                    part));
  }
}

bool LatePolicy::read_part(const std::string& part, bool first) {
  const size_t mark = part.find(first ? '/' : '=');
  const std::string before = part.substr(0, mark);
  const std::string after = mark == std::string::npos ? "" : part.substr(mark + 1);
  if (first) {
    const std::optional<Amount> rate = Amount::read(before);
    rate_ = rate.value_or(rate_);
    period_ = read_duration(after).value_or(read_duration("1" + after).value_or(0));
    return rate && (mark == std::string::npos || period_ > 0);
  }
  if (const std::optional<Amount> most = Amount::read(after); most && before == "max") {
    most_ = *most;
    return true;
  }
  grace_ = read_duration(after).value_or(-1);
  return before == "grace" && grace_ >= 0;
}

std::optional<double> LatePolicy::penalty(const Work& work, double max_points) const {
  if (!work.late || rate_.number == 0) return 0;
  if (work.seconds_late == 0 && (period_ > 0 || grace_ > 0 || work.extended)) return std::nullopt;
  if (grace_ > 0 && work.seconds_late <= grace_) return 0;
  const int64_t periods = period_ == 0 ? 1 : (work.seconds_late + period_ - 1) / period_;
  return std::min(static_cast<double>(periods) * rate_.points(max_points),
                  most_.points(max_points));
}

}  // namespace warpschool::classroom
