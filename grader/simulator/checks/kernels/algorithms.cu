// Correct kernels in the style of textbooks. None may be accused, and each checks its own result.
#include "prelude.cuh"

// run 1 256
KERNEL(scan_in_two_buffers) {
  __shared__ int buffers[2][256];
  int side = 0;
  buffers[0][TID] = in[TID];
  __syncthreads();
  for (int step = 1; step < 256; step *= 2, side ^= 1) {
    buffers[side ^ 1][TID] = buffers[side][TID] + (TID >= step ? buffers[side][TID - step] : 0);
    __syncthreads();
  }
  assert(buffers[side][TID] == total(TID + 1));
}

// run 1 64 shared=512
KERNEL(scan_up_and_down) {
  extern __shared__ int tree[];
  tree[2 * TID] = in[2 * TID];
  tree[2 * TID + 1] = in[2 * TID + 1];
  int stride = 1;
  for (int active = 64; active > 0; active /= 2, stride *= 2) {
    __syncthreads();
    if (TID < active) tree[stride * (2 * TID + 2) - 1] += tree[stride * (2 * TID + 1) - 1];
  }
  if (TID == 0) tree[127] = 0;
  for (int active = 1; active < 128; active *= 2) {
    stride /= 2;
    __syncthreads();
    if (TID < active) {
      const int left = stride * (2 * TID + 1) - 1, right = left + stride, kept = tree[left];
      tree[left] = tree[right];
      tree[right] += kept;
    }
  }
  __syncthreads();
  assert(tree[TID] == total(TID));
}

// run 1 128
KERNEL(bitonic_sort) {
  __shared__ int keys[128];
  keys[TID] = in[TID];
  __syncthreads();
  for (int size = 2; size <= 128; size *= 2) {
    for (int stride = size / 2; stride > 0; stride /= 2) {
      const int other = TID ^ stride;
      if (other > TID && (keys[TID] > keys[other]) == ((TID & size) == 0)) {
        const int kept = keys[TID];
        keys[TID] = keys[other];
        keys[other] = kept;
      }
      __syncthreads();
    }
  }
  assert(TID == 0 || keys[TID - 1] <= keys[TID]);
}

// run 2 256
KERNEL(transpose_partly_filled_tile) {
  __shared__ int tile[16][17];
  const int x = TID % 16, y = TID / 16, rows = 11, columns = 21, first = blockIdx.x * 16;
  if (y < rows && first + x < columns) tile[y][x] = in[y * columns + first + x];
  __syncthreads();
  const int doubled = 2 * tile[x][y];
  if (x < rows && first + y < columns) out[(first + y) * rows + x] = doubled;
}
// then 1 231
KERNEL(transposed) { assert(out[TID] == 2 * in[TID % 11 * 21 + TID / 11]); }

// run 4 64
KERNEL(stencil_with_halo) {
  __shared__ int tile[66];
  tile[TID + 1] = in[GID];
  if (TID == 0) tile[0] = GID > 0 ? in[GID - 1] : 0;
  if (TID == 63) tile[65] = in[GID + 1];
  __syncthreads();
  assert(tile[TID] + tile[TID + 2] == (GID > 0 ? value(GID - 1) : 0) + value(GID + 1));
}

// run 1 64
KERNEL(undefined_values_chosen_away) {
  __shared__ int tile[64];
  if (TID < 40) tile[TID] = in[TID];
  __syncthreads();
  const int maybe = tile[TID];
  out[TID] = TID < 40 ? maybe : 0;
  if ((TID < 40) & (maybe > 1000)) zeros[0] = 1;
  const int neighbour = __shfl_down_sync(kFull, maybe, 1);
  if (TID < 31) assert(neighbour == value(TID + 1));
}

struct Padded {
  char tag;
  double weight;
  short count;
};
struct alignas(16) Point {
  float x, y, z;
};

// run 1 8
KERNEL(padded_structures) {
  __shared__ Padded staged[8];
  staged[TID].tag = 'a';
  staged[TID].weight = TID;
  staged[TID].count = 3;
  __syncthreads();
  reinterpret_cast<Padded*>(out)[TID] = staged[7 - TID];
  Point point;
  point.x = point.y = point.z = TID;
  reinterpret_cast<Point*>(out + 512)[TID] = point;
}
// then 1 8
KERNEL(padded_structures_copied) {
  reinterpret_cast<Padded*>(zeros)[TID] = reinterpret_cast<Padded*>(out)[TID];
  reinterpret_cast<Point*>(zeros + 512)[TID] = reinterpret_cast<Point*>(out + 512)[TID];
  assert(reinterpret_cast<Padded*>(zeros)[TID].weight == 7 - TID);
}

// run 1 32
KERNEL(padding_copied_word_by_word) {
  __shared__ Point points[8];
  if (TID < 8) points[TID].x = points[TID].y = points[TID].z = 1;
  __syncthreads();
  out[TID] = reinterpret_cast<int*>(points)[TID];
}

// run 2 128
KERNEL(neighbouring_bytes) {
  __shared__ unsigned char bytes[128];
  bytes[TID] = TID;
  reinterpret_cast<short*>(out)[GID] = -bytes[TID];
  __syncthreads();
  assert(bytes[TID ^ 1] == (TID ^ 1) && reinterpret_cast<short*>(out)[GID ^ 1] == -(TID ^ 1));
}

// run 1 100
KERNEL(barriers_that_count) {
  if (TID >= 90) return;
  assert(__syncthreads_count(TID % 3 == 0) == 30);
  assert(__syncthreads_or(TID == 89) && !__syncthreads_and(TID != 5));
}

