#include "execution/toolchain/inclusions.h"

#include "testing/catch.h"

namespace warpschool::toolchain {
namespace {

TEST_CASE("the headers that a source read are told from those that nvcc adds") {
  CHECK(inclusion_list(R"(# 0 "kernel.cu"
# 0 "<command-line>"
# 1 "/usr/local/cuda/include/cuda_runtime.h" 1
# 0 "<command-line>" 2
# 1 "kernel.cu"
# 1 "include/tile.cuh" 1
# 1 "/home/cub/cuda/bin/../include/cccl/thrust/./scan.h" 1 3
# 2 "include/tile.cuh" 2
# 4 "kernel.cu" 2
# 1 "<command-line>"
# 1 "/usr/local/cuda/include/cublas.h" 1
# 2 "<command-line>" 2
)") == "3 tile.cuh\n3 thrust/scan.h\n0 cublas.h\n");
}

TEST_CASE("only the text up to the last #include decides what is included") {
  CHECK(including_part("int a;\n").empty());
  CHECK(including_part("#define H <a.h>\n  # include H\nint a;\n#if 0\n#endif\n") ==
        "#define H <a.h>\n  # include H\n");
  const std::string conditional = "#ifdef A\n#include <a.h>\n#endif\nint a;\n";
  CHECK(including_part(conditional) == conditional);
}

}  // namespace
}  // namespace warpschool::toolchain
