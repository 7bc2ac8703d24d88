#include "simulator/target/occupancy.h"

#include "testing/catch.h"

namespace warpschool::target {
namespace {

TEST_CASE("occupancy is set by whichever resource runs out first") {
  const auto on_a100 = [](const BlockNeeds& block) {
    const results::Occupancy occupancy = occupancy_of(block, kDefault.multiprocessor);
    return std::tuple(occupancy.blocks, occupancy.share, occupancy.limit);
  };
  CHECK(on_a100({256, 32, 0}) == std::tuple(8U, 1.0, "threads"));
  CHECK(on_a100({32, 32, 0}) == std::tuple(32U, 0.5, "blocks"));
  CHECK(on_a100({256, 33, 0}) == std::tuple(6U, 0.75, "registers"));
  CHECK(on_a100({256, 64, 0}) == std::tuple(4U, 0.5, "registers"));
  CHECK(on_a100({1024, 65, 0}) == std::tuple(0U, 0.0, "registers"));
  CHECK(on_a100({256, 32, 41 << 10}) == std::tuple(3U, 0.375, "shared memory"));
  CHECK(on_a100({128, 32, 48 << 10}) == std::tuple(3U, 0.1875, "shared memory"));
  CHECK(on_a100({100, 32, 0}) == std::tuple(16U, 1.0, "threads"));
  CHECK(on_a100({2048, 16, 0}) == std::tuple(0U, 0.0, "threads"));
  CHECK(max_threads(255) == 256);
  CHECK(shared_bytes_for(2, kDefault.multiprocessor) == 81 << 10);
}

}  // namespace
}  // namespace warpschool::target