// run 1 64
KERNEL(warp_surveys) {
  const int lane = TID % 32;
  assert(__ballot_sync(kFull, lane < 3) == 7 && __uni_sync(kFull, TID < 32));
  assert(__match_any_sync(kFull, lane / 4) == 0xfu << lane / 4 * 4);
  int same = 0;
  assert(__match_all_sync(kFull, TID / 32, &same) == kFull && same);
  const unsigned half = lane < 16 ? 0xffffu : 0xffff0000u;
  assert(__reduce_add_sync(half, lane) == (lane < 16 ? 120 : 376));
  assert(__reduce_min_sync(kFull, 5 - lane) == -26);
  assert(__shfl_up_sync(kFull, lane, 3, 8) == (lane % 8 < 3 ? lane : lane - 3));
}

// run 1 32
KERNEL(shuffles_meet_across_a_branch) {
  if (TID % 2 == 0) {
    out[TID] = __shfl_xor_sync(kFull, in[TID], 1);
  } else {
    zeros[TID] = __shfl_xor_sync(kFull, -TID, 1) + 1;
  }
  assert(TID % 2 == 0 ? out[TID] == -TID - 1 : zeros[TID] == value(TID - 1) + 1);
}

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ const int* table = weights;

__device__ __noinline__ int sum_to(int n) {
  volatile int kept[2] = {n, 0};
  return n == 0 ? 0 : sum_to(n - 1) + kept[0];
}
__device__ __noinline__ int first_of(const int* anywhere) { return *anywhere; }
__device__ __noinline__ Padded heavier(Padded p) { return {p.tag, p.weight + 1, p.count}; }

// run 1 40
KERNEL(calls_and_generic_pointers) {
  __shared__ int in_shared[40];
  int in_local[3] = {TID, 2, 3};
  in_shared[TID] = TID;
  assert(sum_to(TID) == TID * (TID + 1) / 2);
  const int* choices[] = {in_shared + TID, in_local, weights + 1, in + 3};
  assert(first_of(choices[TID % 4]) == (TID % 4 < 2 ? TID : TID % 4 == 2 ? 2 : value(3)));
  assert(__isShared(choices[TID % 4]) == (TID % 4 == 0) && table[3] == 4);
  assert(heavier({'a', 1.0 * TID, 2}).weight == TID + 1);
}

struct Shape {
  __device__ virtual int corners() const { return 0; }
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

// run 2 16
KERNEL(heap_and_virtual_calls) {
  Shape* shape = in[GID] % 2 ? new Square : new Shape;
  assert(shape->corners() == value(GID) % 2 * 4);
  delete shape;
  int* scratch = static_cast<int*>(alloca((TID + 1) * sizeof(int)));
  for (int i = 0; i <= TID; ++i) scratch[i] = in[i];
  assert(scratch[zeros[0] + TID] == value(TID));
}

// run 1 32
KERNEL(branch_table) {
  int chosen = 0;
  asm("{ targets: .branchtargets even, odd; brx.idx %1, targets;\n"
      "even: mov.u32 %0, 10; bra done; odd: mov.u32 %0, 20; done: }"
      : "=r"(chosen)
      : "r"(TID % 2));
  assert(chosen == 10 + TID % 2 * 10);
}

// run 1 1
KERNEL(waiting_for_the_clock) {
  const long long start = clock64();
  while (clock64() - start < 10000000) __nanosleep(100);
}

// run 3 32
KERNEL(clamped_loads_that_are_dropped) {
  constexpr int kCount = 200;
  int held[4];
#pragma unroll
  for (int u = 0; u < 4; ++u) held[u] = zeros[min(GID + 96 * u, kCount - 1)];
  int sum = 0;
#pragma unroll
  for (int u = 0; u < 4; ++u) sum += GID + 96 * u < kCount ? held[u] : 1;
  out[GID] = __shfl_xor_sync(kFull, sum, 1);
#pragma unroll
  for (int u = 0; u < 4; ++u) {
    if (GID + 96 * u < kCount) zeros[GID + 96 * u] = held[u] + 1;
  }
}

// then 1 200
KERNEL(and_a_rehearsal_leaves_no_trace) { assert(zeros[TID] == 1); }

// run 2 32
KERNEL(clamped_load_beside_choices_made_in_place) {
  const int value = zeros[min(GID, 49)];
  __syncwarp();
  if (GID < 50) zeros[GID] = value > 0 ? value : 3 - value;
}

__device__ int leaky(int value) { return value > 0 && value < 9 ? value : min(value, 1) + 2; }

// run 2 32
KERNEL(clamped_load_that_only_chooses_a_value_which_is_dropped) {
  const int value = zeros[min(GID, 49)];
  const int result = leaky(value == 4 ? 1 : value);
  __syncwarp();
  if (GID < 50) zeros[GID] = result;
}

// run 1 32
KERNEL(bytes_picked_from_a_partly_written_word) {
  reinterpret_cast<volatile short*>(out + TID)[0] = static_cast<short>(TID);
  __syncthreads();
  const unsigned word = out[TID];
  assert((word & 0xffff) == TID && static_cast<short>(word) == TID);
}

// run 1 64 shared=512
KERNEL(two_extern_names_for_separate_parts) {
  extern __shared__ int front[], whole[];
  front[TID] = 1;
  whole[64 + TID] = 2;
  __syncthreads();
  assert(whole[63 - TID] + front[127 - TID] == 3);
}

// run 1 64
KERNEL(return_between_two_barriers) {
  zeros[TID] = 1;
  __syncthreads();
  if (TID >= 40) return;
  out[TID] = zeros[63 - TID];
  __syncthreads();
  assert(out[39 - TID] == 1);
}
