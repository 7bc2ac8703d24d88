#include "simulator/runtime/buffers.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>

#include "results/say.h"
#include "simulator/runtime/refusal.h"

namespace warpschool::runtime {
namespace {

constexpr size_t kMaxSites = 4096;

Phrase name_of(Place place) {
  switch (place) {
    case Place::kPageable:
      return say<"place.pageable">();
    case Place::kRegistered:
      return say<"place.registered">();
    case Place::kPinned:
      return say<"place.pinned">();
    case Place::kManaged:
      return say<"place.managed">();
    case Place::kDevice:
      break;
  }
  return say<"place.device">();
}

Refusal out_of_memory(uint64_t size, const machine::DeviceMemory& memory) {
  const bool wrapped = size >> 62 != 0;
  return {CudaError::kMemoryAllocation,
          say<"memory.full(bytes, mebibytes, wrapped)">(size, memory.capacity() >> 20, wrapped)};
}

}  // namespace

Address Buffers::allocate(Place place, uint64_t size, const Stack& site) {
  if (size == 0) return 0;
  const machine::BufferLabel label = label_for(site);
  const std::optional<Address> base =
      place == Place::kDevice ? memory_.allocate(size, label) : allocate_shared(size, label);
  if (!base) throw out_of_memory(size, memory_);
  buffers_[*base] = {place, size};
  if (place == Place::kDevice) ++device_buffers_;
  return *base;
}

std::optional<Address> Buffers::allocate_shared(uint64_t size, const machine::BufferLabel& label) {
  const std::optional<SharedMemory::Block> block = shared_.allocate(size);
  if (!block) return std::nullopt;
  if (!memory_.map_external(block->pages.address, block->bytes.first(size), label)) {
    shared_.release(block->pages.address);
    return std::nullopt;
  }
  guest_.map(block->pages, block->offset);
  return block->pages.address;
}

void Buffers::register_host(Range range, const Stack& site) {
  if (range.address == 0 || range.size == 0 || is_reserved(range.address)) {
    throw Refusal(CudaError::kInvalidValue, say<"memory.cannot_register(bytes, address)">(
                                                range.size, describe(range.address)));
  }
  uint64_t registered = 0;
  for (const auto& [base, buffer] : buffers_) registered += buffer.mirror.size();
  if (range.size > memory_.capacity() - registered) throw out_of_memory(range.size, memory_);

  Buffer buffer{.place = Place::kRegistered, .size = range.size};
  buffer.mirror.resize(range.size);
  if (range.address + range.size < range.address ||
      !memory_.map_external(range.address, buffer.mirror, label_for(site))) {
    throw Refusal(CudaError::kHostMemoryAlreadyRegistered, say<"memory.registered_twice">());
  }
  buffers_[range.address] = std::move(buffer);
}

void Buffers::share_variable(Address base) {
  if (buffers_.contains(base)) return;
  machine::Allocation& variable = require({base, 0}, say<"role.variable">());
  const uint64_t lead = base - page_floor(base);
  const std::optional<SharedMemory::Block> block = shared_.allocate(lead + variable.size);
  if (!block) throw out_of_memory(variable.size, memory_);
  std::copy_n(variable.bytes, variable.size, block->bytes.data() + lead);
  variable.bytes = block->bytes.data() + lead;
  guest_.map({page_floor(base), block->pages.size}, block->offset);
  buffers_[base] = {.place = Place::kManaged, .size = variable.size, .is_variable = true};
}

void Buffers::release(Address base) {
  const Place place = buffers_.at(base).place;
  memory_.release(base);
  if (place == Place::kDevice) --device_buffers_;
  if (place == Place::kPinned || place == Place::kManaged) {
    guest_.protect(shared_.release(base), PROT_NONE);
  }
  buffers_.erase(base);
}

void Buffers::forget_contents(Address base) {
  machine::Allocation& buffer = require({base, 0}, say<"role.buffer">());
  std::fill_n(buffer.states.data(), buffer.size, machine::ByteState::kUndefined);
}

SharedMemory::Block Buffers::lend(uint64_t size) {
  const std::optional<SharedMemory::Block> block = shared_.allocate(size + 1);
  if (!block) throw out_of_memory(size, memory_);
  guest_.map(block->pages, block->offset);
  return *block;
}

void Buffers::release_all() {
  std::vector<Address> bases;
  for (const auto& [base, buffer] : buffers_) {
    if (!buffer.is_variable) bases.push_back(base);
  }
  for (const Address base : bases) release(base);
}

std::pair<const Address, Buffers::Buffer>* Buffers::find(Address address) {
  auto next = buffers_.upper_bound(address);
  if (next == buffers_.begin()) return nullptr;
  --next;
  return address - next->first < next->second.size ? &*next : nullptr;
}

Place Buffers::place_of(Address address) {
  if (const auto* found = find(address)) return found->second.place;
  if (!is_reserved(address)) return Place::kPageable;
  return address < machine::kDeviceRangeEnd ? Place::kDevice : Place::kPinned;
}

machine::Allocation& Buffers::require(Range range, const Phrase& role) {
  machine::Allocation* found = memory_.nearest(range.address);
  if (found == nullptr || found->freed || !found->contains(range.address, 0)) {
    throw Refusal(CudaError::kInvalidValue,
                  say<"memory.no_buffer(role, address)">(role, describe(range.address)));
  }
  if (found->contains(range.address, range.size)) return *found;
  const uint64_t offset = range.address - found->base;
  throw Refusal(CudaError::kInvalidValue,
                say<"memory.too_small(role, buffer, bytes, needed, offset)">(
                    role, found->label.name, found->size, range.size, offset));
}

Phrase Buffers::describe(Address address) {
  if (address == 0) return say<"address.null">();
  const Place place = place_of(address);
  if (place == Place::kPageable)
    return guest_.has_memory_at(address) ? name_of(place) : say<"address.wild">();
  const machine::Allocation* found = memory_.nearest(address);
  if (found == nullptr) return say<"address.unknown">();
  const std::string& name = found->label.name;
  if (found->freed) return say<"address.freed(buffer)">(name);
  if (found->contains(address, 1))
    return say<"address.inside(place, buffer)">(name_of(place), name);
  return say<"address.outside(buffer, offset, bytes)">(
      name, static_cast<int64_t>(address - found->base), found->size);
}

machine::BufferLabel Buffers::label_for(const Stack& site) {
  if (!site_numbers_.contains(site)) {
    if (sites_.size() == kMaxSites) return {"buffer"};
    site_numbers_[site] = sites_.size();
    sites_.push_back(site);
  }
  return {fmt::format("{}{}", kUnnamedBuffer, site_numbers_[site])};
}

}  // namespace warpschool::runtime
