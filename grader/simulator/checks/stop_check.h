#pragma once

#include "simulator/checks/check.h"

namespace warpschool::checks {

// assert, timeout, unsupported and crash: whatever ends a launch early.
class StopCheck final : public Check {
 public:
  using Check::Check;

  void on_stop(const machine::Stop& stop) override;
};

}  // namespace warpschool::checks
