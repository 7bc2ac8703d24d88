#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>

namespace warpschool::toolchain {

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// Takes a line of a compiler's output apart, from the left. A step that fails consumes nothing.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }

  bool skip(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  // The text before the next `mark`. Both are consumed.
  std::optional<std::string_view> until(std::string_view mark) {
    const size_t position = rest_.find(mark);
    if (position == std::string_view::npos) return std::nullopt;
    const std::string_view before = rest_.substr(0, position);
    rest_.remove_prefix(position + mark.size());
    return before;
  }

  // A decimal number, after any blanks.
  std::optional<int> number() {
    const char* const first = rest_.data() + std::min(rest_.find_first_not_of(" \t"), rest_.size());
    int value = 0;
    const auto [end, error] = std::from_chars(first, rest_.data() + rest_.size(), value);
    if (error != std::errc()) return std::nullopt;
    rest_.remove_prefix(static_cast<size_t>(end - rest_.data()));
    return value;
  }

 private:
  std::string_view rest_;
};

}  // namespace warpschool::toolchain
