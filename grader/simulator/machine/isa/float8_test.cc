#include "simulator/machine/isa/float8.h"

#include "testing/catch.h"

namespace warpschool::machine::isa {

TEST_CASE("8-bit floats convert exactly to halves, and round to even without overflowing") {
  using enum Float8;
  for (const Float8 type : {kE4m3, kE5m2}) {
    for (u32 bits = 0; bits < 256; ++bits) {
      const float value = half_to_float(float8_to_half(type, bits));
      if (std::isfinite(value)) CHECK(to_float8(type, value) == bits);
    }
  }
  CHECK(half_to_float(float8_to_half(kE4m3, 0x7e)) == 448);
  CHECK(half_to_float(float8_to_half(kE4m3, 0x81)) == -0x1p-9F);
  CHECK(std::isnan(half_to_float(float8_to_half(kE4m3, 0xff))));
  CHECK(to_float8(kE4m3, 1.0625) == 0x38);
  CHECK(to_float8(kE4m3, 1.1875) == 0x3a);
  CHECK(to_float8(kE4m3, -1e9) == 0xfe);
  CHECK(to_float8(kE5m2, HUGE_VAL) == 0x7b);
}

}  // namespace warpschool::machine::isa
