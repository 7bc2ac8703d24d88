#include "simulator/runtime/blindfold.h"

#include <algorithm>
#include <cstring>

namespace warpschool::runtime {
namespace {

constexpr size_t kWordSize = sizeof(uint32_t);
// Other data may hold one decoy word by chance, and hardly two in a row.
constexpr size_t kShortestRun = 2 * kWordSize;

// Beyond these, one address could be a window through which the host sees everything.
constexpr uint64_t kLargestFlag = 8;
constexpr uint32_t kMostPolls = 512;

// The decoy of word i is a scrambled i, so that it says where its true bytes are kept.
constexpr uint32_t kFactor = 0x9E3779B1;
constexpr uint32_t kInverse = 0x0E8B2F51;
constexpr uint32_t kShift = 0x5BD1E995;
static_assert(kFactor * kInverse == 1);

std::byte decoy_at(size_t place) {
  const uint32_t word = (static_cast<uint32_t>(place / kWordSize) + kShift) * kFactor;
  return static_cast<std::byte>(word >> (place % kWordSize * 8));
}

size_t place_of(const std::byte* decoy) {
  uint32_t word = 0;
  std::memcpy(&word, decoy, kWordSize);
  return size_t{word * kInverse - kShift} * kWordSize;
}

}  // namespace

void Blindfold::allow(uint64_t bytes) {
  allowance_ = bytes;
  polls_left_ = kMostPolls;
  seen_.clear();
}

bool Blindfold::may_see(Range range) {
  if (range.size <= kLargestFlag && polls_left_ > 0 && seen_.contains(range.address)) {
    --polls_left_;
    return true;
  }
  if (range.size > allowance_) return false;
  allowance_ -= range.size;
  seen_.insert(range.address);
  return true;
}

void Blindfold::hide(std::span<std::byte> bytes) {
  size_t place = (hidden_.size() + kWordSize - 1) / kWordSize * kWordSize;
  hidden_.resize(place + bytes.size());
  for (std::byte& byte : bytes) {
    hidden_[place] = byte;
    byte = decoy_at(place++);
  }
  ends_.insert(place);
}

std::span<std::byte> Blindfold::reveal(std::span<std::byte> bytes) const {
  size_t first = bytes.size();
  size_t done = 0;
  for (size_t at = 0; at + kWordSize <= bytes.size(); ++at) {
    size_t place = place_of(&bytes[at]);
    const auto piece = ends_.upper_bound(place);
    if (piece == ends_.end()) continue;
    const auto matches = [&](size_t offset, size_t from, size_t count) {
      size_t size = 0;
      while (size < count && bytes[offset + size] == decoy_at(from + size)) ++size;
      return size;
    };
    // A single byte matches by chance too often, so part of a word counts only at an end.
    const size_t room = std::min(bytes.size() - at, *piece - place);
    size_t size = matches(at, place, room);
    if (size < room) size -= size % kWordSize;
    const size_t lead = at < kWordSize && at <= place && matches(0, place - at, at) == at ? at : 0;
    const size_t begin = at - lead;
    place -= lead;
    size += lead;
    if (size < std::min(kShortestRun, bytes.size())) continue;
    std::copy_n(&hidden_[place], size, &bytes[begin]);
    first = std::min(first, begin);
    done = begin + size;
    at = done - 1;
  }
  return done == 0 ? bytes.first(0) : bytes.subspan(first, done - first);
}

}  // namespace warpschool::runtime
