#pragma once

#include <optional>

#include "simulator/machine/decoder.h"
#include "simulator/machine/observer.h"

// What the modifiers of a memory instruction say about ordering.
namespace warpschool::machine {

inline Scope take_scope(Decoder& decoder) {
  if (decoder.take("cluster")) return Scope::kCluster;
  return decoder.take_one_of({"cta", "gpu", "gl", "sys"}) == 0U ? Scope::kBlock : Scope::kDevice;
}

struct Semantics {
  Strength strength = Strength::kPlain;
  std::optional<Scope> release;  // A release is a fence followed by the access.
};

inline Semantics take_semantics(Decoder& decoder) {
  const Scope scope = take_scope(decoder);
  decoder.take_cache_hints();
  decoder.take_one_of({"weak", "mmio"});
  if (decoder.take_one_of({"release", "acq_rel"})) return {Strength::kAtomic, scope};
  if (decoder.take_one_of({"relaxed", "acquire"})) return {Strength::kAtomic};
  return {decoder.take_one_of({"volatile", "cv"}) ? Strength::kVolatile : Strength::kPlain};
}

}  // namespace warpschool::machine
