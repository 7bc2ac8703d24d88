#include "execution/toolchain/python.h"

#include "testing/catch.h"

namespace warpschool::toolchain {

TEST_CASE("only an untested version of Triton gets a notice") {
  CHECK_FALSE(Python{.triton_version = "3.6.1"}.notice());
  for (const std::string version : {"3.5.0", "3.60.0"})
    CHECK_THAT(Python{.triton_version = version}.notice().value_or(""), testing::has_text(version));
}

}  // namespace warpschool::toolchain
