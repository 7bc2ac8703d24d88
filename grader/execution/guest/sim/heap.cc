// Stands between the program and the C library's allocator, to remember where blocks start.
#include "execution/guest/sim/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <memory>

#include "execution/guest/sim/exports.h"

extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* block, size_t size);
void __libc_free(void* block);
}

namespace warpschool::guest {
namespace {

constexpr int kSlotBits = 12;

// A newer block may take an older one's slot. That loses a check, and never invents one.
std::array<std::atomic<const void*>, size_t{1} << kSlotBits> starts;

std::atomic<const void*>& slot_of(const void* block) {
  return starts[word_of(block) * 0x9E3779B97F4A7C15 >> (64 - kSlotBits)];
}

// Faulting in a large array page by page takes longer than filling it.
void ask_for_huge_pages(void* block, size_t size) {
  constexpr size_t kHugePage = size_t{2} << 20;
  if (block != nullptr && std::align(kHugePage, kHugePage, block, size) != nullptr)
    madvise(block, size / kHugePage * kHugePage, MADV_HUGEPAGE);
}

void* remember(void* block, size_t size) {
  ask_for_huge_pages(block, size);
  slot_of(block).store(block, std::memory_order_relaxed);
  return block;
}

void* forget(void* block) {
  const void* expected = block;
  slot_of(block).compare_exchange_strong(expected, nullptr, std::memory_order_relaxed);
  return block;
}

}  // namespace

size_t heap_block_size(const void* pointer) {
  if (slot_of(pointer).load(std::memory_order_relaxed) != pointer) return 0;
  return malloc_usable_size(const_cast<void*>(pointer));
}

}  // namespace warpschool::guest

using warpschool::guest::forget;
using warpschool::guest::remember;

WARPSCHOOL_EXPORT void* malloc(size_t size) noexcept { return remember(__libc_malloc(size), size); }
WARPSCHOOL_EXPORT void* calloc(size_t count, size_t size) noexcept {
  return remember(__libc_calloc(count, size), count * size);
}
WARPSCHOOL_EXPORT void* realloc(void* block, size_t size) noexcept {
  return remember(__libc_realloc(forget(block), size), size);
}
WARPSCHOOL_EXPORT void free(void* block) noexcept { __libc_free(forget(block)); }
