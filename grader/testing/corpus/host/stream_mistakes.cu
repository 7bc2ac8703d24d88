// As mistakes.cu, for waits, graphs, host variables and warnings.
#include <cstdio>
#include <map>
#include <string>

constexpr int kCount = 1024;
constexpr size_t kBytes = kCount * sizeof(int);
int *d_data, *results, seen, small_table[4];
cudaStream_t stream, other;
cudaEvent_t event;
cudaGraph_t graph;
cudaGraphExec_t exec;

__global__ void number(int* out) {
  out[threadIdx.x] = threadIdx.x;  // <- in-order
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
