// Checks every element of every tuned kernel's result, on ragged sizes and unaligned arrays. The
// sizes reach each path of each kernel, and are small enough for the simulator.
#include <utility>

#include "self_check.h"

namespace {

void check_vectors(int shift) {
  for (const int n : {0, 1, 3, 257, 4096, 10007}) {
    expect("fill", {n}, shift, fill_problem(launch_fill, n, shift));
    expect("add", {n}, shift, add_problem(launch_add, n, shift));
    expect("silu", {n}, shift, silu_problem(launch_silu, n, shift));
    expect("fused", {n}, shift, fused_problem(launch_fused, n, shift));
    expect("fused change", {n}, shift, fused_change_problem(n, shift));
  }
  for (const Operator op : {kMultiply, kSumOfSquares, kAddRelu, kSwiglu, kNormalise, kWave}) {
    expect("elementwise", {op, 13001}, shift, elementwise_problem(op, 13001, 2, shift));
  }
  for (const int n : {0, 1, 257, 32768, 98433}) {
    expect("sum", {n}, shift, sum_problem(launch_sum, n, shift));
  }
}

void check_rows(int shift) {
  for (const auto& [rows, cols] :
       {std::pair{0, 5}, {1, 1}, {33, 130}, {132, 68}, {68, 67}, {67, 68}}) {
    expect("transpose", {rows, cols}, shift,
           transpose_problem(launch_transpose, rows, cols, shift));
  }
  for (const int cols : {1, 33, 781, 1024, 4100, 12672, 32768, 32769}) {
    expect("softmax", {2, cols}, shift, softmax_problem(2, cols, shift));
    expect("rmsnorm", {2, cols}, shift, rmsnorm_problem(2, cols, shift));
  }
  expect("rmsnorm", {2, 40008}, shift, rmsnorm_problem(2, 40008, shift));
}

void check_product(Shape shape, int shift) {
  expect("matmul", {shape.m, shape.n, shape.k}, shift, matmul_problem(launch_matmul, shape, shift));
}

void check_products(int shift) {
  for (const Shape shape : kRaggedShapes) check_product(shape, shift);
  check_half_products(launch_matmul_half, shift);
}

// The float matmul takes its large tile only if that keeps the SMs busy: here each gets one.
void check_large_float_tile() {
  const int m = 64 * multiprocessors() - 3;
  check_product({m, 124, 83}, 0);
  check_product({m, 127, 3}, 0);
}

}  // namespace

int main() {
  for (const int shift : {0, 1}) {
    check_vectors(shift);
    check_rows(shift);
    check_products(shift);
  }
  check_large_float_tile();
  check_half_product(launch_matmul_half, {2050, 136, 8}, false, 0);  // An incomplete last group.
  check_attention(launch_attention);
  return verdict();
}
