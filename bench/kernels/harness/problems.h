// Each kernel's inputs and its expected results, for the self-check and the benchmarks.
#pragma once

#include <functional>
#include <string>

#include "entries.h"

struct Problem {
  std::function<void()> launch;
  // Launches once, and compares every `stride`th result with a reference in double precision.
  // Describes the first that is wrong; empty if none is.
  std::function<std::string(size_t stride)> mistake;
  double bytes = 0;  // The fewest that must move, or
  double flops = 0;  // the operations, whichever sets the speed.
};

// `shift` moves the start of every array off alignment, by whole elements.
Problem fill_problem(Fill* entry, int n, int shift);
Problem copy_problem(Unary* entry, int n, int shift);
Problem add_problem(Add* entry, int n, int shift);
Problem silu_problem(Unary* entry, int n, int shift);
Problem elementwise_problem(Operator op, int n, int max_blocks, int shift);
Problem fused_problem(Fused* entry, int n, int shift);
Problem fused_change_problem(int n, int shift);
Problem sum_problem(Unary* entry, int n, int shift);
Problem transpose_problem(Rows* entry, int rows, int cols, int shift);
Problem softmax_problem(int rows, int cols, int shift);
Problem rmsnorm_problem(int rows, int cols, int shift);

struct Shape {
  int m, n, k;
};
Problem matmul_problem(Matmul* entry, Shape shape, int shift);
Problem matmul_half_problem(MatmulHalf* entry, Shape shape, bool with_bias, int shift);

struct Heads {
  int count, length, size;
};
// The elements of Q and K lie within `spread` of zero.
Problem attention_problem(Attention* entry, Heads heads, bool causal, float spread, int shift);
