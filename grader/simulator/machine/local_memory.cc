#include "simulator/machine/local_memory.h"

#include <algorithm>

namespace warpschool::machine {
namespace {

constexpr uint32_t kStackLimit = 512 << 10;
constexpr uint32_t kSegmentAlignment = 16;

template <typename T>
void restride(std::vector<T>& items, size_t old_stride, size_t new_stride) {
  std::vector<T> wider(new_stride * kWarpSize);
  for (size_t lane = 0; lane < kWarpSize; ++lane) {
    std::copy_n(items.data() + lane * old_stride, old_stride, wider.data() + lane * new_stride);
  }
  items = std::move(wider);
}

}  // namespace

void LocalMemory::clear() {
  if (stride_ == 0) return;
  for (auto& stack : segments_) stack.clear();
}

std::optional<uint32_t> LocalMemory::push(unsigned lane, uint64_t size) {
  auto& stack = segments_[lane];
  const uint32_t offset =
      stack.empty() ? 0 : round_up(stack.back().offset + stack.back().size, kSegmentAlignment);
  if (stack.size() >= kMaxPlots || size > kStackLimit - offset) return std::nullopt;
  if (offset + size >= stride_) widen(std::bit_ceil(offset + size + kSegmentAlignment));
  stack.push_back({offset, static_cast<uint32_t>(size)});
  std::fill_n(&bytes_[size_t{lane} * stride_ + offset], size, std::byte{0});
  std::fill_n(&states_[size_t{lane} * stride_ + offset], size, ByteState::kUndefined);
  return plot_start(stack.size() - 1);
}

void LocalMemory::pop_to(unsigned lane, uint32_t depth) {
  if (depth < segments_[lane].size()) segments_[lane].resize(depth);
}

void LocalMemory::widen(uint32_t stride) {
  restride(bytes_, stride_, stride);
  restride(states_, stride_, stride);
  stride_ = stride;
}

Region LocalMemory::region(unsigned lane, Address address) {
  const uint32_t plot = plot_of(address);
  if (plot >= segments_[lane].size()) return {.space = Space::kLocal};
  const Segment segment = segments_[lane][plot];
  return {.space = Space::kLocal,
          .base = kLocalWindow + plot_start(plot),
          .size = segment.size,
          .bytes = &bytes_[segment.offset],
          .states = &states_[segment.offset],
          .lane_stride = stride_};
}

LaneMask LocalMemory::lanes_alike(LaneMask lanes, unsigned lane, Address address) const {
  const uint32_t plot = plot_of(address);
  const Segment model = segments_[lane][plot];
  return lanes_where(lanes, [&](unsigned other) {
    return plot < segments_[other].size() && segments_[other][plot] == model;
  });
}

void LocalMemory::copy(unsigned lane, uint32_t to_plot, ArgumentSpan to, uint32_t from_plot,
                       ArgumentSpan from) {
  const size_t start = size_t{lane} * stride_;
  const size_t target = start + segments_[lane][to_plot].offset + to.offset;
  const size_t source = start + segments_[lane][from_plot].offset + from.offset;
  const uint32_t size = std::min(to.size, from.size);
  std::copy_n(&bytes_[source], size, &bytes_[target]);
  std::copy_n(&states_[source], size, &states_[target]);
}

}  // namespace warpschool::machine
