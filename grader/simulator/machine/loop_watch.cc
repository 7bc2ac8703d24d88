#include "simulator/machine/loop_watch.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

#include "simulator/machine/flow_order.h"

namespace warpschool::machine {
namespace {

// Hours of simulation. A loop that needs more has a bound that nobody meant, such as size_t(-1).
constexpr double kMostStepsToCome = 1e13;
constexpr uint32_t kReach = 64;  // Instructions, from a comparison to the use of its result.
constexpr int kDepth = 4;

struct Loop {
  uint32_t first_rank = 0;
  uint32_t last_rank = 0;

  bool holds(const Instruction& instruction) const {
    return instruction.rank >= first_rank && instruction.rank <= last_rank;
  }
};

Graph successors_in(const Program& program) {
  Graph graph;
  for (const Routine& routine : program.routines) {
    for (std::vector<uint32_t>& successors : machine::successors_in(*routine.source)) {
      for (uint32_t& successor : successors) successor += routine.entry;
      graph.push_back(std::move(successors));
    }
  }
  return graph;
}

std::optional<Loop> outermost_loop(const Program& program, const Graph& successors,
                                   const std::vector<bool>& ran) {
  std::optional<Loop> outermost;
  for (uint32_t pc = 0; pc < ran.size(); ++pc) {
    if (!ran[pc]) continue;
    const uint32_t rank = program.instructions[pc].rank;
    for (const uint32_t next : successors[pc]) {
      const Loop loop{program.instructions[next].rank, rank};
      const bool goes_round = ran[next] && loop.first_rank <= rank;
      if (goes_round && (!outermost || rank > outermost->last_rank)) outermost = loop;
    }
  }
  return outermost;
}

// Those that give the predicate its value at `pc`.
void add_comparisons(const Program& program, uint32_t pc, Slot predicate, int depth,
                     std::set<uint32_t>& comparisons) {
  for (uint32_t at = pc; depth > 0 && at > 0 && pc - at < kReach;) {
    const Operands& operands = program.operands[--at];
    if (std::ranges::count(operands.results, predicate.taint, &Slot::taint) == 0) continue;
    if (program.instructions[at].source->opcode == "setp") comparisons.insert(at);
    for (const Slot source : operands.sources) {
      if (source.storage == Storage::kMask)
        add_comparisons(program, at, source, depth - 1, comparisons);
    }
    return;
  }
}

std::set<uint32_t> comparisons_that_end(const Loop& loop, const Program& program,
                                        const Graph& successors, const std::vector<bool>& ran) {
  std::set<uint32_t> comparisons;
  for (uint32_t pc = 0; pc < ran.size(); ++pc) {
    const Instruction& instruction = program.instructions[pc];
    if (!ran[pc] || !instruction.guarded || !loop.holds(instruction)) continue;
    const bool exits = instruction.source->opcode == "ret" ||
                       std::ranges::any_of(successors[pc], [&](uint32_t next) {
                         return !loop.holds(program.instructions[next]);
                       });
    if (exits) add_comparisons(program, pc, instruction.guard, kDepth, comparisons);
  }
  return comparisons;
}

double value_of(uint64_t bits, ptx::Type type) {
  if (type == ptx::Type::f32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == ptx::Type::f64) return std::bit_cast<double>(bits);
  const unsigned spare = 64 - 8 * ptx::size_of(type);
  const bool is_unsigned =
      type == ptx::Type::u16 || type == ptx::Type::u32 || type == ptx::Type::u64;
  return is_unsigned ? static_cast<double>(bits << spare >> spare)
                     : static_cast<double>(static_cast<int64_t>(bits << spare) >> spare);
}

// Summed over all live threads, so that it shrinks whichever of them has had a turn.
double gap_at(const Program& program, uint32_t comparison,
              std::span<const std::unique_ptr<Cluster>> clusters) {
  const std::vector<Slot>& sides = program.operands[comparison].sources;
  if (sides.size() < 2) return 0;
  const ptx::Type type = program.instructions[comparison].source->types().back();
  double gap = 0;
  for (const auto& cluster : clusters) {
    for (const auto& block : cluster->blocks) {
      for (const auto& warp : block->warps) {
        for (const unsigned lane : EachBit(warp->live)) {
          gap += std::abs(value_of(warp->registers.get(sides[0], lane), type) -
                          value_of(warp->registers.get(sides[1], lane), type));
        }
      }
    }
  }
  return gap;
}

}  // namespace

std::vector<uint64_t> LoopWatch::count_executions() const {
  const std::vector<Instruction>& code = grid_.program.instructions;
  std::vector<uint64_t> executions(code.size());
  for (const Tally& tally : grid_.tallies())
    executions[tally.instruction - code.data()] += tally.warps;
  return executions;
}

LoopWatch::Trend LoopWatch::look(std::span<const std::unique_ptr<Cluster>> clusters,
                                 uint64_t steps) {
  const std::vector<uint64_t> before = std::exchange(executions_, count_executions());
  std::vector<bool> ran(before.size());
  for (size_t pc = 0; pc < ran.size(); ++pc) ran[pc] = executions_[pc] != before[pc];
  const Graph successors = successors_in(grid_.program);
  const std::optional<Loop> loop = outermost_loop(grid_.program, successors, ran);
  if (!loop) return Trend::kNoNearer;

  Trend trend = Trend::kNoNearer;
  for (const uint32_t comparison : comparisons_that_end(*loop, grid_.program, successors, ran)) {
    const double gap = gap_at(grid_.program, comparison, clusters);
    const auto [entry, is_new] = records_.try_emplace({loop->last_rank, comparison}, Record{gap});
    Record& record = entry->second;
    const double gain = record.smallest_gap - gap;
    const bool shrinks = gain > 0 && gap / gain * static_cast<double>(steps) < kMostStepsToCome;
    if (is_new) trend = std::max(trend, Trend::kNewLoop);
    if (shrinks)
      trend = std::max(trend, record.has_shrunk ? Trend::kSteadilyNearer : Trend::kNearer);
    record = {std::min(record.smallest_gap, gap), shrinks};
  }
  // The loops inside this one start again with each of its rounds.
  if (trend != Trend::kNoNearer)
    records_.erase(records_.begin(), records_.lower_bound({loop->last_rank, 0}));
  return trend;
}

}  // namespace warpschool::machine
