#include "study/launch_progress.h"

#include <fmt/format.h>

#include "support/text.h"

namespace warpschool::study {
namespace {

constexpr std::chrono::seconds kQuietAtFirst{1};
constexpr std::chrono::milliseconds kBetweenDrawings{100};
constexpr size_t kLongestName = 20;

}  // namespace

void LaunchProgress::show(const machine::Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (now - start_ < kQuietAtFirst || now - last_drawn_ < kBetweenDrawings) return;
  last_drawn_ = now;
  const uint64_t blocks = progress.launch.grid.volume();
  bar_.show(progress.blocks_finished, blocks,
            fmt::format("launch {}, {:.{}}: {} of {}, {} s", launches_ended_ + 1,
                        progress.launch.kernel->name, kLongestName, progress.blocks_finished,
                        support::counted(blocks, "block"),
                        std::chrono::duration_cast<std::chrono::seconds>(now - start_).count()));
}

void LaunchProgress::end_launch() {
  bar_.wipe();
  last_drawn_ = {};
  ++launches_ended_;
}

}  // namespace warpschool::study
