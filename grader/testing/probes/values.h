#pragma once

#include <cstdint>
#include <random>

#include "simulator/ptx/type.h"
#include "testing/probes/probe.h"

namespace warpschool::probes {

/// Only its raw output is used: the standard's distributions differ between libraries.
using Random = std::mt19937_64;

enum class Spread : std::uint8_t {
  kEverything,  // the type's edge values, and random ones of every size
  kTame,        // floats whose sums of products are mostly finite; each warp has its own range
  kCount,       // shift counts, around the widths of registers and far beyond
  kByte,        // the same, below 256
  kAngle,       // from -pi to pi
};

struct Column {
  ptx::Type type = ptx::Type::b32;
  Spread spread = Spread::kEverything;
};

/// One value for each thread, for source `position` of `sources`. In the first half of the threads,
/// the first two sources run through pairs of edge values: all pairs, given 2048 threads.
Words draw_values(Column column, unsigned position, unsigned sources, unsigned threads,
                  Random& random);

}  // namespace warpschool::probes
