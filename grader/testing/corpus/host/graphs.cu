// Uses and misuses graphs, capture and streams, and prints what happens. The argument names a group.
// graphs.txt has the output of each group in turn, from an NVIDIA H200 with CUDA 13.0.
#include <unistd.h>

#include <atomic>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "try.h"

#if CUDART_VERSION >= 13000
#define NO_EDGE_DATA nullptr,
#else
#define NO_EDGE_DATA
#endif

constexpr int kCount = 1024;
constexpr size_t kBytes = kCount * sizeof(int);
constexpr auto H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost;

__device__ int table[4];
__global__ void add(int* values, int amount) { values[blockIdx.x * 256 + threadIdx.x] += amount; }
__global__ void twice(int* values, int) { values[blockIdx.x * 256 + threadIdx.x] *= 2; }
__global__ void join(int* to, const int* from) {
  to[blockIdx.x * 256 + threadIdx.x] += from[blockIdx.x * 256 + threadIdx.x] + table[1];
}

int *first, *second, *pinned, host[kCount];
cudaStream_t stream, other, apart;
cudaEvent_t event, later;
cudaGraph_t graph;
cudaGraphExec_t exec;

void begin(cudaStream_t in = stream, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaStreamBeginCapture(in, mode);
}

void show(const char* what) {
  cudaDeviceSynchronize();
  cudaMemcpy(host, first, kBytes, D2H);
  std::printf("%s: %d %d, error %d\n", what, host[0], host[kCount - 1], cudaGetLastError());
}

std::vector<cudaGraphNode_t> describe(cudaGraph_t of) {
  size_t count = 0, roots = 0, edges = 0;
  cudaGraphGetNodes(of, nullptr, &count);
  cudaGraphGetRootNodes(of, nullptr, &roots);
  cudaGraphGetEdges(of, nullptr, nullptr, NO_EDGE_DATA & edges);
  std::vector<cudaGraphNode_t> nodes(count);
  cudaGraphGetNodes(of, nodes.data(), &count);
  std::printf("%zu roots, %zu edges, types", roots, edges);
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type;
    cudaGraphNodeGetType(node, &type);
    std::printf(" %d", type);
  }
  std::printf("\n");
  return nodes;
}

void bump(void* values) { ++static_cast<int*>(values)[0]; }

