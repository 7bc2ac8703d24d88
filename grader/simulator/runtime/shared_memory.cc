#include "simulator/runtime/shared_memory.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "simulator/machine/device_memory.h"
#include "support/errors.h"

namespace warpschool::runtime {
namespace {

static_assert(protocol::kReservedStart == machine::kDeviceRangeStart);
constexpr Address kStart = machine::kDeviceRangeEnd;
constexpr uint64_t kFileSize = protocol::kReservedEnd - kStart;
constexpr uint64_t kCapacity = machine::DeviceMemory::kDefaultCapacity;
constexpr uint64_t kGap = uint64_t{1} << 20;
// Each block costs the child two mappings, and Linux allows a process about 65,000.
constexpr size_t kMaxBlocks = 20'000;

}  // namespace

uint64_t page_size() {
  static const uint64_t size = sysconf(_SC_PAGESIZE);
  return size;
}

// Sealed, because a child that shrank the file would make our own accesses fault.
SharedMemory::SharedMemory()
    : file_(memfd_create("host-visible", MFD_CLOEXEC | MFD_ALLOW_SEALING)), next_offset_(kGap) {
  if (!file_ || ftruncate(file_.get(), kFileSize) != 0 ||
      fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    support::throw_errno("cannot make the memory that is shared with the program");
  }
}

SharedMemory::~SharedMemory() {
  for (const auto& [offset, bytes] : blocks_) munmap(bytes.data(), bytes.size());
}

std::optional<SharedMemory::Block> SharedMemory::allocate(uint64_t size) {
  if (size > kCapacity - bytes_in_use_ || blocks_.size() == kMaxBlocks) return std::nullopt;
  size = page_ceiling(size);
  // Freed addresses are used again last, so that a use after free is likely to fault.
  std::optional<uint64_t> offset = find_room(next_offset_, size);
  if (!offset) offset = find_room(kGap, size);
  if (!offset) return std::nullopt;
  void* view = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(),
                    static_cast<off_t>(*offset));
  if (view == MAP_FAILED) return std::nullopt;

  const std::span bytes(static_cast<std::byte*>(view), size);
  blocks_[*offset] = bytes;
  next_offset_ = *offset + size + kGap;
  bytes_in_use_ += size;
  return Block{{kStart + *offset, size}, *offset, bytes};
}

Range SharedMemory::release(Address address) {
  const std::span<std::byte> bytes = blocks_.at(address - kStart);
  madvise(bytes.data(), bytes.size(), MADV_REMOVE);
  munmap(bytes.data(), bytes.size());
  blocks_.erase(address - kStart);
  bytes_in_use_ -= bytes.size();
  return {address, bytes.size()};
}

std::optional<uint64_t> SharedMemory::find_room(uint64_t from, uint64_t size) const {
  for (auto next = blocks_.lower_bound(from);
       next != blocks_.end() && next->first < from + size + kGap; ++next) {
    from = next->first + next->second.size() + kGap;
  }
  if (from + size > kFileSize) return std::nullopt;
  return from;
}

}  // namespace warpschool::runtime
