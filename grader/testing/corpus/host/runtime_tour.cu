// Correct uses of the runtime that a checker might be tempted to accuse.
#include <cooperative_groups.h>

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <thread>
#include <vector>

#define EXPECT(...) \
  ((__VA_ARGS__) ? void() : (std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__), std::exit(1)))
#define CHECK(...) EXPECT((__VA_ARGS__) == cudaSuccess)

constexpr int kCount = 3000;
constexpr size_t kBytes = kCount * sizeof(int);

__managed__ int bias = 5;
__managed__ int managed_array[64];

__global__ void add(int* values, int amount, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] += amount;
}
__global__ void add_bias(int* values) { values[threadIdx.x] += bias; }
__global__ void raise_flag(volatile int* flag) {
  __threadfence_system();
  *flag = 1;
}
__global__ void pass_along(int* values) {
  values[blockIdx.x] = blockIdx.x;
  cooperative_groups::this_grid().sync();
  values[gridDim.x + blockIdx.x] = values[gridDim.x - 1 - blockIdx.x];
}

void launch_add(int* values, int amount, int count, cudaStream_t stream = 0) {
  add<<<(count + 127) / 128, 128, 0, stream>>>(values, amount, count);
}

void managed_variables() {
  bias += 1;
  managed_array[3] = 10;
  add_bias<<<1, 64>>>(managed_array);
  EXPECT(bias == 6);  // The kernel only reads it.
  CHECK(cudaDeviceSynchronize());
  EXPECT(managed_array[3] == 16 && managed_array[63] == 6);
  int copy = 0;
  CHECK(cudaMemcpyFromSymbol(&copy, bias, sizeof copy));
  EXPECT(copy == 6);
}

// The halves meet inside a page, and the host reads one while the other is in flight.
void halves_in_two_streams() {
  int* values;
  cudaStream_t first, second;
  CHECK(cudaMallocManaged(&values, kBytes));
  CHECK(cudaStreamCreate(&first));
  CHECK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
  std::iota(values, values + kCount, 0);
  launch_add(values, 1, kCount / 2, first);
  launch_add(values + kCount / 2, 2, kCount / 2, second);
  CHECK(cudaStreamSynchronize(0));  // The default stream waits for `first`.
  for (int i = 0; i < kCount / 2; ++i) EXPECT(values[i] == i + 1);
  bool called = false;
  CHECK(cudaLaunchHostFunc(
      second, [](void* flag) { *static_cast<bool*>(flag) = true; }, &called));
  while (cudaStreamQuery(second) == cudaErrorNotReady) continue;
  EXPECT(called && values[kCount - 1] == kCount + 1);
  CHECK(cudaFree(values));
}

void polled_flag() {
  int* flag;
  CHECK(cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped));
  *flag = 0;
  raise_flag<<<1, 1>>>(flag);
  while (*static_cast<volatile int*>(flag) == 0) continue;
  CHECK(cudaFreeHost(flag));
}

void registered_memory() {
  std::vector<int> values(kCount, 4);
  int* mapped;
  CHECK(cudaHostRegister(values.data(), kBytes, cudaHostRegisterMapped));
  CHECK(cudaHostGetDevicePointer(&mapped, values.data(), 0));
  CHECK(cudaMemset(mapped, 0, sizeof(int)));
  launch_add(mapped, 3, kCount - 1);
  CHECK(cudaDeviceSynchronize());
  EXPECT(values[0] == 3 && values[1] == 7 && values.back() == 4);
  CHECK(cudaHostUnregister(values.data()));
}

void boxes() {
  constexpr int kX = 5, kY = 4, kZ = 3;
  std::vector<int> in(kX * kY * kZ), out(in.size(), -1);
  std::iota(in.begin(), in.end(), 0);
  const cudaExtent extent = make_cudaExtent(kX * sizeof(int), kY, kZ);
  cudaMemcpy3DParms copy = {};
  CHECK(cudaMalloc3D(&copy.dstPtr, extent));
  CHECK(cudaMemset3D(copy.dstPtr, 0, extent));
  copy.srcPtr = make_cudaPitchedPtr(in.data(), kX * sizeof(int), kX, kY);
  copy.srcPos = make_cudaPos(sizeof(int), 1, 1);
  copy.extent = make_cudaExtent(2 * sizeof(int), 2, 2);
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
  CHECK(cudaMemcpy2D(out.data(), extent.width, copy.dstPtr.ptr, copy.dstPtr.pitch, extent.width,
                     kY * kZ, cudaMemcpyDeviceToHost));
  for (int i = 0; i < kX * kY * kZ; ++i) {
    const bool inside = i % kX < 2 && i / kX % kY < 2 && i / kX / kY < 2;
    EXPECT(out[i] == (inside ? i + 1 + kX + kX * kY : 0));
  }
  CHECK(cudaFree(copy.dstPtr.ptr));
}

