// Misuses the runtime, and prints what each call returns and what it leaves as the last error.
// The argument names a group of misuses, or the way in which a kernel is to fail first.
#include <unistd.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

#include "try.h"

constexpr auto H2H = cudaMemcpyHostToHost, H2D = cudaMemcpyHostToDevice;
constexpr auto D2H = cudaMemcpyDeviceToHost, D2D = cudaMemcpyDeviceToDevice;
constexpr size_t kBytes = 1024;

__device__ int table[16];
__global__ void idle() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void store(int* to) { *to = 1; }
__global__ void insist(int value) { assert(value == 1); }
__global__ void trap() { __trap(); }
void not_a_kernel() {}

char *device, *other, *pinned, *managed, *host, *spare;
int number;

void allocations() {
  void* result = nullptr;
  TRY(cudaMalloc(nullptr, 4));
  TRY(cudaMalloc(&result, 0));
  TRY(cudaMalloc(&result, size_t{1} << 50));
  TRY(cudaMalloc(&result, size_t(-4)));
  TRY(cudaMallocManaged(&result, 0));
  TRY(cudaMallocManaged(&result, 4, 0));
  TRY(cudaMallocHost(&result, 0));
  TRY(cudaFree(nullptr));
  TRY(cudaFree(host));
  TRY(cudaFree(pinned));
  TRY(cudaFree(device + 4));
  TRY(cudaMalloc(&result, 4));
  TRY(cudaFree(result));
  TRY(cudaFree(result));
  TRY(cudaFreeHost(nullptr));
  TRY(cudaFreeHost(host));
  TRY(cudaFreeHost(device));
  TRY(cudaFreeAsync(host, 0));
  TRY(cudaHostGetDevicePointer(&result, host, 0));
  TRY(cudaHostGetDevicePointer(&result, pinned, 0));
  TRY(cudaHostUnregister(host));
  TRY(cudaHostRegister(nullptr, kBytes, 0));
  TRY(cudaHostRegister(host, 0, 0));
  TRY(cudaHostRegister(host, kBytes, 0));
  TRY(cudaHostRegister(host, kBytes, 0));
  TRY(cudaHostUnregister(host));
  TRY(cudaHostRegister(pinned, kBytes, 0));
  for (char* pointer : {host, pinned, device, managed, static_cast<char*>(nullptr)}) {
    cudaPointerAttributes found{};
    TRY(cudaPointerGetAttributes(&found, pointer));
    std::printf("type %d on device %d, pointers %d %d\n", found.type, found.device,
                found.devicePointer != nullptr, found.hostPointer != nullptr);
  }
}

void directions() {
  const struct {
    const char* name;
    char *to, *from;
  } places[] = {{"host", host, spare},
                {"pinned", pinned, pinned + 64},
                {"managed", managed, managed + 64},
                {"device", device, other}};
  for (const auto& to : places) {
    for (const auto& from : places) {
      std::printf("to %s from %s:", to.name, from.name);
      for (const auto kind : {H2H, H2D, D2H, D2D, cudaMemcpyDefault}) {
        std::printf(" %d", cudaMemcpy(to.to, from.from, 4, kind));
      }
      std::printf("\n");
    }
  }
  cudaGetLastError();
}

void copies() {
  TRY(cudaMemcpy(nullptr, nullptr, 0, H2D));
  TRY(cudaMemcpy(nullptr, host, 4, H2D));
  TRY(cudaMemcpy(device, nullptr, 4, H2D));
  TRY(cudaMemcpy(nullptr, device, 4, D2H));
  TRY(cudaMemcpy(device, host, kBytes + 1, H2D));
  TRY(cudaMemcpy(host, device + 4, kBytes, D2H));
  TRY(cudaMemcpy(pinned + 4, device, kBytes, D2H));
  TRY(cudaMemcpy(device, host, 4, cudaMemcpyKind(7)));
  TRY(cudaMemcpy(table, host, 4, H2D));
  TRY(cudaMemcpy2D(device, 16, host, 32, 32, 2, H2D));
  TRY(cudaMemcpy2D(device, 32, host, 16, 32, 2, H2D));
  TRY(cudaMemcpy2D(device, 512, host, 32, 32, 3, H2D));
  TRY(cudaMemset(nullptr, 0, 0));
  TRY(cudaMemset(nullptr, 0, 4));
  TRY(cudaMemset(host, 0, 4));
  TRY(cudaMemset(pinned, 0, 4));
  TRY(cudaMemset(device, 0, kBytes + 1));
  TRY(cudaMemset2D(device, 16, 0, 32, 2));
  TRY(cudaMemcpyToSymbol(table, host, sizeof table + 4));
  TRY(cudaMemcpyToSymbol(table, host, 8, sizeof table - 4));
  TRY(cudaMemcpyToSymbol(table, host, 4, 0, D2H));
  TRY(cudaMemcpyFromSymbol(host, table, 4, 0, H2D));
  TRY(cudaMemcpyToSymbol(number, host, 4));
  TRY(cudaMemcpyToSymbol("table", host, 4));
}

