#include "simulator/checks/provenance/memory_tags.h"

#include <algorithm>
#include <cstring>

#include "simulator/checks/provenance/calculator.h"

namespace warpschool::provenance {
namespace {

using machine::Address;
using machine::ByteState;
using machine::MemoryAccess;
using ptx::Type;

// As the buffer's label says, or else the access.
Type element_type(const MemoryAccess& access) {
  const machine::BufferLabel& label = access.region.allocation->label;
  switch (label.element_size) {
    case 1:
      return Type::u8;
    case 2:
      return label.element_name == "half" ? Type::f16 : Type::s16;
    case 4:
      return label.element_name == "float" ? Type::f32 : Type::s32;
    case 8:
      return label.element_name == "double" ? Type::f64 : Type::s64;
    default:
      return ptx::size_of(access.style.type) <= access.style.width ? access.style.type : Type::u8;
  }
}

uint64_t bits_at(const std::byte* bytes, size_t size) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes, size);
  return bits;
}

}  // namespace

void MemoryTags::begin_launch(machine::Dim3 grid, machine::Dim3 block) {
  grid_ = grid;
  block_ = block;
  private_.clear();
}

void MemoryTags::clear() { global_.clear(); }

Tag* MemoryTags::private_tags(const machine::Place& place, unsigned lane, Address address) {
  constexpr uint64_t kThreads = uint64_t{machine::kMaxWarps} * machine::kWarpSize;
  const uint64_t owner =
      place.residence * (kThreads + 1) + (machine::space_of(address) == ptx::Space::kLocal
                                              ? uint64_t{place.warp} * machine::kWarpSize + lane
                                              : kThreads);
  return private_.at(owner * machine::kWindowSize + address % machine::kWindowSize);
}

Thread MemoryTags::thread_at(const machine::Place& place, unsigned lane) const {
  const uint64_t number = uint64_t{place.warp} * machine::kWarpSize + lane;
  return {results::index_in(place.block, grid_),
          results::index_in(machine::coordinates_of(number, block_), block_)};
}

void MemoryTags::load(const MemoryAccess& access, unsigned lane, Line line, Tag* tags) {
  const machine::Region& region = access.region;
  const Address address = access.addresses[lane];
  const uint32_t width = access.style.width;
  if (region.space == ptx::Space::kParam) {
    std::fill_n(tags, width, 0);
    return;
  }
  if (region.allocation == nullptr) {
    std::copy_n(private_tags(access.place, lane, address), width, tags);
    return;
  }
  const Type type = element_type(access);
  const uint32_t size = ptx::size_of(type);
  const Cell* const cells = global_.at(address);
  ValueId fresh = 0;
  for (uint32_t byte = 0; byte < width; ++byte) {
    const uint64_t offset = address - region.base + byte;
    if (offset % size == 0) fresh = 0;
    const bool by_kernel = region.states[offset] == ByteState::kKernel;
    if (by_kernel && cells[byte].store != 0 && cells[byte].byte == region.bytes[offset]) {
      tags[byte] = cells[byte].tag;
      continue;
    }
    const uint64_t start = offset - offset % size;
    // An element may be read in parts, one after the other.
    if (fresh == 0 && start != offset && !record_.loads.empty() &&
        record_.loads.back().address == region.base + start) {
      fresh = record_.loads.back().value;
    }
    if (fresh == 0) {
      const uint64_t bits =
          bits_at(region.bytes + start, std::min<uint64_t>(size, region.size - start));
      fresh = record_.add({.number = number_of(bits, type),
                           .load = static_cast<uint32_t>(record_.loads.size()),
                           .line = line,
                           .operation = by_kernel ? Operation::kUnknown : Operation::kInput,
                           .type = type});
      record_.loads.push_back({region.base + start, fresh, thread_at(access.place, lane)});
    }
    tags[byte] = tag_of(fresh, offset % size);
  }
}

void MemoryTags::store(const MemoryAccess& access, unsigned lane, Line line, const Tag* tags,
                       const std::byte* bytes) {
  const Address address = access.addresses[lane];
  const uint32_t width = access.style.width;
  if (access.region.allocation == nullptr) {
    std::copy_n(tags, width, private_tags(access.place, lane, address));
    return;
  }
  const Calculator calculator(record_, line);
  const Type type = element_type(access);
  const uint32_t size = std::min(ptx::size_of(type), width);
  Cell* const cells = global_.at(address);
  for (uint32_t first = 0; first < width; first += size) {
    const ValueId value =
        size < ptx::size_of(type)
            ? calculator.unknown()
            : calculator.kept(calculator.read(tags + first, bits_at(bytes + first, size), type),
                              type);
    const auto store = static_cast<StoreId>(record_.stores.size());
    record_.stores.push_back({value, cells[first].store, line, thread_at(access.place, lane),
                              access.style.kind == machine::AccessKind::kAtomic});
    for (uint32_t byte = first; byte < first + size; ++byte)
      cells[byte] = {tags[byte], store, bytes[byte]};
  }
}

void MemoryTags::copy_local(const machine::Place& place, unsigned lane, Address to, Address from,
                            uint32_t size) {
  for (uint32_t byte = 0; byte < size; ++byte) {
    const Tag tag = *private_tags(place, lane, from + byte);
    *private_tags(place, lane, to + byte) = tag;
  }
}

StoreId MemoryTags::last_store(Address element, std::span<const std::byte> bytes) {
  for (size_t byte = 0; byte < bytes.size(); ++byte) {
    if (global_.at(element + byte)->byte != bytes[byte]) return 0;
  }
  return global_.at(element)->store;
}

}  // namespace warpschool::provenance
