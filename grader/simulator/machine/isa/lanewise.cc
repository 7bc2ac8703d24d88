#include "simulator/machine/isa/lanewise.h"

namespace warpschool::machine::isa {
namespace {

template <class T>
void blend(T* __restrict destination, const T* __restrict values, LaneMask active) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const auto chosen = static_cast<T>((active & kLaneBits[lane]) != 0 ? -1 : 0);
    destination[lane] = (values[lane] & chosen) | (destination[lane] & ~chosen);
  }
}

}  // namespace

void write_lanes(void* destination, const Lanes32& values, LaneMask active) {
  blend(static_cast<u32*>(destination), values.data(), active);
}

void write_lanes(void* destination, const Lanes64& values, LaneMask active) {
  blend(static_cast<u64*>(destination), values.data(), active);
}

}  // namespace warpschool::machine::isa
