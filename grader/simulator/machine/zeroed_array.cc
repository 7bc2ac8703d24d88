#include "simulator/machine/zeroed_array.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

#include "simulator/machine/address_space.h"

namespace warpschool::machine {
namespace {

// Faulting in small pages takes longer than simulating a kernel that goes through them once.
constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kLargestSmallPage = size_t{64} << 10;

// It starts on a cache line, as rows of a device's arrays do. The byte before it tells how far in.
void* calloc_aligned(size_t bytes) {
  constexpr size_t kCacheLine = 64;
  auto* const block = static_cast<uint8_t*>(std::calloc(bytes + kCacheLine, 1));
  if (block == nullptr) return nullptr;
  const size_t before = kCacheLine - reinterpret_cast<uintptr_t>(block) % kCacheLine;
  block[before - 1] = before;
  return block + before;
}

// Only the whole huge pages in it become huge, so nothing is wasted at its end.
void* map_aligned(size_t bytes) {
  void* const mapped =
      mmap(nullptr, bytes + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<uintptr_t>(mapped);
  const size_t before = round_up(address, kHugePage) - address;
  std::byte* const start = static_cast<std::byte*>(mapped) + before;
  if (before != 0) munmap(mapped, before);
  munmap(start + bytes, kHugePage - before);
  madvise(start, bytes, MADV_HUGEPAGE);
  return start;
}

}  // namespace

void ZeroedRelease::operator()(void* memory) const {
  auto* const start = static_cast<uint8_t*>(memory);
  if (bytes < kHugePage) return std::free(start - start[-1]);
  munmap(memory, bytes);
}

std::unique_ptr<void, ZeroedRelease> allocate_zeroed(size_t bytes) {
  if (bytes >= kHugePage) bytes = round_up(bytes, kLargestSmallPage);
  void* const memory = bytes < kHugePage ? calloc_aligned(bytes) : map_aligned(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return {memory, ZeroedRelease{bytes}};
}

}  // namespace warpschool::machine
