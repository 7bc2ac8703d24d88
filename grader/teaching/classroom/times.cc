#include "teaching/classroom/times.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <ctime>

#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/sheet.h"

namespace warpschool::classroom {
namespace {

struct Unit {
  const char* name;
  int64_t seconds;
  std::string_view words;  // With those of the languages in which Moodle's lateness is read.
};

constexpr std::array kUnits{
    Unit{"week", 7 * kDay, " w week weeks "},
    Unit{"day", kDay, " d day days tag tage jour jours día días dag dagen giorno giorni "},
    Unit{"hour", kHour,
         " h hr hrs hour hours stunde stunden heure heures hora horas uur uren ora ore "},
    Unit{"minute", kMinute, " min mins minute minutes minuten minuto minutos minuut minuti "},
    Unit{"second", 1, " s sec secs second seconds sek sekunde sekunden segundo segundos secondi "}};

// Takes what fits the format off the front, or changes nothing.
bool take(const char*& text, const char* format, std::tm& fields) {
  std::tm read = fields;
  const char* const rest = ::strptime(text, format, &read);
  if (rest == nullptr) return false;
  text = rest;
  fields = read;
  return true;
}

bool is_real_date(std::tm fields) {
  constexpr int kYear2000 = 100;
  const int day = fields.tm_mday;
  ::timegm(&fields);
  return fields.tm_mday == day && fields.tm_year >= kYear2000;
}

int64_t seconds_of(std::tm fields, bool has_offset) {
  const int64_t offset = fields.tm_gmtoff;
  fields.tm_isdst = -1;
  return has_offset ? ::timegm(&fields) - offset : std::mktime(&fields);
}

}  // namespace

std::optional<Moment> read_moment(const std::string& text) {
  const std::string plain =
      support::replace_all(support::replace_all(plain_cell(text), "utc", "Z"), "z", "Z");
  const char* rest = plain.c_str();
  std::tm first{};
  const auto takes = [&](const char* format) { return take(rest, format, first); };
  if (!std::ranges::any_of(std::array{"%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y"}, takes) ||
      !is_real_date(first))
    return std::nullopt;
  if (*rest == 't' || *rest == ',') ++rest;
  const bool has_seconds = takes(" %I:%M:%S %p") || takes(" %H:%M:%S");
  const bool has_time = has_seconds || takes(" %I:%M %p") || takes(" %H:%M");
  if (has_seconds && *rest == '.') rest += std::strspn(rest, ".0123456789");
  const bool has_offset = *rest != '\0' && takes(" %z");
  if (*rest != '\0') return std::nullopt;
  std::tm last = first;
  if (!has_seconds) last.tm_sec = 59;
  if (!has_time) {
    last.tm_hour = 23;
    last.tm_min = 59;
  }
  return Moment{seconds_of(first, has_offset), seconds_of(last, has_offset)};
}

Moment require_moment(const std::string& text) {
  if (const std::optional<Moment> moment = read_moment(text)) return *moment;
  throw support::UsageError(fmt::format(
      "cannot read `{}` as a date; write the year first, as in 2026-10-05 23:59", text));
}

std::optional<int64_t> read_duration(const std::string& text) {
  constexpr const char* kNumber = "0123456789.,";
  constexpr double kLongest = 1e9;
  const std::string plain = support::replace_all(plain_cell(text), " ", "");
  double seconds = 0;
  for (size_t at = plain.starts_with('+') ? 1 : 0; at < plain.size();) {
    const size_t word = std::min(plain.find_first_not_of(kNumber, at), plain.size());
    const size_t end = std::min(plain.find_first_of("0123456789", word), plain.size());
    const std::optional<double> count = number_in_cell(plain.substr(at, word - at));
    const std::string name = " " + letters_of(plain.substr(word, end - word)) + " ";
    const auto* const unit = std::ranges::find_if(
        kUnits, [&](const Unit& each) { return each.words.find(name) != std::string_view::npos; });
    if (!count || unit == kUnits.end()) return std::nullopt;
    seconds += *count * static_cast<double>(unit->seconds);
    at = end;
  }
  if (plain.empty() || seconds > kLongest) return std::nullopt;
  return std::llround(seconds);
}

std::string describe_duration(int64_t seconds) {
  std::vector<std::string> parts;
  for (const Unit& unit : kUnits) {
    if (unit.seconds > kDay || seconds < unit.seconds || parts.size() == 2) continue;
    parts.push_back(support::counted(static_cast<uint64_t>(seconds / unit.seconds), unit.name));
    seconds %= unit.seconds;
  }
  return support::join(parts, " ");
}

}  // namespace warpschool::classroom
