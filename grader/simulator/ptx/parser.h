#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "simulator/ptx/module.h"

namespace warpschool::ptx {

/// what() reads "PTX line 12: cause".
class ParseError : public std::runtime_error {
 public:
  ParseError(std::uint32_t line, const std::string& cause)
      : std::runtime_error("PTX line " + std::to_string(line) + ": " + cause), line_(line) {}

  std::uint32_t line() const { return line_; }

 private:
  std::uint32_t line_;
};

/// Reads PTX text, up to its first NUL if it has one. Throws ParseError if it is malformed.
/// An unknown instruction is not an error. Several files, one after another, are linked.
Module parse(std::string_view text);

}  // namespace warpschool::ptx
