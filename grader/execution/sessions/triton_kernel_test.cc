#include "execution/sessions/triton_kernel.h"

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

}  // namespace warpschool::sessions