void capture() {
  int amount = 3;
  begin();
  cudaMemcpyAsync(first, pinned, kBytes, H2D, stream);
  cudaEventRecord(event, stream);
  cudaStreamWaitEvent(other, event);
  cudaMemsetAsync(second, 0, kBytes, other);
  add<<<4, 256, 0, other>>>(second, 10);
  cudaEventRecord(later, other);
  add<<<4, 256, 0, stream>>>(first, amount);
  cudaStreamWaitEvent(stream, later);
  join<<<4, 256, 0, stream>>>(first, second);
  cudaMemcpyAsync(pinned, first, kBytes, D2H, stream);
  cudaLaunchHostFunc(stream, bump, pinned);
  cudaStreamCaptureStatus status;
  cudaStreamIsCapturing(other, &status);
  std::printf("status %d\n", status);
  TRY(cudaStreamEndCapture(stream, &graph));
  amount = 1000;
  describe(graph);
  show("capture runs nothing");
  TRY(cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
  TRY(cudaGraphDestroy(graph));
  TRY(cudaGraphUpload(exec, stream));
  for (int round = 0; round < 3; ++round) cudaGraphLaunch(exec, stream);
  cudaStreamSynchronize(stream);
  std::printf("pinned %d %d\n", pinned[0], pinned[1]);
  TRY(cudaGraphExecDestroy(exec));

  int* scratch;
  begin(cudaStreamPerThread);
  cudaMallocAsync(&scratch, kBytes, cudaStreamPerThread);
  cudaMemcpyAsync(scratch, host, kBytes, H2D, cudaStreamPerThread);
  add<<<4, 256, 0, cudaStreamPerThread>>>(scratch, 5);
  join<<<4, 256, 0, cudaStreamPerThread>>>(first, scratch);
  cudaFreeAsync(scratch, cudaStreamPerThread);
  TRY(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  describe(graph);
  cudaGraphInstantiateWithFlags(&exec, graph, 0);
  for (int round = 0; round < 2; ++round) cudaGraphLaunch(exec, 0);
  show("with memory of its own");
}

cudaGraph_t chain(int length, int amount, bool doubles = false) {
  cudaGraph_t made;
  begin();
  for (int i = 0; i < length; ++i) (doubles ? twice : add)<<<4, 256, 0, stream>>>(first, amount);
  cudaStreamEndCapture(stream, &made);
  return made;
}

void updates() {
  graph = chain(2, 1);
  const std::vector<cudaGraphNode_t> nodes = describe(graph);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphExecUpdateResultInfo info{};
  TRY(cudaGraphExecUpdate(exec, chain(3, 1), &info));
  std::printf("result %d\n", info.result);
  TRY(cudaGraphExecUpdate(exec, chain(2, 0, true), &info));
  TRY(cudaGraphExecUpdate(exec, chain(2, 7), &info));
  cudaGraphLaunch(exec, stream);
  show("updated");

  cudaKernelNodeParams parameters;
  TRY(cudaGraphKernelNodeGetParams(nodes[0], &parameters));
  std::printf("%u blocks, amount %d\n", parameters.gridDim.x, *(int*)parameters.kernelParams[1]);
  parameters.gridDim = 1;
  TRY(cudaGraphExecKernelNodeSetParams(exec, nodes[0], &parameters));
  TRY(cudaGraphNodeSetEnabled(exec, nodes[1], 0));
  cudaGraphLaunch(exec, stream);
  show("one smaller kernel");
}

void nodes() {
  cudaGraphNode_t fill, copy, symbol, kernel, child, empty, back, call, record, generic;
  cudaGraphCreate(&graph, 0);
  const cudaMemsetParams pattern{first, 0, 70000, 4, kCount, 1};
  TRY(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern));
  cudaMemcpy3DParms upload{};
  upload.srcPtr = make_cudaPitchedPtr(pinned, kBytes, kCount, 1);
  upload.dstPtr = make_cudaPitchedPtr(second, kBytes, kCount, 1);
  upload.extent = make_cudaExtent(kBytes, 1, 1);
  upload.kind = H2D;
  TRY(cudaGraphAddMemcpyNode(&copy, graph, nullptr, 0, &upload));
  TRY(cudaGraphAddMemcpyNodeToSymbol(&symbol, graph, &copy, 1, table, host, 8, 0, H2D));
  void* arguments[] = {&first, &second};
  cudaKernelNodeParams launch{(void*)join, 4, 256, 0, arguments, nullptr};
  // Added before the nodes that it waits for.
  TRY(cudaGraphAddChildGraphNode(&child, graph, nullptr, 0, chain(2, 100)));
  const cudaGraphNode_t inputs[] = {fill, symbol};
  TRY(cudaGraphAddEmptyNode(&empty, graph, inputs, 2));
  TRY(cudaGraphAddKernelNode(&kernel, graph, &empty, 1, &launch));
  TRY(cudaGraphAddDependencies(graph, &kernel, &child, NO_EDGE_DATA 1));
  TRY(cudaGraphAddMemcpyNode1D(&back, graph, &child, 1, pinned, first, kBytes, D2H));
  const cudaHostNodeParams function{bump, pinned};
  TRY(cudaGraphAddHostNode(&call, graph, &back, 1, &function));
  cudaGraphNodeParams general{cudaGraphNodeTypeHost};
  general.host = {bump, pinned};
  TRY(cudaGraphAddNode(&generic, graph, &call, NO_EDGE_DATA 1, &general));
  TRY(cudaGraphAddEventRecordNode(&record, graph, &generic, 1, event));
  cudaGraph_t clone;
  TRY(cudaGraphClone(&clone, graph));
  describe(graph);
  host[1] = 5;
  cudaGraphInstantiate(&exec, clone, 0);
  cudaGraphLaunch(exec, stream);
  cudaEventSynchronize(event);
  std::printf("pinned %d %d\n", pinned[0], pinned[1]);
}

void node_errors() {
  cudaGraphNode_t a, b, foreign;
  cudaGraph_t another;
  TRY(cudaGraphCreate(&graph, 1));
  cudaGraphCreate(&graph, 0);
  cudaGraphCreate(&another, 0);
  cudaGraphAddEmptyNode(&foreign, another, nullptr, 0);
  TRY(cudaGraphAddEmptyNode(&a, nullptr, nullptr, 0));
  TRY(cudaGraphAddEmptyNode(&a, graph, nullptr, 1));
  TRY(cudaGraphAddEmptyNode(&a, graph, &foreign, 1));
  cudaGraphAddEmptyNode(&a, graph, nullptr, 0);
  const cudaGraphNode_t both[] = {a, a};
  TRY(cudaGraphAddEmptyNode(&b, graph, both, 2));
  int amount = 0;
  void* arguments[] = {&first, &amount};
  cudaKernelNodeParams launch{(void*)add, 1, 2048, 0, arguments, nullptr};
  std::printf("refused: %d\n", cudaGraphAddKernelNode(&b, graph, nullptr, 0, &launch) != 0);
  cudaGetLastError();
  cudaMemsetParams pattern{first, 0, 0, 3, 4, 1};
  TRY(cudaGraphAddMemsetNode(&b, graph, nullptr, 0, &pattern));
  pattern = {first, 0, 0, 4, 1 << 28, 1};
  TRY(cudaGraphAddMemsetNode(&b, graph, nullptr, 0, &pattern));
  TRY(cudaGraphAddMemcpyNode1D(&b, graph, nullptr, 0, first, host, 1 << 28, H2D));
  TRY(cudaGraphKernelNodeGetParams(a, &launch));
  cudaGraphAddEmptyNode(&b, graph, &a, 1);
  TRY(cudaGraphAddDependencies(graph, &a, &b, NO_EDGE_DATA 1));
  TRY(cudaGraphAddDependencies(graph, &a, &a, NO_EDGE_DATA 1));
  TRY(cudaGraphAddDependencies(graph, &b, &a, NO_EDGE_DATA 1));
  TRY(cudaGraphInstantiate(&exec, graph, 0));
  TRY(cudaGraphRemoveDependencies(graph, &b, &a, NO_EDGE_DATA 1));
  TRY(cudaGraphDestroyNode(b));
  TRY(cudaGraphInstantiate(&exec, graph, 0));
  TRY(cudaGraphInstantiate(&exec, nullptr, 0));
  TRY(cudaGraphLaunch(nullptr, stream));
  TRY(cudaGraphExecDestroy(nullptr));
  TRY(cudaGraphDestroy(nullptr));
}

// Makes the call during a capture of `in`, and then goes on with the capture.
#define DURING(in, mode, ...)                                             \
  do {                                                                    \
    begin(in, cudaStreamCaptureMode##mode);                               \
    add<<<1, 256, 0, in>>>(first, 1);                                     \
    const cudaError_t answer = (__VA_ARGS__);                             \
    cudaStreamCaptureStatus status;                                       \
    cudaStreamIsCapturing(in, &status);                                   \
    const cudaError_t next = cudaMemsetAsync(second, 0, 4, in);           \
    const cudaError_t end = cudaStreamEndCapture(in, &graph);             \
    std::printf("%s %s %s: %s, status %d, then %d and %d\n", #in, #mode,  \
                #__VA_ARGS__, cudaGetErrorName(answer), status, next, end); \
    cudaGetLastError();                                                   \
    cudaDeviceSynchronize();                                              \
  } while (false)

void capture_errors() {
  void* memory;
  float milliseconds;
  cudaGraph_t made;
  cudaGraphInstantiate(&exec, chain(1, 1), 0);
  cudaEventRecord(later, other);
  TRY(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  TRY(cudaStreamEndCapture(stream, &graph));
  DURING(stream, Global, cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  DURING(stream, Global, cudaStreamSynchronize(stream));
  DURING(stream, Relaxed, cudaStreamQuery(stream));
  DURING(stream, Global, cudaStreamSynchronize(other));
  DURING(stream, Relaxed, cudaStreamSynchronize(other));
  DURING(stream, Global, cudaEventSynchronize(later));
  DURING(stream, Global, cudaDeviceSynchronize());
  DURING(apart, Relaxed, cudaDeviceSynchronize());
  DURING(stream, Global, cudaMalloc(&memory, 4));
  DURING(stream, ThreadLocal, cudaMallocHost(&memory, 4));
  DURING(stream, Global, cudaFree(nullptr));
  DURING(stream, Relaxed, cudaMalloc(&memory, 4));
  DURING(stream, Relaxed, cudaFree(memory));
  DURING(stream, Global, cudaMemcpy(host, second, 4, D2H));
  DURING(apart, Global, cudaMemcpy(host, second, 4, D2H));
  DURING(stream, Global, cudaMemset(second, 0, 4));
  DURING(stream, Global, (add<<<1, 256>>>(second, 1), cudaGetLastError()));
  DURING(apart, Global, (add<<<1, 256>>>(second, 1), cudaGetLastError()));
  DURING(stream, Global, (add<<<1, 256, 0, other>>>(second, 1), cudaGetLastError()));
  DURING(stream, Global, cudaGraphLaunch(exec, stream));
  DURING(stream, Global, cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, 0, 0));
  DURING(stream, Global, cudaStreamWaitEvent(stream, later));
  DURING(stream, Global, (cudaEventRecord(event, stream), cudaEventSynchronize(event)));
  DURING(stream, Global, (cudaEventRecord(event, stream), cudaEventQuery(event)));
  DURING(stream, Global, (cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event)));
  DURING(stream, Global, (cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event),
                          cudaMemsetAsync(second, 0, 4, other)));
  DURING(stream, Global, (cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event),
                          cudaStreamEndCapture(other, &made)));
  DURING(stream, Global, (cudaEventRecord(event, stream), cudaStreamWaitEvent(0, event)));
  DURING(stream, Global, cudaEventRecord(event, stream));
  TRY(cudaEventSynchronize(event));
  TRY(cudaEventElapsedTime(&milliseconds, later, event));
  TRY(cudaStreamWaitEvent(other, event));
}

void attributes() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  TRY(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, properties.persistingL2CacheMaxSize));
  cudaStreamAttrValue value{}, read{};
  value.accessPolicyWindow = {first, kBytes, 0.5f, cudaAccessPropertyPersisting,
                              cudaAccessPropertyStreaming};
  constexpr auto kWindow = cudaStreamAttributeAccessPolicyWindow;
  TRY(cudaStreamSetAttribute(stream, kWindow, &value));
  TRY(cudaStreamCopyAttributes(other, stream));
  TRY(cudaStreamGetAttribute(other, kWindow, &read));
  std::printf("%zu bytes\n", read.accessPolicyWindow.num_bytes);
  TRY(cudaStreamSetAttribute(0, kWindow, &value));
  value.accessPolicyWindow.hitRatio = 2;
  TRY(cudaStreamSetAttribute(stream, kWindow, &value));
  value.accessPolicyWindow.hitRatio = 1;
  value.accessPolicyWindow.missProp = cudaAccessPropertyPersisting;
  TRY(cudaStreamSetAttribute(stream, kWindow, &value));
  value.accessPolicyWindow.missProp = cudaAccessPropertyNormal;
  value.accessPolicyWindow.num_bytes = properties.accessPolicyMaxWindowSize + size_t{4096};
  TRY(cudaStreamSetAttribute(stream, kWindow, &value));
  TRY(cudaStreamSetAttribute(stream, cudaLaunchAttributeCooperative, &value));
  TRY(cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &read));
  std::printf("policy %d\n", read.syncPolicy);
  value.priority = -1;
  TRY(cudaStreamSetAttribute(stream, cudaStreamAttributePriority, &value));
  cudaStreamGetPriority(stream, &read.priority);
  std::printf("priority %d\n", read.priority);
  TRY(cudaCtxResetPersistingL2Cache());
  TRY(cudaStreamDestroy(cudaStreamPerThread));
}

