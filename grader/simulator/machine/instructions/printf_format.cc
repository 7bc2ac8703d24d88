#include "simulator/machine/instructions/printf_format.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <optional>

#include "simulator/machine/address_space.h"

namespace warpschool::machine {
namespace {

constexpr int kWidestField = 1024;

template <typename Value>
std::string printed(const std::string& specification, Value value) {
  const int length = std::snprintf(nullptr, 0, specification.c_str(), value);
  std::string text(std::max(length, 0), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

bool is_one_of(char c, std::string_view choices) {
  return choices.find(c) != std::string_view::npos;
}

class Formatter {
 public:
  Formatter(std::string_view format, Address arguments, PrintfSource& source)
      : rest_(format), next_(arguments), source_(source) {}

  Printed run() {
    while (!rest_.empty()) {
      const std::string_view start = rest_;
      if (!take("%")) {
        result_.text += take_any();
      } else if (take("%")) {
        result_.text += '%';
      } else if (const auto text = conversion()) {
        result_.text += *text;
      } else {
        result_.text += start.substr(0, start.size() - rest_.size());
      }
    }
    return std::move(result_);
  }

 private:
  char take_any() {
    if (rest_.empty()) return '\0';
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  std::optional<char> take(std::string_view choices) {
    if (rest_.empty() || !is_one_of(rest_.front(), choices)) return std::nullopt;
    return take_any();
  }

  uint64_t argument(uint32_t size) {
    ++result_.arguments;
    next_ = round_up(next_, size) + size;
    return source_.value_at(next_ - size, size);
  }

  int number() {
    if (take("*")) return std::clamp(static_cast<int>(argument(4)), -kWidestField, kWidestField);
    int value = 0;
    while (const auto digit = take("0123456789")) {
      value = std::min(value * 10 + (*digit - '0'), kWidestField);
    }
    return value;
  }

  // The specification is rebuilt from checked parts, so the program's text never reaches snprintf.
  std::optional<std::string> conversion() {
    std::string specification = "%";
    while (const auto flag = take("-+ #0")) specification += *flag;
    if (const int width = number(); width != 0) specification += std::to_string(width);
    const int precision = take(".") ? number() : -1;
    if (precision >= 0) specification += "." + std::to_string(precision);
    std::string length;
    while (const auto letter = take("hlzjtL")) length += *letter;

    const char kind = take_any();
    if (is_one_of(kind, "diouxX")) return integer(specification, length, kind);
    if (is_one_of(kind, "eEfFgGaA")) {
      return printed(specification + kind, std::bit_cast<double>(argument(8)));
    }
    if (kind == 'c') return printed(specification + kind, static_cast<int>(argument(4)));
    if (kind == 'p') return printed("0x%llx", static_cast<unsigned long long>(argument(8)));
    if (kind != 's') return std::nullopt;
    const Address address = argument(8);
    const std::string text =
        address == 0 ? "(null)" : source_.string_at(address, static_cast<size_t>(precision));
    return printed(specification + kind, text.c_str());
  }

  std::string integer(const std::string& specification, const std::string& length, char kind) {
    if (length.empty() || length == "h" || length == "hh") {
      return printed(specification + length + kind, static_cast<int>(argument(4)));
    }
    return printed(specification + "ll" + kind, static_cast<long long>(argument(8)));
  }

  std::string_view rest_;
  Address next_;
  PrintfSource& source_;
  Printed result_;
};

}  // namespace

Printed format_printf(std::string_view format, Address arguments, PrintfSource& source) {
  return Formatter(format, arguments, source).run();
}

}  // namespace warpschool::machine
