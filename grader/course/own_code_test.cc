#include "course/edit_rule.h"
#include "report/wording.h"
#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::course {
namespace {

using testing::has_text;
using Rows = std::vector<std::pair<std::string, std::string>>;

constexpr const char* kHeader = R"(namespace tile {
constexpr int kWarpSize = 32;
struct Tile { int slot; };
__device__ bool operator<(Tile a, int n) { return a.slot < n; }
template <class T, class Combine> __device__ T fold(T value, Combine combine) {
  return combine(value, exchange(value));
}
})";

const MarkedSource kStarter = MarkedSource::parse(R"(#include <cassert>
#include "tile.cuh"
constexpr int kThreads = 128;
struct Summary { float max, sum; };
enum Mode { kAdd };
template <int kWidth> __device__ float merge(float a, float b) { return fmaxf(a * 2, b + 1); }
__device__ float sigmoid(float x) { return /*[blank sigmoid]*/ x /*[end]*/; }
__global__ void sum(float* out, int n, Mode mode) {
  const int first = /*[blank first]*/ threadIdx.x /*[end]*/;
  for (int trip = 0; trip < 4; ++trip) {
    /*[blank owner]*/ int i = first; /*[end]*/
    /*[guard mask]*/ if (i < n) /*[end]*/ {
      out[i] = tile::fold(merge<4>(threadIdx.x, kThreads), mode == kAdd);
    }
    /*[guard short]*/ if (trip < n) /*[end]*/ out[trip] = /*[blank value]*/ 1 /*[end]*/;
    __syncwarp();
    /*[blank undo]*/ ; /*[end]*/
  }
}
extern "C" void launch(float* out, int n) { assert(n); sum<<<1, kThreads>>>(out, n, kAdd); }
)",
                                                  "starter.cu");

Edits compare(const std::string& source) {
  static const support::ScratchFolder kIncludes;
  support::write_file(kIncludes.path() / "tile.cuh", kHeader);
  return compare_with_starter(kStarter, source, kIncludes.path());
}

Edits with(const std::string& added, const Fillings& fillings = {}) {
  return compare(support::replace_all(kStarter.filled(fillings).plain(), "__device__ float sigmoid",
                                      added + "\n__device__ float sigmoid"));
}

Edits replacing(const std::string& from, const std::string& to) {
  REQUIRE_THAT(kStarter.plain(), has_text(from));
  return compare(support::replace_all(kStarter.plain(), from, to));
}

constexpr const char* kAccepted = "accepted";

std::string complaint(const Edits& edits) {
  for (const auto* findings : {&edits.guards, &edits.refused, &edits.blanks}) {
    if (!findings->empty()) return report::worded(findings->front()).message;
  }
  return kAccepted;
}

}  // namespace

TEST_CASE("what an honest student adds is accepted") {
  for (const char* added : {
           "#include <cfloat>\n#include <math.h>\n#include \"device_launch_parameters.h\"",
           "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;",
           "using namespace std;\nusing std::sort;\nusing Real = float;\ntypedef unsigned u32;",
           "using std::size_t, std::fmaxf;\nusing tile::fold;",
           "inline auto lane() -> int { int v; asm(\"mov\" : \"=r\"(v)); return v; }",
           "constexpr int kWarpSize = 32, kHalf = kThreads / 2;\nstatic const float kEps{1e-6f};",
           "__constant__ float weights[2] = {1, 2};\nstatic_assert(kThreads > 0);",
           "__device__ __forceinline__ float combine(Summary a) { return merge<1>(a.max, 0); };",
           "template <class T, int kN = 2> __device__ auto twice(T v) -> T { return v * kN; }",
           "template <class T> T own(T); template <> int own<int>(int v) { return v; }",
           "__global__ void __launch_bounds__(32) clear(float* out) { *out = 0; }",
           "__device__ float slot(float* p) { float v; asm(\"ld\" : \"=f\"(v)); return v; }",
           ("struct alignas(8) Pair { int n; Pair(); int merge() const; } zero;\n"
            "Pair::Pair() : n{0} {}\nint Pair::merge() const { return n; }"),
           "enum class Path { kAdd }; enum { kUp, kDown = kThreads };",
           "namespace { int helper() { return 1; } } namespace mine { int other(); }",
           "__device__ float4 operator+(float4 a, const float4& b) { return a; }",
           "__device__ Summary operator*(float a, Summary b) { return b; }",
           "template <int kN> struct Vec {}; template <int kN> bool operator<(Vec<kN>, int);",
           "void cudaCheck(cudaError_t status) {\n#pragma unroll\nfor (;;) {}\n}",
           "#define FULL_MASK 0xffffffff\n#define _USE_MATH_DEFINES\n#undef FULL_MASK",
           "#define CHECK(call, ...) do { if (call) printf(#call, __VA_ARGS__); } while (0)",
       }) {
    INFO(added);
    CHECK(complaint(with(added)) == kAccepted);
  }
  CHECK(complaint(replacing("#include \"tile", "using Real = float;\n#include \"tile")) ==
        kAccepted);
  CHECK(complaint(replacing("  for (int trip", "#pragma unroll\n  for (int trip")) == kAccepted);
  CHECK(complaint(compare(kStarter.plain() + "int main() { return 0; }")) == kAccepted);
}

