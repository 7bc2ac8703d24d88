#include "execution/toolchain/pruning/header_index.h"
#include "execution/toolchain/pruning/host_part.h"
#include "execution/toolchain/pruning/lexemes.h"
#include "execution/toolchain/pruning/pruned_headers.h"
#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::toolchain {
namespace {

using testing::has_text;

const std::string kHeaderStart = "# 1 \"/cuda/cuda_runtime.h\" 1 3\n";

std::string pruned(const std::string& header, const std::string& source) {
  return prune(index_of(kHeaderStart + header + "\n"), words_in(source));
}

TEST_CASE("a declaration stays if the source has its name, and goes if not") {
  const std::string context = "struct Box; struct Other; typedef int Count;\n";
  for (const auto& [declaration, name] : std::vector<std::pair<std::string, std::string>>{
           {"extern \"C\" Count f(Other o) noexcept(true) __attribute__((const));", "f"},
           {"static inline struct Other f(Count n) { if (n) { return {}; } }", "f"},
           {"template <class T, int N = (1 > 2)> auto f(T t) -> Box<T, Box<T>> { return t; }", "f"},
           {"template <> void f<Other>(Other) = delete;", "f"},
           {"typedef Count (*f)(Other);", "f"},
           {"typedef struct tag { Other o; } f, *g;", "g"},
           {"typedef struct tag* f;", "tag"},
           {"enum : Count { a = 1 << 2, b };", "b"},
           {"struct __attribute__((aligned(8))) f final : Other, Box<int> { Count n; };", "f"},
           {"template <class T> constexpr bool f = Box<T, Other>::value;", "f"},
           {"const Count a = 1, b = 2;", "b"},
           {"using f = Box<Other>;", "f"},
           {"using ::lib::f;", "f"},
           {"template <class T> typename Other::type Box<T>::get(Count n) const { return n; }",
            "Box"},
           {"Box::Box(Count n) : a{n}, b(n) {}", "Box"},
           {"Box::~Box() {}", "Box"},
           {"Count Box::operator()(Other o) { return 1; }", "Box"},
           {"template <class T> Count operator<<(const Box<T>& a, int b) { return b; }", "Box"},
           {"template <> struct lib::f<Other> {};", "f"}}) {
    INFO(declaration);
    const std::string header = context + declaration + "\nvoid after();";
    CHECK_THAT(pruned(header, name), has_text(declaration) && !has_text("after"));
    CHECK_THAT(pruned(header, "after Other Count /* " + name + " */"),
               !has_text(declaration) && has_text("void after();"));
  }
}

TEST_CASE("what may matter without being named, or is not understood, always stays") {
  for (const std::string declaration :
       {"static Init init;", "void* operator new(size_t);", "using namespace lib;",
        "template <class T> bool operator!=(const T& a, const T& b);", "int f(), g();",
        "using lib::operator+;", "asm(\".globl init\");", "#pragma pack(push)",
        "template <int N> If<N < 2> f() { return 1; } void g();"}) {
    INFO(declaration);
    CHECK_THAT(pruned(declaration, ""), has_text(declaration));
  }
}

TEST_CASE("pruning follows names through declarations and macros, and keeps their places") {
  const std::string header = R"(#define ROOT(x) root(x)
#define GONE 1
namespace lib {
typedef float Real;
#pragma nv_exec_check_disable
void unused();
# 40 "/usr/include/math.h" 1 3 4
  Real root(Real);
double root(double);
}
#undef GONE)";
  CHECK(pruned(header, "#define TWO ROOT(4)") == R"(# 3 "/cuda/cuda_runtime.h" 3
namespace lib {
# 4 "/cuda/cuda_runtime.h" 3
typedef float Real;
# 40 "/usr/include/math.h" 3 4
  Real root(Real);
# 41 "/usr/include/math.h" 3 4
double root(double);
# 42 "/usr/include/math.h" 3 4
}
# 1 "/cuda/cuda_runtime.h" 3
#define ROOT(x) root(x)
# 1 "/usr/include/math.h" 3 4
)");
}

TEST_CASE("headers are pruned only where their includes come first, and nothing is hidden") {
  const auto includes = [](const std::string& source) {
    return leading_includes({{"kernel.cu", source},
                             {"include/own.cuh", "#pragma once\n#include <cstdint>\nint x;\n"},
                             {"include/late.cuh", "int y;\n#include <cstdint>\n"}},
                            "kernel.cu")
        .value_or("doubt");
  };
  CHECK(
      includes("/* #include <map> */\n#include \"own.cuh\"\n# include <vector> // Why.\n"
               "#line 1\n#include <cstdint>\n#define N \\\n 3\nconst char* text = \"ERROR\";\n") ==
      "#include <cstdint>\n#include <vector>\n");
  for (const std::string source :
       {"#define NDEBUG\n#include <cassert>\n", "int x;\n#include <vector>\n",
        "int x;\n#inc\\\nlude <vector>\n", "int x;\n%:include <vector>\n",
        "#include \"late.cuh\"\n", "#include HEADER\n", "#include \"absent.h\"\n",
        "#include <cub/cub.cuh>\n", "#include_next <vector>\n", "#line 7 \"/usr/include/math.h\"\n",
        "# 7 \"/usr/include/math.h\"\n", "#define JOIN(a, b) a##b\n", "auto text = R\"(\")\";\n",
        "int line = __builtin_LINE();\n"}) {
    INFO(source);
    CHECK(includes(source) == "doubt");
  }
}

TEST_CASE("a host part shows no trace of the device code") {
  const auto translated = [](const std::string& header, int line, const std::string& number) {
    return "# 1 \"/tmp/" + number + "//\"\n" + kHeaderStart + "void launch();\n" + header + "\n# " +
           std::to_string(line) + " \"kernel.cu\" 2\nvoid f() {\n\n  launch();\n}\n" +
           "# 1 \"kernel.fatbin.c\" 1\nasm(\n\".quad 0x" + number + "\\n\"\n\"\");\n" +
           "extern const long fatbinData[" + number + "];\n" +
           "# 9 \"kernel.cudafe1.stub.c\" 2\nvoid g(void** __T" + number + ") {}\n";
  };
  const HostPart before = host_part_of(translated("", 10, "3"), "kernel.cu");
  const HostPart after = host_part_of(translated("float sqrtf(float);", 20, "17"), "kernel.cu");
  CHECK(before.text == after.text);
  CHECK_THAT(after.text, has_text("void launch();") && has_text("# 2 \"kernel.cu\"\nlaunch();"));
  CHECK(before.lines == std::vector{0, 10, 12, 13});
  CHECK(after.lines == std::vector{0, 20, 22, 23});
}

}  // namespace
}  // namespace warpschool::toolchain
