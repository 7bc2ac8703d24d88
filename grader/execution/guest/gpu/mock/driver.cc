// A libcuda.so.1 for tests. Device memory is host memory, and the clock moves only when a library
// says so. CUDA_VISIBLE_DEVICES picks the card: "none", "old", "busy", "full", or a sound one.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <string_view>

namespace {

double default_stream_ms = 0;
double side_stream_ms = 0;
int fault = 0;
std::deque<double> events;

bool card_is(std::string_view kind) {
  const char* chosen = std::getenv("CUDA_VISIBLE_DEVICES");
  return chosen != nullptr && chosen == kind;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

void mock_work(double milliseconds, bool on_side_stream) {
  (on_side_stream ? side_stream_ms : default_stream_ms) += milliseconds;
}
void mock_fault(int code) { fault = code; }

int cuInit(unsigned /*flags*/) { return card_is("none") ? 100 : 0; }
int cuGetErrorString(int /*code*/, const char** text) {
  *text = "a mock error";
  return 0;
}
int cuDriverGetVersion(int* version) {
  *version = 13000;
  return 0;
}
int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}
int cuDeviceGetName(char* name, int size, int /*device*/) {
  std::strncpy(name, "Mock GPU", size);
  return 0;
}
int cuDeviceGetUuid(uint8_t* uuid, int /*device*/) {
  std::fill_n(uuid, 16, 0xAB);
  return 0;
}
int cuDeviceTotalMem_v2(size_t* bytes, int /*device*/) {
  *bytes = size_t{1} << 30;
  return 0;
}
// 100 GB/s, and an L2 of 4 KiB.
int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  std::map<int, int> attributes{{13, 1'000'000}, {16, 10},   {36, 1'562'500},
                                {37, 256},       {38, 4096}, {75, card_is("old") ? 6 : 8}};
  *value = attributes[attribute];
  return 0;
}

int cuDevicePrimaryCtxRetain(void** /*context*/, int /*device*/) {
  return card_is("busy") ? 46 : 0;
}
int cuCtxSetCurrent(void* /*context*/) { return 0; }
int cuCtxSynchronize() { return fault; }

int cuMemAlloc_v2(void** address, size_t bytes) {
  if (card_is("full")) return 2;
  *address = std::aligned_alloc(256, (bytes + 255) / 256 * 256);
  return 0;
}
int cuMemFree_v2(void* address) {
  std::free(address);
  return 0;
}
int cuMemcpyHtoD_v2(void* to, const void* from, size_t bytes) {
  std::memcpy(to, from, bytes);
  return 0;
}
int cuMemcpyDtoH_v2(void* to, const void* from, size_t bytes) {
  return cuMemcpyHtoD_v2(to, from, bytes);
}
int cuMemcpyDtoDAsync_v2(void* to, const void* from, size_t bytes, void* /*stream*/) {
  return cuMemcpyHtoD_v2(to, from, bytes);
}
int cuMemsetD8Async(uint8_t* to, uint8_t value, size_t count, void* /*stream*/) {
  std::fill_n(to, count, value);
  return 0;
}
int cuMemsetD16Async(uint16_t* to, uint16_t value, size_t count, void* /*stream*/) {
  if (reinterpret_cast<uintptr_t>(to) % 2 != 0) return 1;
  std::fill_n(to, count, value);
  return 0;
}

int cuModuleLoadData(void** /*module*/, const char* /*ptx*/) { return 0; }
int cuModuleGetFunction(void** /*function*/, void* /*module*/, const char* /*name*/) { return 0; }
int cuLaunchKernel() {
  default_stream_ms += 0.002;
  return 0;
}

int cuEventCreate(double** event, unsigned /*flags*/) {
  *event = &events.emplace_back();
  return 0;
}
int cuEventRecord(double* event, void* /*stream*/) {
  *event = default_stream_ms;
  return 0;
}
int cuCtxRecordEvent(void* /*context*/, double* event) {
  *event = std::max(default_stream_ms, side_stream_ms);
  return 0;
}
int cuStreamWaitEvent(void* /*stream*/, const double* event, unsigned /*flags*/) {
  default_stream_ms = std::max(default_stream_ms, *event);
  return 0;
}
int cuCtxWaitEvent(void* /*context*/, const double* event) {
  side_stream_ms = std::max(side_stream_ms, *event);
  return cuStreamWaitEvent(nullptr, event, 0);
}
int cuEventElapsedTime(float* milliseconds, const double* start, const double* stop) {
  *milliseconds = static_cast<float>(*stop - *start);
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
