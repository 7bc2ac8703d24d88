#include "simulator/machine/claims.h"

#include <algorithm>
#include <cstring>

namespace warpschool::machine {
namespace {

using Account = Claims::Account;

constexpr uint32_t kLargestPiece = 4;
constexpr size_t kAtomicsPaidAtOnce = 4096;

Claims::Use use_for(const AccessStyle& style) {
  if (style.kind == AccessKind::kLoad) return Claims::Use::kRead;
  return style.drops_result ? Claims::Use::kAccumulated : Claims::Use::kWritten;
}

uint32_t piece_for(const AccessStyle& style) {
  return style.kind == AccessKind::kLoad ? kLargestPiece : std::min(style.width, kLargestPiece);
}

bool is_all_defined(const MemoryAccess& access) {
  const Region& region = access.region;
  uint8_t common = kDefinedBit;
  const auto add = [&](unsigned lane, size_t size) {
    const ByteState* const states = region.states + (access.addresses[lane] - region.base);
    for (size_t at = 0; at < size; ++at) common &= static_cast<uint8_t>(states[at]);
  };
  if (access.contiguous) {
    add(0, size_t{kWarpSize} * access.style.width);
  } else {
    for (const unsigned lane : EachBit(access.lanes)) add(lane, access.style.width);
  }
  return common != 0;
}

}  // namespace

Account& Claims::account_of(const Allocation& allocation, const AccessStyle& style) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = accounts_.find(allocation.serial); found != accounts_.end()) {
    // Its ledger was refused.
    if (found->second.allocation == nullptr) throw NeedsOrder{};
    return found->second;
  }
  Account& account = accounts_[allocation.serial];
  const auto planned = plan_.find(allocation.serial);
  account.use = planned != plan_.end() ? Use::kWritten : use_for(style);
  account.piece_bytes = planned != plan_.end() ? planned->second : piece_for(style);
  if (account.use == Use::kWritten) {
    spend_memory(Ledger::bytes_needed(allocation, account.piece_bytes));
    account.ledger.emplace(allocation, account.piece_bytes);
  }
  account.allocation = &allocation;
  return account;
}

void Claims::plan_for(const Account& account, const AccessStyle& style) {
  const std::scoped_lock lock(mutex_);
  uint32_t& piece =
      plan_.try_emplace(account.allocation->serial, account.piece_bytes).first->second;
  piece = std::min(piece, piece_for(style));
  throw NeedsOrder{};
}

void Claims::spend_memory(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes > memory_left_) throw NeedsOrder{};
  memory_left_ -= bytes;
}

void Claims::restore_memory() const {
  for (const auto& [serial, account] : accounts_) {
    if (account.ledger) account.ledger->restore();
  }
}

void DeferredAtomic::apply() const {
  uint64_t bits = 0;
  std::memcpy(&bits, allocation->bytes + offset, width);
  bits = function(bits, value, value);
  std::memcpy(allocation->bytes + offset, &bits, width);
  std::fill_n(&allocation->states[offset], size_t(width), ByteState::kKernel);
}

Account& Claimant::account_of(const Allocation& allocation, const AccessStyle& style) {
  Account*& recent = recent_[allocation.serial % recent_.size()];
  if (!recent || recent->allocation != &allocation) recent = &claims_.account_of(allocation, style);
  return *recent;
}

void Claimant::claim(const MemoryAccess& access, uint32_t round) {
  const AccessStyle& style = access.style;
  Account& account = account_of(*access.region.allocation, style);
  if (account.use == Claims::Use::kWritten) {
    if (piece_for(style) < account.piece_bytes) claims_.plan_for(account, style);
    if (!account.ledger->claim(access, round)) throw NeedsOrder{};
  } else if (account.use != use_for(style)) {
    claims_.plan_for(account, style);
  }
  // What is said of an undefined value depends on the bytes around it, which others may be writing.
  const bool may_change = account.use != Claims::Use::kRead;
  if (may_change && style.kind != AccessKind::kStore && !is_all_defined(access)) throw NeedsOrder{};
}

void Claimant::claim_range(const Allocation& allocation, AccessKind kind) {
  if (kind != AccessKind::kLoad || account_of(allocation, {}).use != Claims::Use::kRead)
    throw NeedsOrder{};
}

bool Claimant::defers(const MemoryAccess& access) {
  const Allocation* const allocation = access.region.allocation;
  return allocation && account_of(*allocation, access.style).use == Claims::Use::kAccumulated;
}

void Claimant::defer(const DeferredAtomic& atomic) {
  if (deferred_.size() % kAtomicsPaidAtOnce == 0)
    claims_.spend_memory(kAtomicsPaidAtOnce * sizeof atomic);
  deferred_.push_back(atomic);
}

}  // namespace warpschool::machine
