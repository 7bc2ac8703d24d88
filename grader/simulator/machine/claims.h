#pragma once

#include <array>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "simulator/machine/isa/atomic.h"
#include "simulator/machine/ledger.h"

// Keeps blocks that run side by side from seeing each other through global memory.
namespace warpschool::machine {

// Thrown when what a block does could depend on the order of the blocks, or leads to a finding.
struct NeedsOrder {};

// The allocations that a launch both reads and writes, or writes in several widths, by serial:
// the bytes in a piece of each one's ledger.
using LedgerPlan = std::map<uint64_t, uint32_t>;

// How one attempt at a launch uses each allocation. Its first access decides that, unless the plan
// does, and an access that does not fit ends the attempt and improves the plan.
class Claims {
 public:
  enum class Use : uint8_t {
    kRead,
    kWritten,
    kAccumulated,  // Only by atomics whose results are unused. They take effect afterwards.
  };
  struct Account {
    const Allocation* allocation = nullptr;
    Use use = Use::kRead;
    uint32_t piece_bytes = 0;
    std::optional<Ledger> ledger;
  };

  Claims(LedgerPlan plan, uint64_t memory_allowed)
      : plan_(std::move(plan)), memory_left_(memory_allowed) {}

  // These three may be called by several threads at once.
  Account& account_of(const Allocation& allocation, const AccessStyle& style);
  [[noreturn]] void plan_for(const Account& account, const AccessStyle& style);
  void spend_memory(uint64_t bytes);

  const LedgerPlan& plan() const { return plan_; }
  void restore_memory() const;

 private:
  std::recursive_mutex mutex_;
  LedgerPlan plan_;
  uint64_t memory_left_;
  std::map<uint64_t, Account> accounts_;  // By serial.
};

// An atomic of one lane, which has yet to take effect.
struct DeferredAtomic {
  const Allocation* allocation = nullptr;
  isa::AtomicFunction function = nullptr;
  uint64_t value = 0;
  uint64_t offset : 56 = 0;
  uint64_t width : 8 = 0;

  void apply() const;
};

// One thread's way to the claims. Each method throws NeedsOrder unless the access may go ahead.
class Claimant {
 public:
  explicit Claimant(Claims& claims) : claims_(claims) {}

  // `round` counts the barriers that the whole block has passed.
  void claim(const MemoryAccess& access, uint32_t round);
  // For an access that no thread makes itself, which is granted only where nothing is written.
  void claim_range(const Allocation& allocation, AccessKind kind);

  // Whether the atomic, which has been claimed, is to be handed to `defer`.
  bool defers(const MemoryAccess& access);
  void defer(const DeferredAtomic& atomic);
  const std::deque<DeferredAtomic>& deferred() const { return deferred_; }

 private:
  Claims::Account& account_of(const Allocation& allocation, const AccessStyle& style);

  Claims& claims_;
  std::array<Claims::Account*, 64> recent_{};  // By serial.
  std::deque<DeferredAtomic> deferred_;
};

}  // namespace warpschool::machine
