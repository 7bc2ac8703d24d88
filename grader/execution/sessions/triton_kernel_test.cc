#include "execution/sessions/triton_kernel.h"

#include "execution/sessions/missing_other.h"
#include "testing/catch.h"

namespace warpschool::sessions {

TEST_CASE("Triton's library code is charged to the user's lines that call it") {
  const std::string ptx =
      "\t.loc\t2 263 15 // standard.py:263:15 @[ standard.py:293:36 @[ my ops.py:13:26 @[ "
      "k.py:17:21 ] ] ]\n"
      "\tadd.f32 %r1, %r1, %r2; // k.py:1:1\n"
      "\t.loc\t2 9 1 // standard.py:9:1\n";
  CHECK(with_user_lines(ptx, {"/a/k.py", "/b/my ops.py"}) ==
        "\t.loc\t1000 17 21\n"
        "\t.loc\t1001 13 26, inlined_at 1000 17 21\n"
        "\tadd.f32 %r1, %r1, %r2; // k.py:1:1\n"
        "\t.loc\t2 9 1 // standard.py:9:1\n"
        "\t.file\t1000 \"k.py\"\n"
        "\t.file\t1001 \"my ops.py\"\n");
}

TEST_CASE("only a masked load with no `other` loses the zeros that Triton happens to give it") {
  const std::string ttgir = R"(
    %a = tt.load %p, %mask : tensor<32x!tt.ptr<i32>, #blocked> loc(#loc3)
    %b = tt.load %q, %mask, %cst : tensor<32x!tt.ptr<i32>, #blocked> loc(#loc4)
#loc1 = loc("/a/kernel.py":7:14)
#loc2 = loc("a"(#loc1))
#loc3 = loc(callsite(#loc2 at #loc4))
#loc4 = loc("/a/kernel.py":8:14)
)";
  const auto load = [](const std::string& place, const std::string& word, const std::string& half) {
    return "\t.loc\t1 " + place + "\n\tmov.u32 %r1, " + word + ";\n\tmov.u16 %rs1, " + half +
           ";\n\t@%p1 ld.global.v2.b32 { %r1, %r2 }, [ %rd1 + 0 ];\n";
  };
  const std::string others = load("8 14", "0x0", "0x0") + load("9 1", "0x0", "0x0");
  CHECK(with_missing_other_exposed(load("7 14", "0x0", "0x0") + others, ttgir) ==
        load("7 14", "0x7a7a7a7a", "0x7a7a") + others);
}

}  // namespace warpschool::sessions
