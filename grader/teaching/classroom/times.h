#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warpschool::classroom {

inline constexpr int64_t kMinute = 60;
inline constexpr int64_t kHour = 60 * kMinute;
inline constexpr int64_t kDay = 24 * kHour;

// The seconds since 1970 that a written time covers: a whole day, a minute, or one second.
struct Moment {
  int64_t first = 0;
  int64_t last = 0;

  bool is_whole_day() const { return last - first > kMinute; }
};

// "2026-10-05", then perhaps "23:59" or "23:59:59", then perhaps "Z" or "+02:00". With no offset it
// is this machine's time. Nothing for "5/10/2026", which has two readings.
std::optional<Moment> read_moment(const std::string& text);

// As read_moment, or a UsageError that says how to write it.
Moment require_moment(const std::string& text);

// The seconds of "2 days", "1 day 3 hours", "36h" or "2 Tage".
std::optional<int64_t> read_duration(const std::string& text);

// "1 day 3 hours"
std::string describe_duration(int64_t seconds);

}  // namespace warpschool::classroom