void streams_and_events() {
  cudaStream_t stream;
  cudaEvent_t start, stop, untimed;
  float milliseconds;
  TRY(cudaStreamCreate(nullptr));
  TRY(cudaStreamCreateWithFlags(&stream, 8));
  TRY(cudaStreamDestroy(0));
  TRY(cudaEventCreateWithFlags(&start, 64));
  TRY(cudaEventRecord(nullptr));
  TRY(cudaEventSynchronize(nullptr));
  TRY(cudaEventDestroy(nullptr));
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  TRY(cudaEventQuery(start));
  TRY(cudaEventSynchronize(start));
  TRY(cudaStreamWaitEvent(0, start));
  TRY(cudaEventElapsedTime(&milliseconds, start, stop));
  for (cudaEvent_t event : {start, untimed, stop}) cudaEventRecord(event);
  cudaDeviceSynchronize();
  TRY(cudaEventElapsedTime(&milliseconds, start, untimed));
  TRY(cudaEventElapsedTime(nullptr, start, stop));
  TRY(cudaEventElapsedTime(&milliseconds, stop, start));
  cudaLaunchHostFunc(
      0, [](void*) { usleep(100000); }, nullptr);
  cudaEventRecord(stop);
  TRY(cudaEventElapsedTime(&milliseconds, start, stop));
  cudaDeviceSynchronize();
}

void queries() {
  cudaDeviceProp properties;
  cudaFuncAttributes attributes;
  TRY(cudaSetDevice(99));
  TRY(cudaSetDevice(-1));
  TRY(cudaGetDeviceCount(nullptr));
  TRY(cudaGetDeviceProperties(&properties, 99));
  TRY(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
  TRY(cudaDeviceGetAttribute(&number, cudaDeviceAttr(999), 0));
  TRY(cudaDeviceSetLimit(cudaLimit(99), 1));
  TRY(cudaDeviceEnablePeerAccess(0, 0));
  TRY(cudaFuncGetAttributes(&attributes, not_a_kernel));
  TRY(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, idle, 0, 0));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, idle, 2048, 0));
  std::printf("%d blocks\n", number);
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, idle, 32, 64 << 10));
  std::printf("%d blocks\n", number);
}

void launches() {
  LAUNCH(idle<<<0, 32>>>());
  LAUNCH(idle<<<1, 0>>>());
  LAUNCH(idle<<<1, 1025>>>());
  LAUNCH(idle<<<1, dim3(64, 64)>>>());
  LAUNCH(idle<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(idle<<<dim3(1, 65536), 1>>>());
  LAUNCH(bounded<<<1, 256>>>());
  LAUNCH(idle<<<1, 1, 48 << 10>>>());
  LAUNCH(idle<<<1, 1, (48 << 10) + 1>>>());
  TRY(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10));
  LAUNCH(idle<<<1, 1, 64 << 10>>>());
  LAUNCH(idle<<<1, 1, (64 << 10) + 1>>>());
  TRY(cudaLaunchKernel(reinterpret_cast<void*>(idle), 1, 2048, nullptr, 0, 0));
  TRY(cudaLaunchKernel(reinterpret_cast<void*>(not_a_kernel), 1, 1, nullptr, 0, 0));
  TRY(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(idle), 100000, 32, nullptr, 0, 0));
  idle<<<0, 1>>>();
  TRY(cudaDeviceSynchronize());
}

void after_fault(const char* fault) {
  void* result;
  if (std::strcmp(fault, "null") == 0) store<<<1, 1>>>(nullptr);
  if (std::strcmp(fault, "misaligned") == 0) store<<<1, 1>>>(reinterpret_cast<int*>(device + 1));
  if (std::strcmp(fault, "assert") == 0) insist<<<1, 1>>>(0);
  if (std::strcmp(fault, "trap") == 0) trap<<<1, 1>>>();
  TRY(cudaDeviceSynchronize());
  TRY(cudaGetLastError());
  TRY(cudaPeekAtLastError());
  TRY(cudaGetDeviceCount(&number));
  TRY(cudaGetDevice(&number));
  TRY(cudaMalloc(&result, 4));
  TRY(cudaMemcpy(host, device, 4, D2H));
  LAUNCH(idle<<<1, 1>>>());
  TRY(cudaFree(device));
}

int main(int, char** argv) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  host = static_cast<char*>(std::aligned_alloc(65536, 65536));
  spare = static_cast<char*>(std::calloc(kBytes, 1));
  cudaMalloc(&device, kBytes);
  cudaMalloc(&other, kBytes);
  cudaMallocHost(&pinned, kBytes);
  cudaMallocManaged(&managed, kBytes);
  const std::map<std::string, void (*)()> groups = {
      {"version", [] { std::printf("%d\n", CUDART_VERSION / 1000); }},
      {"allocations", allocations},
      {"directions", directions},
      {"copies", copies},
      {"events", streams_and_events},
      {"queries", queries},
      {"launches", launches}};
  if (groups.count(argv[1]) != 0) {
    groups.at(argv[1])();
  } else {
    after_fault(argv[1]);
  }
}
