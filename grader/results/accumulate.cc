#include "results/accumulate.h"

#include <algorithm>

namespace warpschool::results {
namespace {

void accumulate(InstructionCounts& total, const InstructionCounts& other) {
  for (const auto& [opcode, count] : other) total[opcode] += count;
}

}  // namespace

void accumulate(Launch& total, const Launch& other) {
  total.counters += other.counters;
  total.span += other.span;
  accumulate(total.instructions, other.instructions);
  for (const LineProfile& line : other.lines) {
    const auto same = std::ranges::find_if(total.lines, [&](const LineProfile& old) {
      return old.line == line.line && old.file == line.file;
    });
    if (same == total.lines.end()) {
      total.lines.push_back(line);
    } else {
      same->counters += line.counters;
      accumulate(same->instructions, line.instructions);
    }
  }
}

}  // namespace warpschool::results
