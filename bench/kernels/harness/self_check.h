// What the two self-checks share: the tally, and the cases of entries that have two forms.
#pragma once

#include <cstdio>
#include <initializer_list>

#include "check.h"
#include "problems.h"

inline int checks = 0;
inline int failures = 0;

inline void expect(const char* kernel, std::initializer_list<int> sizes, int shift,
                   const Problem& problem) {
  ++checks;
  const std::string mistake = problem.mistake(1);
  if (mistake.empty()) return;
  ++failures;
  std::printf("%s, sizes", kernel);
  for (const int size : sizes) std::printf(" %d", size);
  std::printf(", shifted by %d: %s\n", shift, mistake.c_str());
}

// The program's exit code.
inline int verdict() {
  std::printf("%d of %d checks passed\n", checks - failures, checks);
  return failures != 0;
}

inline int multiprocessors() {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

// With k = 264 every pipeline of the sm_80 kernels reuses its stages.
constexpr Shape kRaggedShapes[] = {{0, 8, 8},    {3, 8, 0},    {1, 1, 1},      {67, 33, 45},
                                   {17, 16, 20}, {17, 20, 16}, {260, 136, 40}, {20, 24, 264}};

inline void check_half_product(MatmulHalf* entry, Shape shape, bool with_bias, int shift) {
  expect(with_bias ? "half matmul with bias" : "half matmul", {shape.m, shape.n, shape.k}, shift,
         matmul_half_problem(entry, shape, with_bias, shift));
}

inline void check_half_products(MatmulHalf* entry, int shift) {
  for (const Shape shape : kRaggedShapes) {
    for (const bool with_bias : {false, true}) check_half_product(entry, shape, with_bias, shift);
  }
}

inline void check_heads(Attention* entry, Heads heads, bool causal, float spread, int shift) {
  expect(causal ? "causal attention" : "attention", {heads.count, heads.length, heads.size}, shift,
         attention_problem(entry, heads, causal, spread, shift));
}

// With a spread of 1 every key counts, so a wrong mask shows. With 8 the exponentials overflow
// unless the maximum is taken off, and later tiles raise it enough to make the kernels rescale.
inline void check_attention(Attention* entry) {
  for (const int size : {64, 128}) {
    check_heads(entry, {2, 0, size}, false, 1, 0);
    check_heads(entry, {1, 1, size}, true, 1, 1);
    for (const bool causal : {false, true}) {
      check_heads(entry, {2, 67, size}, causal, 1, causal);
      check_heads(entry, {1, 259, size}, causal, causal ? 1 : 8, 0);
    }
    check_heads(entry, {1, 128, size}, true, 8, 0);
  }
}
