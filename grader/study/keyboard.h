#pragma once

#include <chrono>
#include <optional>

namespace warpschool::study {

// While one of these exists, the terminal on standard input gives single keys and echoes none. It
// is put back on destruction, on any signal that ends the program, and for as long as Ctrl-Z
// suspends it. Only one may exist at a time.
class Keyboard {
 public:
  // Not keys that one types: the input has ended, or the program is back from Ctrl-Z.
  static constexpr char kEnd = '\004';
  static constexpr char kRedraw = '\014';

  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  // Nothing if no key comes in that time. Arrows and function keys count as none.
  std::optional<char> next_key(std::chrono::milliseconds patience) const;
};

}  // namespace warpschool::study
