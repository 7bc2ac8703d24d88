#include "simulator/machine/instructions/builtins.h"

#include <algorithm>
#include <cstring>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/printf_format.h"
#include "simulator/machine/transfer.h"
#include "simulator/ptx/kernel_name.h"

namespace warpschool::machine {
namespace {

constexpr size_t kOutputLimit = 1 << 20;
constexpr size_t kLongestString = 4096;
constexpr uint64_t kHeapCapacity = uint64_t{64} << 20;
constexpr uint64_t kHeapOverhead = 256;  // For each allocation.
constexpr uint64_t kStepsPerLane = 64;
constexpr uint64_t kStepsPerAllocation = 512;

// One thread inside a built-in function.
class Caller final : public PrintfSource {
 public:
  Caller(Warp& warp, unsigned lane, const CallOperands& operands)
      : warp_(warp), lane_(lane), operands_(operands) {}

  uint64_t argument(size_t index) {
    const ArgumentSpan span = operands_.arguments[index];
    return load(argument_area() + span.offset, span.size >= 8 ? 8 : 4, Use::kAddress);
  }

  void set_result(uint64_t value) {
    if (operands_.results.empty()) return;
    const ArgumentSpan span = operands_.results.front();
    const Region area = locate(warp_, argument_area(), lane_);
    const uint64_t offset = area.offset_of(area.base + span.offset, lane_);
    const size_t size = std::min<size_t>(span.size, sizeof value);
    std::memcpy(area.bytes + offset, &value, size);
    std::fill_n(area.states + offset, size, ByteState::kKernel);
  }

  uint64_t value_at(Address address, uint32_t size) override {
    return load(address, size, Use::kPrinted);
  }

  std::string string_at(Address address, size_t longest) override {
    longest = std::min(longest, kLongestString);
    const Region region = locate(warp_, address, lane_);
    if (!region.bytes || address - region.base >= region.size) {
      value_at(address, 1);  // To report the fault.
      return {};
    }
    const auto* text =
        reinterpret_cast<const char*>(region.bytes + region.offset_of(address, lane_));
    const size_t room = std::min<uint64_t>(region.size - (address - region.base), longest);
    return {text, std::find(text, text + room, '\0')};
  }

  void allocate() {
    DeviceState& device = warp_.grid.device;
    const uint64_t size = argument(0);
    warp_.block.steps += kStepsPerAllocation;
    std::optional<Address> address;
    if (size < kHeapCapacity && device.heap_bytes + size + kHeapOverhead <= kHeapCapacity) {
      address = device.memory.allocate(size, {}, 0, AllocationKind::kDeviceHeap);
      // Making room may have forgotten freed allocations.
      std::ranges::fill(warp_.grid.last_allocations, nullptr);
    }
    if (address) device.heap_bytes += size + kHeapOverhead;
    set_result(address.value_or(0));
  }

  void release() {
    DeviceState& device = warp_.grid.device;
    const Address address = argument(0);
    if (address == 0) return;
    const Allocation* allocation = device.memory.find(address);
    if (allocation && allocation->kind == AllocationKind::kDeviceHeap &&
        device.memory.release(address)) {
      device.heap_bytes -= allocation->size + kHeapOverhead;
      return;
    }
    Lanes64 addresses{};
    addresses[lane_] = address;
    const AccessStyle style{.kind = AccessKind::kStore, .width = 1};
    const Region region = locate(warp_, address, lane_);
    warp_.grid.notify(&Observer::on_fault,
                      MemoryAccess{warp_.place, style, region, addresses, lane_bit(lane_)},
                      Fault::kNotFromMalloc);
  }

  void print() {
    std::string& output = warp_.grid.output;
    if (output.size() >= kOutputLimit) {
      set_result(0);
      return;
    }
    const Printed printed =
        format_printf(string_at(argument(0), kLongestString), argument(1), *this);
    output.append(printed.text, 0, kOutputLimit - output.size());
    set_result(printed.arguments);
  }

  void fail_assertion() {
    warp_.stop(Stop::Cause::kAssert, warp_.running, string_at(argument(0), kLongestString));
  }

 private:
  Address argument_area() const {
    return kLocalWindow + plot_start(warp_.stacks[lane_].frames.back().first_plot);
  }

  uint64_t load(Address address, uint32_t size, Use use) {
    Request request{lane_bit(lane_), {}};
    request.addresses[lane_] = address;
    LaneBytes data;
    Taint taint;
    load_lanes(warp_, {.traffic = Traffic::kImplied, .width = size}, request, data, {&taint, 1});
    if (taint.lanes != 0) warp_.use(taint, use);
    uint64_t value = 0;
    std::memcpy(&value, &data[size_t{lane_} * size], size);
    return value;
  }

  Warp& warp_;
  unsigned lane_;
  const CallOperands& operands_;
};

struct Builtin {
  std::string_view name;
  size_t arguments;
  void (Caller::*action)();
};

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"vprintf", 2, &Caller::print},
    {"__assertfail", 5, &Caller::fail_assertion},
    {"malloc", 1, &Caller::allocate},
    {"free", 1, &Caller::release},
});

}  // namespace

Decoded decode_builtin(const std::string& name, CallOperands operands) {
  const auto* builtin = std::ranges::find(kBuiltins, name, &Builtin::name);
  if (builtin == kBuiltins.end() || builtin->arguments != operands.arguments.size()) {
    throw Undecodable{"a call of `" + ptx::kernel_name(name) + "` in device code"};
  }
  return {behaviour_from([builtin, operands = std::move(operands)](Warp& warp, LaneMask lanes) {
    warp.grid.require_order();
    for (const unsigned lane : EachBit(lanes)) {
      warp.block.steps += kStepsPerLane;
      (Caller(warp, lane, operands).*builtin->action)();
    }
  })};
}

}  // namespace warpschool::machine
