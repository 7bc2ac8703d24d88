#include "course/typed_answer.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kLeadIn = "abcdefghijklmnopqrstuvwxyz ~=:#+";  // "block #39"

[[noreturn]] void refuse_number(const std::string& typed) {
  throw UnreadableAnswer(
      fmt::format("`{}` is not one number. Write only the result, such as 960.", typed));
}

// Whether `digits` is 1 to 3 digits, then groups of exactly 3, set apart by `separator`.
bool is_grouped(const std::string& digits, char separator) {
  const std::vector<std::string> groups = support::split(digits, separator);
  return groups.size() > 1 && !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
         std::all_of(groups.begin() + 1, groups.end(),
                     [](const std::string& group) { return group.size() == 3; });
}

// Which of '.' and ',' is the decimal point in `digits`; 0 if neither is.
char decimal_point(const std::string& digits, bool decimals, const std::string& typed) {
  const size_t last = digits.find_last_of(".,");
  if (last == std::string::npos) return 0;
  const char mark = digits[last];
  if (digits.find(mark) != last) return 0;
  if (digits.find_first_of(".,") != last || !is_grouped(digits, mark)) return mark;
  if (decimals == (mark == '.')) return decimals ? mark : '\0';
  throw UnreadableAnswer(
      fmt::format("`{}` could mean {} or {}{}. Write it without a thousands separator.", typed,
                  support::replace_all(digits, std::string(1, mark), ""),
                  support::replace_all(digits, ",", "."), mark == '.' ? " with decimals" : ""));
}

// Takes a number off the front of `text`.
double take_number(std::string& text, bool decimals, const std::string& typed) {
  const size_t span = std::min(text.find_first_not_of("0123456789.,_' "), text.size());
  const size_t last_digit = text.substr(0, span).find_last_of(kDigits);
  if (last_digit == std::string::npos) refuse_number(typed);
  const std::string digits = text.substr(0, last_digit + 1);
  const char point = decimal_point(digits, decimals, typed);
  const size_t point_at = point == 0 ? digits.size() : digits.rfind(point);
  std::string whole = digits.substr(0, point_at);
  if (const size_t at = whole.find_first_not_of(kDigits); at != std::string::npos) {
    if (!is_grouped(whole, whole[at])) refuse_number(typed);
    whole = support::replace_all(whole, whole.substr(at, 1), "");
  }
  const std::string number = whole + (point == 0 ? "" : "." + digits.substr(point_at + 1));
  text = number + text.substr(digits.size());
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end < text.data() + number.size()) refuse_number(typed);
  text = std::string(support::trim(end));
  return value;
}

// The one spelling of a unit of measure; empty for a word such as "threads".
std::string measure_named(const std::string& word) {
  static const std::map<std::string, std::string> kSynonyms = {
      {"b", "bytes"},   {"byte", "bytes"}, {"bit", "bits"},        {"gbps", "gb/s"},
      {"µs", "us"},     {"μs", "us"},      {"microseconds", "us"}, {"milliseconds", "ms"},
      {"seconds", "s"}, {"percent", "%"},  {"tflops", "tflop/s"},  {"gflops", "gflop/s"}};
  static const std::vector<std::string> kMeasures = support::split(
      "bytes bits k m g kb kib mb mib gb gib tb mb/s gb/s gib/s tb/s ns us ms s % gflop/s tflop/s "
      "thousand million billion 万",
      ' ');
  if (kSynonyms.contains(word)) return kSynonyms.at(word);
  return std::ranges::count(kMeasures, word) > 0 ? word : "";
}

}  // namespace

Quantity read_quantity(const std::string& typed, bool decimals) {
  std::string text = support::lowercase(support::fold_to_ascii(typed));
  text.erase(0, text.find_first_not_of(kLeadIn));
  const bool negative = text.starts_with('-');
  text.erase(0, negative ? 1 : 0);
  double value = take_number(text, decimals, typed);
  if (text.starts_with('/') || text.starts_with('^')) {
    const bool divides = text[0] == '/';
    text = std::string(support::trim(text.substr(1)));
    const double other = take_number(text, decimals, typed);
    value = divides ? value / other : std::pow(value, other);
  }
  if (text.ends_with('.')) text.pop_back();
  if (!std::isfinite(value) || text.find_first_of(kDigits) != std::string::npos)
    refuse_number(typed);
  const std::string measure = measure_named(text);
  return {negative ? -value : value, measure.empty() ? text : measure};
}

double read_number(const std::string& typed, const Question& question) {
  const Quantity quantity = read_quantity(typed, question.decimals);
  const std::string given = measure_named(quantity.unit);
  if (!given.empty() && given != measure_named(support::lowercase(question.unit))) {
    throw UnreadableAnswer(fmt::format("`{}` is in {}, and the question asks for {}.", typed, given,
                                       question.unit.empty() ? "a plain number" : question.unit));
  }
  return quantity.value;
}

std::vector<std::string> read_letters(const std::string& typed, const Options& options) {
  std::string offered;
  for (const auto& [letter, text] : options) offered += (offered.empty() ? "" : ", ") + letter;
  const std::string folded =
      support::replace_all(support::lowercase(support::fold_to_ascii(typed)), "→", " ");
  std::vector<std::string> letters;
  for (const char symbol : support::replace_all(folded, " then ", " ")) {
    if (std::string_view(" \t\n,;.()[]->\"'").find(symbol) != std::string::npos) continue;
    const std::string letter(1, symbol);
    if (!options.contains(letter)) {
      throw UnreadableAnswer(fmt::format("`{}` should be made of the letters {}.", typed, offered));
    }
    if (std::ranges::count(letters, letter) > 0) {
      throw UnreadableAnswer(fmt::format("`{}` names {} twice.", typed, letter));
    }
    letters.push_back(letter);
  }
  if (letters.empty())
    throw UnreadableAnswer(fmt::format("`{}` has none of the letters {}.", typed, offered));
  return letters;
}

std::string read_letter(const std::string& typed, const Options& options) {
  const std::vector<std::string> letters = read_letters(typed, options);
  if (letters.size() > 1)
    throw UnreadableAnswer(fmt::format("`{}` names several letters. Pick one.", typed));
  return letters.front();
}

}  // namespace warpschool::course
