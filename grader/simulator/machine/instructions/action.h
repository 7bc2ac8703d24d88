#pragma once

#include <memory>
#include <utility>

#include "simulator/machine/program.h"

namespace warpschool::machine {

// The behaviour that calls `action(warp, lanes)`.
template <typename Action>
std::unique_ptr<const Behaviour> behaviour_from(Action action) {
  class Adapter final : public Behaviour {
   public:
    explicit Adapter(Action&& adapted) : action_(std::move(adapted)) {}
    void execute(Warp& warp, LaneMask lanes) const override { action_(warp, lanes); }

   private:
    Action action_;
  };
  return std::make_unique<Adapter>(std::move(action));
}

}  // namespace warpschool::machine
