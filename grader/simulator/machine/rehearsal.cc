#include "simulator/machine/rehearsal.h"

#include <algorithm>
#include <array>

#include "simulator/machine/loaded_module.h"
#include "simulator/machine/scheduler.h"

namespace warpschool::machine {
namespace {

constexpr uint64_t kMostSteps = 1'000'000;

// Puts back, as it is destroyed, what was written to global memory.
class UndoLog final : public Observer {
 public:
  UndoLog() = default;
  UndoLog(const UndoLog&) = delete;
  UndoLog& operator=(const UndoLog&) = delete;
  ~UndoLog() override {
    for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
      std::copy_n(entry->old_bytes.begin(), entry->size, entry->bytes);
      std::copy_n(entry->old_states.begin(), entry->size, entry->states);
    }
  }

  bool watches_accesses() const override { return true; }
  void on_access(const MemoryAccess& access) override {
    const Region& region = access.region;
    if (region.space != Space::kGlobal || access.style.kind == AccessKind::kLoad) return;
    for (const unsigned lane : EachBit(access.lanes)) {
      const uint64_t offset = region.offset_of(access.addresses[lane], lane);
      Entry& entry = entries_.emplace_back(
          Entry{region.bytes + offset, region.states + offset, access.style.width});
      std::copy_n(entry.bytes, entry.size, entry.old_bytes.begin());
      std::copy_n(entry.states, entry.size, entry.old_states.begin());
    }
  }

 private:
  struct Entry {
    std::byte* bytes = nullptr;
    ByteState* states = nullptr;
    uint32_t size = 0;
    std::array<std::byte, kMaxAccessWidth> old_bytes{};
    std::array<ByteState, kMaxAccessWidth> old_states{};
  };

  std::vector<Entry> entries_;
};

// The heap, bulk copies and tensor maps change memory in ways that the log does not see.
bool can_be_undone(const Program& program) {
  const auto is_of_heap = [&](const ptx::Operand& operand) {
    if (operand.kind != ptx::Operand::Kind::kSymbol ||
        operand.symbol.kind != ptx::Symbol::Kind::kFunction) {
      return false;
    }
    const std::string& name = program.module->code().functions[operand.symbol.index].name;
    return name == "malloc" || name == "free";
  };
  return std::ranges::none_of(program.instructions, [&](const Instruction& instruction) {
    const ptx::Instruction& source = *instruction.source;
    return source.has("bulk") || source.opcode == "tensormap" ||
           std::ranges::any_of(source.operands, is_of_heap);
  });
}

}  // namespace

bool rehearse(const LaunchContext& launch, uint64_t block, std::vector<Observer*> observers) {
  LaunchRequest request = launch.request;
  if (request.cooperative || request.cluster_shape().volume() != 1 ||
      !can_be_undone(launch.program)) {
    return false;
  }
  request.only_block = block;
  request.instruction_limit = kMostSteps;
  request.is_patient = false;
  request.on_progress = {};
  request.block_order = results::BlockOrder::kForward;

  UndoLog undo;
  observers.push_back(&undo);
  const uint64_t clock = launch.device->clock;
  Grid grid(*launch.device, launch.program, request, observers);
  grid.notify(&Observer::on_launch_begin, grid.context);
  const bool finished = !run_grid(grid);
  launch.device->clock = clock;
  return finished;
}

}  // namespace warpschool::machine
