// As mistakes.cu, for waits, graphs, host variables and warnings.
#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <map>
#include <string>
#include <thread>

constexpr int kCount = 1024;
constexpr size_t kBytes = kCount * sizeof(int);
int *d_data, *results, seen, small_table[4];
cudaStream_t stream, other;
cudaEvent_t event;
cudaGraph_t graph;
cudaGraphExec_t exec;

__global__ void number(int* out) {
  out[threadIdx.x] = threadIdx.x;  // <- in-order wild-argument host-argument
}
__global__ void look(const int* in) {
  if (in[threadIdx.x] < 0) __trap();
}

void fetch() {
  number<<<1, kCount, 0, stream>>>(d_data);
  cudaMemcpyAsync(results, d_data, kBytes, cudaMemcpyDeviceToHost, stream);
}

void download(int* to, size_t bytes) {
  cudaMemcpy(to, d_data, bytes, cudaMemcpyDeviceToHost);  // <- stack-array global-array
}

void count(void*) { ++seen; }

volatile bool is_done;
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t done = PTHREAD_COND_INITIALIZER;

void fetch_and_signal() {
  fetch();
  const auto signal = [](void*) {
    pthread_mutex_lock(&mutex);
    is_done = true;
    pthread_cond_signal(&done);
    pthread_mutex_unlock(&mutex);
  };
  cudaLaunchHostFunc(stream, signal, nullptr);
}

void launch_captured() {
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, stream);
}

const std::map<std::string, void (*)()> kMistakes = {
    {"stack-word",
     [] {
       int flag;
       cudaMemcpy(&flag, d_data, sizeof d_data, cudaMemcpyDeviceToHost);  // <- stack-word
     }},
    {"stack-array",
     [] {
       int rows[3][5];
       download(rows[1], 10 * sizeof(int));
       download(rows[1], 11 * sizeof(int));
     }},
    {"global-array", [] { download(small_table, 5 * sizeof(int)); }},
    {"per-thread",
     [] {
       number<<<1, 32, 0, cudaStreamPerThread>>>(d_data);
       look<<<1, 32, 0, other>>>(d_data);  // <- per-thread
     }},
    {"stream-zero",
     [] {
       number<<<1, 32>>>(d_data);
       look<<<1, 32, 0, other>>>(d_data);  // <- stream-zero
     }},
    {"stream-query",
     [] {
       fetch();
       cudaStreamQuery(stream);
       seen = results[7];  // <- stream-query
     }},
    {"event-query",
     [] {
       fetch();
       cudaEventRecord(event, stream);
       cudaEventQuery(event);
       seen = results[7];  // <- event-query
     }},
    {"callback",
     [] {
       fetch();
       cudaLaunchHostFunc(stream, count, nullptr);
       seen = results[7];  // <- callback
     }},
    {"slow-host",
     [] {
       fetch_and_signal();
       usleep(450'000);
       const auto start = std::chrono::steady_clock::now();
       while (std::chrono::steady_clock::now() - start < std::chrono::milliseconds(50)) continue;
       seen = results[7];  // <- slow-host
     }},
    {"earlier-thread-ends",
     [] {
       static int added[2], may_end[2];
       if (pipe(added) != 0 || pipe(may_end) != 0) return;
       std::thread([] {
         cudaLaunchHostFunc(stream, count, nullptr);
         char byte = 0;
         return write(added[1], &byte, 1) + read(may_end[0], &byte, 1);
       }).detach();
       char byte = 0;
       if (read(added[0], &byte, 1) != 1) return;
       cudaDeviceSynchronize();
       fetch_and_signal();
       close(may_end[1]);
       usleep(50'000);
       seen = results[7];  // <- earlier-thread-ends
     }},
    {"waits-in-another-thread",
     [] {
       pthread_mutex_lock(&mutex);
       std::thread(fetch_and_signal).detach();
       while (!is_done) pthread_cond_wait(&done, &mutex);
       seen = results[7];
     }},
    {"waits-by-spinning",
     [] {
       fetch_and_signal();
       while (!is_done) continue;
       seen = results[7];
     }},
    {"waits-by-counting",
     [] {
       fetch_and_signal();
       for (long spins = 0; !is_done; ++spins) continue;
       seen = results[7];
     }},
    {"waits-by-sleeping",
     [] {
       fetch_and_signal();
       while (!is_done) usleep(100);
       seen = results[7];
     }},
    {"waits-on-a-condition",
     [] {
       pthread_mutex_lock(&mutex);
       fetch_and_signal();
       while (!is_done) pthread_cond_wait(&done, &mutex);
       seen = results[7];
     }},
    {"wild-argument", [] { number<<<1, 1>>>(reinterpret_cast<int*>(0x123456789000)); }},
    {"host-argument", [] { number<<<1, 1>>>(small_table); }},
    {"wild-copy",
     [] {
       void* wild = reinterpret_cast<void*>(0x123456789000);
       cudaMemcpy(wild, small_table, 4, cudaMemcpyHostToDevice);  // <- wild-copy
     }},
    {"wild-free", [] { cudaFree(reinterpret_cast<void*>(0x123456789000)); }},  // <- wild-free
    {"large-copy-from-nowhere",
     [] {
       void *large, *wild = reinterpret_cast<void*>(0x123456789000);
       cudaMalloc(&large, 1 << 20);
       cudaMemcpy(large, wild, 1 << 20, cudaMemcpyHostToDevice);  // <- large-copy-from-nowhere
     }},
    {"callback-then-kernel",
     [] {
       number<<<1, 32, 0, stream>>>(d_data);
       cudaLaunchHostFunc(stream, count, nullptr);
       look<<<1, 32, 0, other>>>(d_data);  // <- callback-then-kernel
     }},
    {"after-reset",
     [] {
       cudaDeviceReset();
       cudaEventRecord(event);  // <- after-reset
     }},
    {"no-edge",
     [] {
       cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
       cudaEventRecord(event, stream);
       cudaStreamWaitEvent(other, event);
       number<<<1, 32, 0, stream>>>(d_data);
       look<<<1, 32, 0, other>>>(d_data);  // <- no-edge
       cudaEventRecord(event, other);
       cudaStreamWaitEvent(stream, event);
       launch_captured();
     }},
    {"early-graph",
     [] {
       cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
       fetch();
       launch_captured();
       seen = results[7];  // <- early-graph
     }},
    {"leak",
     [] {
       int* frame;
       for (int i = 0; i < 5; ++i) cudaMalloc(&frame, 100);  // <- leak
       cudaFree(frame);
     }},
    {"no-byte",
     [] {
       cudaMemset(d_data, 0x7f7f7f7f, kBytes);
       cudaMemset(d_data, -1, kBytes);
       cudaMemset(d_data, 1000, kBytes);  // <- no-byte
     }},
    {"in-order",
     [] {
       cudaFree(small_table);
       number<<<1, 32>>>(d_data + kCount - 1);
       cudaFreeHost(d_data);
     }},
};

int main(int, char** argv) {
  cudaMalloc(&d_data, kBytes);
  cudaMemset(d_data, 0, kBytes);
  cudaMallocHost(&results, kBytes);
  cudaStreamCreate(&stream);
  cudaStreamCreate(&other);
  cudaEventCreate(&event);
  cudaDeviceSynchronize();
  kMistakes.at(argv[1])();
}
