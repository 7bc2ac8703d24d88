#pragma once

#include <chrono>
#include <memory>

#include "execution/gpu/card.h"
#include "support/descriptor.h"

namespace warpschool::gpu {

// Keeps other graders off a card, whoever runs them, so that none disturbs another's timing.
class CardLock {
 public:
  // Throws CardUnavailable if the card's turn has not come within `patience`.
  CardLock(const Card& card, std::chrono::milliseconds patience);

  // The lock that this thread already holds, or a new one: a thread must not wait for itself.
  static std::shared_ptr<CardLock> shared(const Card& card);

 private:
  support::Descriptor file_;
};

}  // namespace warpschool::gpu
