#include "study/tools/triton_ir.h"

#include "testing/catch.h"

namespace warpschool::tools {
namespace {

constexpr const char* kSource = "def f(x):\n  v = load(x)\n  s = sum(v)\n";

std::string outline(const std::vector<results::ListedLine>& lines) {
  std::string text;
  for (const results::ListedLine& line : lines) {
    text += std::to_string(line.line) + ":";
    for (const results::ListedInstruction& each : line.instructions) text += " " + each.text + ";";
    text += "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("an operation of Triton's library, or with a body, stands under the line that made it") {
  CHECK(outline(list_mlir(R"(#loc = loc("/a/kernel.py":1:0)
module {
  tt.func @f(%x: i32 loc("x"(#loc))) {
    %v = tt.load %x loc(#loc4)
    %s = "tt.reduce"(%v) ({
      addf loc(#loc5)
    }) : f32 loc(#loc5)
  } loc(#loc)
} loc(#loc)
#loc1 = loc("/a/kernel.py":2:6)
#loc2 = loc("/b/standard.py":291:36)
#loc3 = loc("/a/kernel.py":3:6)
#loc4 = loc("v"(#loc1))
#loc5 = loc(callsite(#loc2 at #loc3))
)",
                          kSource)) ==
        "0: module {;\n1: tt.func @f(%x: i32) {;\n2: %v = tt.load %x;\n"
        "3: %s = \"tt.reduce\"(%v) ({;   addf; }) : f32; }; };\n");
  CHECK(outline(list_llvm_ir(R"(define void @f() !dbg !3 {
  %1 = fadd, !dbg !6
}
!1 = !DIFile(filename: "kernel.py", directory: "/a")
!2 = !DIFile(filename: "standard.py", directory: "/b")
!3 = distinct !DISubprogram(name: "f", scope: !1, file: !1, line: 1)
!4 = distinct !DILexicalBlockFile(scope: !3, file: !2, discriminator: 0)
!5 = !DILocation(line: 3, column: 6, scope: !3)
!6 = !DILocation(line: 2, column: 1, scope: !4, inlinedAt: !5)
)",
                             kSource)) == "1: define void @f() {;\n3: %1 = fadd; };\n");
}

}  // namespace warpschool::tools
