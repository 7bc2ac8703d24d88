#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "simulator/machine/grid.h"

// Runs the blocks of a launch on several threads, on the bet that their order does not matter and
// that there is nothing to report. When the bet is lost, memory is put back as it was, and the
// caller runs the blocks in order. So nothing ever depends on the number of threads.
namespace warpschool::machine {

// The observers of one thread. They see some of the blocks, in rising order, and need not look for
// races in global memory.
class Crew {
 public:
  virtual ~Crew() = default;

  virtual std::vector<Observer*> observers() = 0;
  // Asked between blocks, and once more after on_launch_end.
  virtual bool has_found_something() const = 0;
  // Before on_launch_end, at which this crew is told the tallies of all and `other` of none.
  virtual void absorb(Crew& other) = 0;
};
using MakeCrew = std::function<std::unique_ptr<Crew>()>;

// A launch that has run to its end.
struct JointRun {
  std::unique_ptr<Crew> crew;  // It has absorbed the others.
  uint64_t steps = 0;
  uint64_t span = 0;
};

std::optional<JointRun> run_side_by_side(DeviceState& device, const Program& program,
                                         const LaunchRequest& request, unsigned threads,
                                         const MakeCrew& make_crew);

}  // namespace warpschool::machine
