#pragma once

#include <memory>
#include <utility>

#include "simulator/machine/isa/dispatch.h"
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

// The same, compiled with all that it calls for the widest vector instructions that the host has.
template <typename Action>
std::unique_ptr<const Behaviour> vectorized_behaviour_from(Action action) {
#if defined(__x86_64__)
  class Adapter final : public Behaviour {
   public:
    explicit Adapter(Action&& adapted) : action_(std::move(adapted)) {}
    [[gnu::target("avx2,fma"), gnu::flatten]] void execute(Warp& warp,
                                                           LaneMask lanes) const override {
      action_(warp, lanes);
    }

   private:
    Action action_;
  };
  if (isa::avx2_enabled()) return std::make_unique<Adapter>(std::move(action));
#endif
  return behaviour_from(std::move(action));
}

}  // namespace warpschool::machine
