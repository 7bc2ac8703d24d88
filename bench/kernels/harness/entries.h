// Everything that the shared library exports. All of it works on the default stream.
#pragma once

#include <cuda_fp16.h>

enum Operator { kMultiply, kSumOfSquares, kAddRelu, kSwiglu, kNormalise, kWave };

using Fill = void(float* out, float value, int n);
using Unary = void(const float* x, float* out, int n);
using Add = void(const float* x, const float* y, float* out, int n);
using Elementwise = void(Operator op, const float* x, const float* y, float* out, int n,
                         int max_blocks);
using Fused = void(const float* x, const float* y, float gain, float* out, int n);
using Rows = void(const float* x, float* out, int rows, int cols);
using RmsNorm = void(const __half* x, const __half* weight, __half* out, int rows, int cols,
                     float eps);
using Matmul = void(const float* a, const float* b, float* c, int m, int n, int k);
using MatmulHalf = void(const __half* a, const __half* b, const __half* bias, __half* c, int m,
                        int n, int k);
using Attention = void(const __half* q, const __half* k, const __half* v, __half* out, int heads,
                       int length, int head_size, bool causal);

extern "C" {

// The tuned kernels, and the same work through a library.
Fill launch_fill, cub_fill;
Add launch_add, cub_add;
Unary launch_silu, cub_silu;
Elementwise launch_elementwise;
Fused launch_fused, launch_fused_change, cub_fused;
Rows launch_transpose, cublas_transpose;
Unary device_copy;
Unary launch_sum, cub_sum;
Rows launch_softmax;
RmsNorm launch_rmsnorm;
Matmul launch_matmul, cublas_matmul;
MatmulHalf launch_matmul_half, cublas_matmul_half;  // The latter takes no bias.
Attention launch_attention;

// Only in a build for Hopper.
MatmulHalf launch_matmul_wgmma;
Attention launch_attention_wgmma;

// Flushes the L2 and starts the clock. `stop_timer` waits, and gives the card's seconds since then.
void start_timer();
double stop_timer();
}