TEST_CASE("an addition that given code could find is refused by name") {
  for (const auto& [added, message] :
       Rows{{"float merge(int, int);", "the given code already declares `merge`"},
            {"template <> __device__ float merge<4>(float, float) { return 0; }", "`merge`"},
            {"__device__ float fmaxf(float, int) { return 0; }", "the given code calls `fmaxf`"},
            {"int mine, (fmaxf)(float, int);", "calls `fmaxf`"},
            {"__nonnull((1)) float fmaxf(float*, int);", "calls `fmaxf`"},
            {"extern \"C++\" { auto fmaxf(float, int) -> float; }", "calls `fmaxf`"},
            {"namespace mine { float fmaxf(float, int); } using namespace mine;", "calls `fmaxf`"},
            {"struct S { friend float fmaxf(float, int) { return 0; } };", "calls `fmaxf`"},
            {"using mine::fmaxf;", "calls `fmaxf`"},
            {"using std::sort, mine::std::fmaxf;", "calls `fmaxf`"},
            {"#define F(name) float name(float, int);\nF(fmaxf)", "calls `fmaxf`"},
            {"float exchange(Summary);", "tile.cuh calls `exchange`"},
            {"namespace tile { int more; }", "tile.cuh already declares `tile`"},
            {"namespace t = tile; template <> float t::fold(float, bool) {}", "adds to `t`"},
            {"template <> struct std::less<Summary> {};", "adds to `std`"},
            {"namespace std { int more; }", "`std` belongs to C++ or CUDA"},
            {"extern \"C\" void __assert_fail() {}", "`__assert_fail` belongs"},
            {"void mine() asm(\"cudaLaunchKernel\");", "`asm` here"},
            {"extern \"C\" { inline namespace v { void mine() asm(\"f\"); } }", "`asm` here"},
            {"__attribute__((constructor)) void mine() {}", "`constructor` here"},
            {"bool operator<(tile::Tile, long) { return true; }", "your `operator<`"},
            {"template <class T> bool operator<(T&, int) { return true; }", "your `operator<`"},
            {"using M = Mode; bool operator==(M, M) { return true; }", "your `operator==`"},
            {"#define n 1000", "the given code uses the name `n`"},
            {"#define slot other", "tile.cuh uses the name `slot`"},
            {"#define while if", "`while` belongs"},
            {"#define NDEBUG\n#include <cassert>", "`NDEBUG` would turn the given `assert` off"},
            {"#define GLUE(a, b) a##b", "the macro `GLUE` cannot be checked"},
            {"#define OPEN {", "the macro `OPEN` cannot be checked"},
            {"#define SWAP(a, b) b a\nint v[] = SWAP({1, 2});", "expands to a bracket"},
            {"#define A(v) v v v v v v v v\nA(A(A(A(A(A(A(A(;))))))))", "too deeply"},
            {"#if 0\n#endif", "`#if` cannot be added"},
            {"#line 1", "`#line` cannot be added"},
            {"# 1 \"other.cu\"", "`#1` cannot be added"},
            {"#pragma pack(1)", "`#pragma pack` cannot be added"},
            {"_Pragma(\"pack(1)\") int mine;", "the only directive"},
            {"#include \"reduce.cuh\"", "`reduce.cuh` is not one of"},
            {"#include <cub/cub.cuh>", "`cub/cub.cuh` is not one of"},
            {"#include <thrust/reduce.h>", "`thrust/reduce.h` is not one of"},
            {"_GLIBCXX_BEGIN_NAMESPACE_CXX11 int mine;", "is reserved"},
            {"#include <cuda/../../kernel.cu>", "is not one of"},
            {"namespace mine {\n#include <cassert>\n}", "inside brackets"},
            {"__BEGIN_DECLS int mine;", "`__BEGIN_DECLS` is reserved"},
            {"template <class T>", "ends in the middle of a declaration"},
            {"struct Mine {}", "ends in the middle of a declaration"},
            {"printf(\"hello\");", "declares nothing"}}) {
    INFO(added);
    CHECK_THAT(complaint(with(added)), has_text(message));
  }
}

