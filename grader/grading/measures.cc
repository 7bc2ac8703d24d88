#include "grading/measures.h"

#include <fnmatch.h>

#include <algorithm>

namespace warpschool::grading {
namespace {

bool matches(const std::string& pattern, const std::string& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::optional<double> counted(const std::string& name, const std::string& argument,
                              const results::Counters& counters,
                              const results::InstructionCounts& instructions) {
  if (const auto counter = results::counter_named(name))
    return static_cast<double>(counters[*counter]);
  if (name != "executed") return std::nullopt;
  uint64_t sum = 0;
  for (const auto& [opcode, count] : instructions) sum += matches(argument, opcode) ? count : 0;
  return static_cast<double>(sum);
}

}  // namespace

double Measures::of(const course::Formula& formula) const {
  results::InstructionCounts instructions;
  for (const results::Launch& launch : execution_.launches) {
    for (const auto& [opcode, count] : launch.instructions) instructions[opcode] += count;
  }
  return formula.evaluate([&](const std::string& name, const std::string& argument) {
    const std::optional<double> count = counted(name, argument, execution_.total(), instructions);
    return count ? count : of_case(name, argument);
  });
}

Measures::LineValue Measures::on_line(const course::Formula& formula,
                                      const results::LineProfile& line) const {
  LineValue result;
  result.value = formula.evaluate([&](const std::string& name, const std::string& argument) {
    // A line has no span of its own. Where the span is long, so is the work of some line.
    const bool is_work = (name == "work" || name == "span") && !results::find_param(params_, name);
    const std::optional<double> count =
        counted(is_work ? "warp_instructions" : name, argument, line.counters, line.instructions);
    if (!count) return of_case(name, argument);
    result.activity += *count;
    result.names.insert(argument.empty() ? name : argument);
    return count;
  });
  return result;
}

std::optional<double> Measures::of_case(const std::string& name,
                                        const std::string& argument) const {
  if (const auto param = results::find_param(params_, name)) return param;
  if (name == "launches") return static_cast<double>(execution_.launches.size());
  if (name == "work")
    return static_cast<double>(execution_.total()[results::Counter::kWarpInstructions]);
  if (name == "bytes_to_host") return static_cast<double>(execution_.bytes_to_host);
  if (name == "leaked_bytes") {
    uint64_t bytes = 0;
    for (const results::Leak& leak : execution_.leaks) bytes += leak.bytes;
    return static_cast<double>(bytes);
  }
  if (name == "calls") {
    return static_cast<double>(std::ranges::count_if(
        execution_.calls,
        [&](const results::RuntimeCall& call) { return matches(argument, call.name); }));
  }
  uint64_t blocks = 0, warps = 0, threads = 0, shared = 0, span = 0;
  for (const results::Launch& launch : execution_.launches) {
    span += launch.span;
    blocks += launch.grid.volume();
    warps += launch.grid.volume() *
             ((launch.block.volume() + results::kWarpSize - 1) / results::kWarpSize);
    threads = std::max(threads, launch.block.volume());
    shared = std::max<uint64_t>(shared, launch.shared_bytes);
  }
  if (name == "span") return static_cast<double>(span);
  if (name == "blocks") return static_cast<double>(blocks);
  if (name == "warps") return static_cast<double>(warps);
  if (name == "threads_per_block") return static_cast<double>(threads);
  if (name == "shared_bytes") return static_cast<double>(shared);
  return kernels_ != nullptr ? of_compiled(name) : std::nullopt;
}

std::optional<double> Measures::of_compiled(const std::string& name) const {
  uint32_t registers = 0, spilled = 0;
  for (const toolchain::KernelResources& kernel : *kernels_) {
    if (std::ranges::count(execution_.launches, kernel.symbol, &results::Launch::symbol) == 0)
      continue;
    registers = std::max(registers, kernel.registers);
    spilled = std::max(spilled, kernel.spill_store_bytes);
  }
  if (name == "registers") return registers;
  if (name == "spill_bytes") return spilled;
  if (name == "kernels") return static_cast<double>(kernels_->size());
  return std::nullopt;
}

bool reads(const course::Formula& formula, std::string_view name) {
  bool is_read = false;
  const course::Lookup note = [&](const std::string& asked, const std::string& /*argument*/) {
    is_read = is_read || asked == name;
    return 1.0;
  };
  if (!formula.text.empty()) formula.evaluate(note);
  return is_read;
}

}  // namespace warpschool::grading
