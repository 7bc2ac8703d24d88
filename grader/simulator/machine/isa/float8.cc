#include "simulator/machine/isa/float8.h"

#include <algorithm>

namespace warpschool::machine::isa {
namespace {

constexpr u32 kSign = 0x80;
constexpr u32 kNan = 0x7f;
// With one more bit of exponent, the same bits stand for a number that is 256 times smaller.
constexpr Format kWidenedE4m3{5, 3};
constexpr double kE4m3Scale = 256;

}  // namespace

u16 float8_to_half(Float8 type, u32 bits) {
  const u32 size = bits & kNan;
  if (size == kNan || (type == Float8::kE5m2 && size > 0x7c)) return kHalfFormat.nan();
  if (type == Float8::kE5m2) return bits << 8;
  return (bits & kSign) << 8 | encode(kHalfFormat, decode(kWidenedE4m3, size) * kE4m3Scale);
}

u8 to_float8(Float8 type, double value) {
  if (std::isnan(value)) return kNan;
  const u64 size = type == Float8::kE4m3
                       ? encode(kWidenedE4m3, std::min(std::abs(value), 448.0) / kE4m3Scale)
                       : encode({5, 2}, std::min(std::abs(value), 57344.0));
  return (std::signbit(value) ? kSign : 0) | size;
}

}  // namespace warpschool::machine::isa