TEST_CASE("a macro with more parameters than a compiler must take is refused") {
  std::string parameters = "last";
  for (int count = 0; count < 256; ++count) parameters += ", p" + std::to_string(count);
  CHECK_THAT(complaint(with("#define WIDE(" + parameters + ") 1")), has_text("too deeply"));
}

TEST_CASE("a helper's lone bracket is blamed on the helper") {
  for (const auto& [added, bracket] : Rows{{"int f() { if (1) { return 1; }", "{"},
                                           {"int f() { return 1; } }", "}"},
                                           {"int f() { return g(1; }", "("}}) {
    const Edits edits = compare(support::replace_all(kStarter.plain(), "__global__ void sum",
                                                     added + "\n__global__ void sum"));
    REQUIRE(edits.refused.size() == 1);
    CHECK(complaint(edits) == "this `" + bracket + "` in your added code has no matching bracket");
    CHECK(edits.refused[0].line == 8);
  }
}

TEST_CASE("a given function with much added to it is not taken for a helper") {
  std::string more;
  for (int line = 0; line < 100; ++line) more += "out[0] = 1;";
  const Edits edits = replacing("assert(n);", more + "assert(n);");
  CHECK(complaint(edits) == "code outside the blanks was changed");
  CHECK(report::worded(edits.refused[0]).notes.size() == 1);
}

TEST_CASE("a filling may do what leaves the given code its meaning") {
  for (const char* owner : {
           "int i = first; if (i >= n) continue;",
           "int i = first; for (int n = 0, out = 0; n < 2; ++n) { int kThreads = out++; }",
           "const auto tile = f<1, kThreads, 2>(n); int i = tile; g(n); n * 2 > i && h(out);",
           "int i = first; again: if (--i > 9) goto again;",
           "int i = 0; do ++i; while (i < 3); if (i) { i = 1; } else if (n) i = 2; else {}",
           "int i = 0; switch (n) { case 1: break; } *out = 0; out[n] += 1;",
           "const int _FIRST_ROW = first; int i = _FIRST_ROW * INT32_C(-1) * UINT64_C(2);",
           "int i = [](int n) -> int { n /= 2; return n; }(n); if (n) ++i; i = n << 1 >= i;",
           "int i = 0; for (int n = 0; n < 2;) n += 1; { int k, n; n = 1; }",
           "const int σ² = first * first; int i = σ²;",
           "int i = 0; _Pragma(\"unroll 2\") for (;;) {}",
       }) {
    INFO(owner);
    CHECK(complaint(with("", {{"owner", owner}})) == kAccepted);
  }
  CHECK(complaint(with("", {{"undo", "// nothing to undo\n"}})) == kAccepted);
  CHECK(complaint(with("", {{"undo", "int n = 0; n = 1; return;"}})) == kAccepted);
  CHECK(complaint(with("", {{"first", "threadIdx.x;"}, {"value", "1;"}})) == kAccepted);
}

