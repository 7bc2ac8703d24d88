#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "testing/probes/probe.h"

// A line of forms.txt is PTX statements, in which each thread works on values of its own:
//
//   <a|b|>     one form for each alternative
//   =T         a result of type T, which is a type's name or the position of a type in the opcode
//   $T, ~T     a source, drawn from all values or from tame ones; also $count, $byte and $angle
//   =T*4       four of them
//   %t0, %t1   temporaries
//   %shared    16 bytes of shared memory for the thread
//   %global    128 bytes of global memory for the thread, random at first and part of the result
//   %tile      the %global of lane 0, and so 4096 bytes for the warp
//
// "threads N" and "within RELATIVE ABSOLUTE" apply to all later lines.
namespace warpschool::probes {

struct Form {
  std::string text;  // without alternatives
  unsigned threads = 32;
  std::optional<Tolerance> tolerance;
};

std::vector<Form> parse_forms(std::string_view text);

/// Its values are seeded by its text.
Probe make_probe(const Form& form);

}  // namespace warpschool::probes
