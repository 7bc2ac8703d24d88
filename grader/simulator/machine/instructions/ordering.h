#pragma once

#include <optional>

#include "simulator/machine/decoder.h"
#include "simulator/machine/observer.h"

// What the modifiers of a memory instruction say about ordering.
namespace warpschool::machine {

inline Scope scope_of(const Decoder& decoder) {
  return decoder.has("cta") || decoder.has("cluster") ? Scope::kBlock : Scope::kDevice;
}

// A release is a fence followed by the access.
inline std::optional<Scope> release_of(const Decoder& decoder) {
  if (!decoder.has("release") && !decoder.has("acq_rel")) return std::nullopt;
  return scope_of(decoder);
}

inline Strength strength_of(const Decoder& decoder) {
  if (decoder.has("relaxed") || decoder.has("acquire") || decoder.has("release")) {
    return Strength::kAtomic;
  }
  return decoder.has("volatile") || decoder.has("cv") ? Strength::kVolatile : Strength::kPlain;
}

}  // namespace warpschool::machine
