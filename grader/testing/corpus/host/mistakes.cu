// Mistakes in host code, one to a run: the argument names it, and a comment marks its line.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>

constexpr int kCount = 4096;
constexpr size_t kBytes = kCount * sizeof(int);
int host[2 * kCount];
volatile int zero = 0;

__managed__ int total;
__constant__ int weights[4];

__global__ void number(int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i;  // <- overrun helper-overrun freed-by-host
}
__global__ void look(const int* in) {
  if (in[blockIdx.x * blockDim.x + threadIdx.x] < 0) __trap();
}
__global__ void count() { atomicAdd(&total, 1); }
__global__ void greet() { printf("hello\n"); }

int* make_buffer(size_t bytes) {
  int* fresh;
  cudaMalloc(&fresh, bytes);
  return fresh;
}

template <typename T>
struct Owned {
  Owned() { cudaMalloc(&items, sizeof(T)); }
  ~Owned() { cudaFree(items); }  // <- free-after-reset
  T* items;
};

int recurse(int depth) { return recurse(depth + 1) + zero; }  // <- recursion

const std::map<std::string, void (*)()> kMistakes = {
    {"overrun",
     [] {
       int* d_small;
       cudaMalloc((void**)&d_small, 100 * sizeof(int));
       number<<<1, 128>>>(d_small);
     }},
    {"helper-overrun",
     [] {
       int* d_made = make_buffer(100 * sizeof(int));
       number<<<1, 128>>>(d_made);
     }},
    {"freed-by-host",
     [] {
       int* d_gone = make_buffer(kBytes);
       cudaFree(d_gone);
       number<<<1, 32>>>(d_gone);
     }},
    {"dereference",
     [] {
       int* d_data = make_buffer(kBytes);
       d_data[3] = 1;  // <- dereference
     }},
    {"double-free",
     [] {
       int* d_data = make_buffer(kBytes);
       cudaFree(d_data);
       cudaFree(d_data);  // <- double-free
     }},
    {"free-after-reset",
     [] {
       const Owned<int> owned;
       cudaDeviceReset();
     }},
    {"symbol-as-pointer",
     [] {
       cudaMemcpy(weights, host, 16, cudaMemcpyHostToDevice);  // <- symbol-as-pointer
     }},
    {"wild-host-pointer",
     [] {
       int* d_data = make_buffer(kBytes);
       cudaMemset(d_data, 0, kBytes);
       cudaMemcpy((void*)64, d_data, kBytes, cudaMemcpyDeviceToHost);  // <- wild-host-pointer
     }},
    {"never-written",
     [] {
       int* d_data = make_buffer(kBytes);
       cudaMemcpy(host, d_data, kBytes, cudaMemcpyDeviceToHost);  // <- never-written
     }},
    {"huge",
     [] {
       int* d_data;
       if (cudaMalloc(&d_data, size_t{1} << 40) != cudaSuccess) std::exit(1);  // <- huge
     }},
    {"early-managed",
     [] {
       int* values;
       cudaMallocManaged(&values, kBytes);
       number<<<kCount / 256, 256>>>(values);
       host[0] = values[7];  // <- early-managed
     }},
    {"early-variable",
     [] {
       count<<<1, 32>>>();
       host[0] = total;  // <- early-variable
     }},
    {"wrong-stream",
     [] {
       int* d_data = make_buffer(kBytes);
       int* results;
       cudaStream_t used, idle;
       cudaMallocHost(&results, kBytes);
       cudaStreamCreate(&used);
       cudaStreamCreate(&idle);
       number<<<kCount / 256, 256, 0, used>>>(d_data);
       cudaMemcpyAsync(results, d_data, kBytes, cudaMemcpyDeviceToHost, used);
       cudaStreamSynchronize(idle);
       host[0] = results[7];  // <- wrong-stream
     }},
    {"early-reuse",
     [] {
       int* staging;
       cudaMallocHost(&staging, kBytes);
       cudaMemcpyAsync(make_buffer(kBytes), staging, kBytes, cudaMemcpyHostToDevice);
       host[0] = staging[0];
       staging[0] = 1;  // <- early-reuse
     }},
    {"early-input",
     [] {
       int* values;
       cudaMallocManaged(&values, kBytes);
       look<<<kCount / 256, 256>>>(values);
       values[7] = 1;  // <- early-input
     }},
    {"missing-event",
     [] {
       int* d_data = make_buffer(kBytes);
       cudaStream_t upload, compute;
       cudaStreamCreate(&upload);
       cudaStreamCreate(&compute);
       cudaMemcpyAsync(d_data, host, kBytes, cudaMemcpyHostToDevice, upload);
       look<<<1, 20, 0, compute>>>(d_data + 33);  // <- missing-event
     }},
    {"non-blocking",
     [] {
       int* d_data = make_buffer(kBytes);
       cudaStream_t apart;
       cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
       number<<<kCount / 256, 256, 0, apart>>>(d_data);
       cudaMemcpy(host, d_data, kBytes, cudaMemcpyDeviceToHost);  // <- non-blocking
     }},
    {"short-host-buffer",
     [] {
       int* d_data = make_buffer(kBytes);
       cudaMemset(d_data, 0, kBytes);
       cudaMemcpy(new char[kCount], d_data, kBytes, cudaMemcpyDefault);  // <- short-host-buffer
     }},
    {"early-time",
     [] {
       cudaEvent_t start, stop;
       float milliseconds;
       cudaEventCreate(&start);
       cudaEventCreate(&stop);
       cudaEventRecord(start);
       count<<<1, 32>>>();
       cudaEventRecord(stop);
       cudaEventElapsedTime(&milliseconds, start, stop);  // <- early-time
     }},
    {"managed-after-free",
     [] {
       int* values;
       cudaMallocManaged(&values, kBytes);
       cudaFree(values);
       values[0] = 1;  // <- managed-after-free
     }},
    {"unflushed",
     [] {
       greet<<<1, 1>>>();  // <- unflushed
     }},
    {"null",
     [] {
       *(int*)(size_t)zero = 1;  // <- null
     }},
    {"exception",
     [] {
       std::printf("before\n");
       if (zero == 0) throw std::runtime_error("no divisor");  // <- exception
     }},
    {"recursion", [] { recurse(0); }},
    {"loop",
     [] {
       while (zero == 0) continue;  // <- loop
     }},
    {"launch-loop",
     [] {
       while (zero == 0) count<<<1, 1>>>();  // <- launch-loop
     }},
    {"garbage", [] { zero = write(3, host, sizeof host); }},
};

int main(int, char** argv) { kMistakes.at(argv[1])(); }
