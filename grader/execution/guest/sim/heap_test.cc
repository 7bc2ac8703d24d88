#include "execution/guest/sim/heap.h"

#include <array>
#include <bit>
#include <cstdlib>
#include <vector>

#include "testing/catch.h"

namespace warpschool::guest {
namespace {

// Sizes are read before any CHECK, whose own allocations could take a block's slot.

TEST_CASE("the heap knows the size of a block by its start, and of nothing else") {
  const size_t size = GENERATE(1, 1000, 1 << 20);
  const std::vector<char> block(size);
  const std::array sizes{heap_block_size(block.data()), heap_block_size(block.data() + 1),
                         heap_block_size(&size), heap_block_size(nullptr)};
  CHECK(sizes[0] >= size);
  CHECK(sizes[0] <= size + 65536);  // A large block is rounded up to whole pages.
  CHECK(sizes[1] == 0);
  CHECK(sizes[2] == 0);
  CHECK(sizes[3] == 0);
}

TEST_CASE("the heap follows a block that moves, and forgets one that is freed") {
  // As numbers, because the pointers dangle.
  const auto size_at = [](uintptr_t at) { return heap_block_size(std::bit_cast<void*>(at)); };
  void* block = std::calloc(10, 8);
  const auto first = std::bit_cast<uintptr_t>(block);
  const size_t small = size_at(first);
  void* moved = std::realloc(block, 1 << 24);
  const auto second = std::bit_cast<uintptr_t>(moved);
  const size_t left_behind = first == second ? 0 : size_at(first);
  const size_t large = size_at(second);
  std::free(moved);
  const size_t freed = size_at(second);
  CHECK(small >= 80);
  CHECK(left_behind == 0);
  CHECK(large >= 1 << 24);
  CHECK(freed == 0);
}

}  // namespace
}  // namespace warpschool::guest