// None of these may be taken for a race.
void waits() {
  const auto fetch = [](cudaStream_t in) {
    add<<<4, 256, 0, in>>>(first, 1);
    cudaMemcpyAsync(pinned, first, kBytes, D2H, in);
  };
  fetch(stream);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) continue;
  std::printf("polled %d\n", pinned[0]);
  fetch(other);
  cudaEventRecord(event, other);
  while (cudaEventQuery(event) == cudaErrorNotReady) continue;
  std::printf("polled %d\n", pinned[0]);
  fetch(stream);
  cudaLaunchHostFunc(stream, bump, pinned);
  cudaMemcpyAsync(first, pinned, kBytes, H2D, stream);
  fetch(0);
  fetch(cudaStreamPerThread);
  cudaStreamSynchronize(cudaStreamPerThread);
  std::printf("in order %d %d\n", pinned[0], pinned[1]);
  for (int round = 0; round < 2; ++round) {
    std::atomic<bool> done{false};
    fetch(stream);
    cudaStreamAddCallback(
        stream, [](cudaStream_t, cudaError_t, void* flag) { *(std::atomic<bool>*)flag = true; },
        &done, 0);
    while (!done) std::this_thread::yield();
    std::printf("signalled %d\n", pinned[1]);
  }
}

void stream_after_reset() {
  cudaDeviceReset();
  TRY(cudaStreamSynchronize(stream));
}

void event_after_reset() {
  cudaDeviceReset();
  TRY(cudaEventRecord(event));
  TRY(cudaEventDestroy(event));
}

int main(int, char** argv) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  cudaMalloc(&first, kBytes);
  cudaMalloc(&second, kBytes);
  cudaMallocHost(&pinned, kBytes);
  cudaMemset(first, 0, kBytes);
  cudaMemset(second, 0, kBytes);
  for (int i = 0; i < kCount; ++i) pinned[i] = i;
  cudaStreamCreate(&stream);
  cudaStreamCreate(&other);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaEventCreate(&later);
  cudaDeviceSynchronize();
  const std::map<std::string, void (*)()> groups = {
      {"capture", capture},       {"updates", updates},
      {"nodes", nodes},           {"waits", waits},
      {"attributes", attributes}, {"node-errors", node_errors},
      {"capture-errors", capture_errors}, {"stream-after-reset", stream_after_reset},
      {"event-after-reset", event_after_reset}};
  groups.at(argv[1])();
}