void other_launches() {
  int* values;
  CHECK(cudaMallocManaged(&values, 8 * sizeof(int)));
  void* arguments[] = {&values};
  CHECK(cudaLaunchCooperativeKernel(pass_along, 4, 1, arguments));
  cudaLaunchConfig_t configuration = {};
  configuration.gridDim = 1;
  configuration.blockDim = 8;
  CHECK(cudaLaunchKernelEx(&configuration, add, values, 10, 8));
  CHECK(cudaDeviceSynchronize());
  EXPECT(values[0] == 10 && values[4] == 13 && values[7] == 10);
}

float time_of(int* values, int launches) {
  cudaEvent_t start, stop;
  float milliseconds = 0;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  CHECK(cudaEventRecord(start));
  for (int i = 0; i < launches; ++i) launch_add(values, 1, kCount);
  CHECK(cudaEventRecord(stop));
  CHECK(cudaEventSynchronize(stop));
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  return milliseconds;
}

// Each thread has its own last error, and large copies cross in several pieces.
void threads_and_times() {
  const auto work = [](int seed) {
    std::vector<int> in(100'000 + seed), out(in.size());
    std::iota(in.begin(), in.end(), seed);
    int* values;
    CHECK(cudaMalloc(&values, in.size() * sizeof(int)));
    CHECK(cudaMemcpy(values, in.data(), in.size() * sizeof(int), cudaMemcpyDefault));
    CHECK(cudaMemcpy(out.data(), values, in.size() * sizeof(int), cudaMemcpyDefault));
    EXPECT(in == out);
    if (seed == 0) EXPECT(time_of(values, 0) > 0 && time_of(values, 1) < time_of(values, 50));
    CHECK(cudaGetLastError());
  };
  EXPECT(cudaSetDevice(1000) == cudaErrorInvalidDevice);
  std::thread first(work, 1), second(work, 2);
  first.join();
  second.join();
  EXPECT(cudaGetLastError() == cudaErrorInvalidDevice);
  work(0);
}

__global__ void fresh() {}

void first_launch_is_slowest() {
  cudaEvent_t marks[3];
  float first = 0, second = 0;
  for (cudaEvent_t& mark : marks) {
    CHECK(cudaEventCreate(&mark));
    CHECK(cudaEventRecord(mark));
    fresh<<<1, 1>>>();
  }
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaEventElapsedTime(&first, marks[0], marks[1]));
  CHECK(cudaEventElapsedTime(&second, marks[1], marks[2]));
  EXPECT(first > second);
}

void probes() {
  void* memory = nullptr;
  EXPECT(cudaMalloc(&memory, size_t{1} << 50) == cudaErrorMemoryAllocation);
  add<<<1, 4096>>>(nullptr, 0, 0);
  EXPECT(cudaGetLastError() != cudaSuccess);
  CHECK(cudaGetLastError());
}

void properties_match_attributes() {
  cudaDeviceProp p;
  CHECK(cudaGetDeviceProperties(&p, 0));
  const std::pair<cudaDeviceAttr, size_t> pairs[] = {
      {cudaDevAttrMaxSharedMemoryPerBlock, p.sharedMemPerBlock},
      {cudaDevAttrMaxGridDimZ, p.maxGridSize[2]},
      {cudaDevAttrComputeCapabilityMajor, p.major},
      {cudaDevAttrMultiProcessorCount, p.multiProcessorCount},
      {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
      {cudaDevAttrSurfaceAlignment, p.surfaceAlignment},
      {cudaDevAttrAsyncEngineCount, p.asyncEngineCount},
      {cudaDevAttrL2CacheSize, p.l2CacheSize},
      {cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
      {cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess},
      {cudaDevAttrCooperativeLaunch, p.cooperativeLaunch},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin},
      {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor},
      {cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported}};
  for (const auto& [attribute, property] : pairs) {
    int value = 0;
    CHECK(cudaDeviceGetAttribute(&value, attribute, 0));
    EXPECT(value > 0 && size_t(value) == property);
  }
}

// The stand-in writes whole structs, so it must agree with the toolkit about their sizes.
static_assert(sizeof(cudaDeviceProp) == (CUDART_VERSION >= 13000 ? 1008 : 1032));
static_assert(sizeof(cudaFuncAttributes) == 144 && sizeof(cudaLaunchAttribute) == 72);

int main() {
  managed_variables();
  halves_in_two_streams();
  polled_flag();
  registered_memory();
  boxes();
  other_launches();
  threads_and_times();
  first_launch_is_slowest();
  probes();
  properties_match_attributes();
  CHECK(cudaDeviceReset());
  std::puts("ok");
}
