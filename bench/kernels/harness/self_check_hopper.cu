// The self-check of the kernels in hopper/. Their blocks stay on an SM and take tile after tile, so
// some sizes follow the number of SMs. All are small enough for the simulator.
#include "self_check.h"

int main() {
  const int sms = multiprocessors();
  for (const int shift : {0, 1}) check_half_products(launch_matmul_wgmma, shift);
  // The small tile: its ring wraps, and then some blocks take a second tile.
  check_half_product(launch_matmul_wgmma, {20, 24, 600}, false, 0);
  check_half_product(launch_matmul_wgmma, {64 * sms + 3, 72, 72}, false, 0);
  // The large tile: one for each block, then two. The last band is incomplete.
  check_half_product(launch_matmul_wgmma, {128 * sms - 3, 250, 7}, true, 0);
  check_half_product(launch_matmul_wgmma, {128 * sms - 131, 456, 72}, false, 0);

  check_attention(launch_attention_wgmma);
  for (const int size : {64, 128}) {
    // The rings wrap, and a causal job is two tiles. Then one block takes a second job.
    check_heads(launch_attention_wgmma, {1, 390, size}, true, 8, 0);
    check_heads(launch_attention_wgmma, {sms + 1, 9, size}, false, 1, 0);
  }
  // With these sizes, a head of 64 takes three consumers.
  check_heads(launch_attention_wgmma, {sms / 2 + 1, 130, 64}, false, 1, 0);
  check_heads(launch_attention_wgmma, {sms / 2 + 1, 259, 64}, true, 8, 0);
  return verdict();
}