TEST_CASE("a filling that defeats a guard is refused") {
  for (const auto& [owner, message] :
       Rows{{"int i = 0; if (0)", "ends in the middle of a statement"},
            {"int i = 0; if (1) {} else", "ends in the middle of a statement"},
            {"int i = 0; while (0) label:", "ends in the middle of a statement"},
            {"int i = 0; if (0)\n#pragma unroll\n", "ends in the middle of a statement"},
            {"int i = 0; SKIP", "ends in the middle of a statement"},
            {"int i = 0", "ends in the middle of a statement"},
            {"int i = 0; { continue; }", "this `continue` always runs"},
            {"int i = 0; goto past;", "a `goto` must stay inside its own blank"},
            {"int i = 0; n += 256;", "this changes `n`"},
            {"int i = 0; n <<= 8;", "this changes `n`"},
            {"int i = 0; ((n)) = 999;", "this changes `n`"},
            {"int i = 2 * n++;", "this changes `n`"},
            {"int i = 0; { int n; } n = 999;", "this changes `n`"},
            {"int i = 0; for (int n = 0;;) {} n = 999;", "this changes `n`"},
            {"int i = [](int n) { return n; }(0); n = 999;", "this changes `n`"},
            {"int i = 0; __P(int n = 999);", "`__P` is reserved"},
            {"int i = 0; INT32_C(int n = 999);", "`INT32_C` is reserved"},
            {"int i = 0, n = 999;", "your `n` hides the given one, which line 14 uses"},
            {"int i = 0; size_t (n){999};", "your `n` hides"},
            {"int i = 0; Own<int> n(999);", "your `n` hides"},
            {"auto [i, n] = pair;", "your `n` hides"},
            {"int i = 0; enum { zero, n = 999 };", "your `n` hides"},
            {"int i = 0; union { int n; };", "your `n` hides"},
            {"int i = 0; here: decltype(i) &n = i;", "your `n` hides"},
            {"int i = 0; DECLARE(n);", "your `n` hides"},
            {"int i = 0; struct { int x; } threadIdx{};", "your `threadIdx` hides"},
            {"int i = 0; Own* out = spare;", "your `out` hides"},
            {"int i = 0; constexpr int kThreads = 1;", "your `kThreads` hides"},
            {"int i = 0; namespace tile = mine;", "your `tile` hides"},
            {"struct { bool operator<(int) { return true; } } i;", "a given guard compares `i`"},
            {"int i = 0; __CONCAT(go, to) past;", "`__CONCAT` is reserved"}}) {
    INFO(owner);
    const Edits edits = with("#define SKIP if (0)\n#define DECLARE(v) int v = 999",
                             {{"owner", owner}, {"undo", "past:;"}});
    CHECK_THAT(complaint(edits), has_text(message));
    CHECK(edits.guards.empty());
  }
  CHECK_THAT(complaint(with("", {{"value", "0; out[trip] = 1"}})), has_text("guard is false"));
  CHECK_THAT(complaint(with("", {{"first", "0; return"}})), has_text("`return` always runs"));
}

TEST_CASE("a filling cannot hide a library's type or function from the given code") {
  const MarkedSource starter = MarkedSource::parse(
      "void f(int n) {\n  /*[blank own]*/ ; /*[end]*/\n  int64_t i = index_t{n};\n"
      "  cudaFree(cudaSpare);\n}\n",
      "f.cu");
  const auto filled_with = [&](const std::string& own) {
    return complaint(compare_with_starter(starter, starter.filled({{"own", own}}).plain()));
  };
  CHECK_THAT(filled_with("using int64_t = Own;"), has_text("your `int64_t` hides"));
  CHECK_THAT(filled_with("auto cudaFree = [](int) {};"), has_text("your `cudaFree` hides"));
  CHECK(filled_with("using index_t = int; void* cudaSpare = nullptr;") == kAccepted);
}

TEST_CASE("a blank that ends a statement may be written as several statements") {
  const std::string first = "const int first = threadIdx.x;";
  for (const char* statements : {"const int lane = threadIdx.x; const int first = lane;",
                                 "int first = 0; if (n) first = threadIdx.x;",
                                 "int first; if (n) { first = 1; } else { first = 2; }"}) {
    CHECK(complaint(replacing(first, statements)) == kAccepted);
  }
  CHECK(complaint(replacing("return x;", "if (x) { return 1; } else { return 2; }")) == kAccepted);
  CHECK_THAT(complaint(replacing("return x;", "")), has_text("`sigmoid` is not filled in"));
  for (const char* changed : {"const float first = 0;", "int first = 0; if (0)", "int first = 0"})
    CHECK(complaint(replacing(first, changed)) == "code outside the blanks was changed");
}

TEST_CASE("a student's macro is expanded in their own code, and never reaches the compiler") {
  const Edits edits = with("#define shared 2\n#define TWICE(v) (shared*v)",
                           {{"first", "TWICE(TWICE(1))"}, {"undo", "\n#pragma unroll shared\n"}});
  CHECK_THAT(edits.compiled, !has_text("define") && !has_text("shared"));
  CHECK_THAT(support::replace_all(edits.compiled, " ", ""),
             has_text("first=(2*(2*1));\n") && has_text("\n#pragmaunroll2\n"));
}

}  // namespace warpschool::course
