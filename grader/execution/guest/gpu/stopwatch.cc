#include "execution/guest/gpu/stopwatch.h"

#include <array>

namespace warpschool::guest {
namespace {

// The driver compiles these for whatever card is present.
constexpr const char* kKernels = R"(
.version 6.3
.target sm_75
.address_size 64

.visible .entry spin(.param .u64 cycles) {
  .reg .pred %early;
  .reg .u64 %now, %end;
  ld.param.u64 %end, [cycles];
  mov.u64 %now, %clock64;
  add.u64 %end, %end, %now;
again:
  mov.u64 %now, %clock64;
  setp.lt.u64 %early, %now, %end;
  @%early bra again;
  ret;
}

// Each thread reads 16 bytes of zeros. The store never happens, and keeps the load alive.
.visible .entry sweep(.param .u64 zeros) {
  .reg .pred %set;
  .reg .u32 %block, %size, %thread;
  .reg .u64 %address, %low, %high;
  ld.param.u64 %address, [zeros];
  mov.u32 %block, %ctaid.x;
  mov.u32 %size, %ntid.x;
  mov.u32 %thread, %tid.x;
  mad.lo.u32 %thread, %block, %size, %thread;
  mad.wide.u32 %address, %thread, 16, %address;
  ld.global.cg.v2.u64 {%low, %high}, [%address];
  setp.ne.u64 %set, %low, %high;
  @%set st.global.u64 [%address], %high;
  ret;
}
)";

constexpr uint64_t kHeadStartCycles = 1'000'000;  // About half a millisecond.
constexpr uint64_t kPythonHeadStarts = 6;
constexpr unsigned kSweepThreads = 256;
constexpr uint64_t kSweepBlockBytes = uint64_t{kSweepThreads} * 16;
constexpr uint64_t kFlushedL2s = 4;  // The cache does not evict in strict order of age.
constexpr unsigned kEventDisableTiming = 2;

}  // namespace

Stopwatch::Stopwatch(const CudaDriver& cuda, bool is_for_python)
    : cuda_(cuda),
      head_start_cycles_(kHeadStartCycles * (is_for_python ? kPythonHeadStarts : 1)),
      spans_streams_(cuda.offers("cuCtxRecordEvent")),
      flush_blocks_(kFlushedL2s * cuda.facts().l2_bytes / kSweepBlockBytes + 1),
      flush_buffer_(cuda.allocate(flush_blocks_ * kSweepBlockBytes)) {
  cuda_.enqueue({.fills = {{flush_buffer_, flush_blocks_ * kSweepBlockBytes, 0}}});
  CudaDriver::Handle module = nullptr;
  cuda_.call("cuModuleLoadData", &module, kKernels);
  cuda_.call("cuModuleGetFunction", &spin_, module, "spin");
  cuda_.call("cuModuleGetFunction", &sweep_, module, "sweep");
  cuda_.call("cuEventCreate", &start_, 0U);
  cuda_.call("cuEventCreate", &stop_, 0U);
  cuda_.call("cuEventCreate", &every_stream_, kEventDisableTiming);
}

void Stopwatch::launch(CudaDriver::Handle kernel, unsigned blocks, unsigned threads,
                       uint64_t argument) const {
  std::array<void*, 1> arguments{&argument};
  cuda_.call("cuLaunchKernel", kernel, blocks, 1U, 1U, threads, 1U, 1U, 0U, kDefaultStream,
             arguments.data(), static_cast<void**>(nullptr));
}

void Stopwatch::spin(uint64_t cycles) const { launch(spin_, 1, 1, cycles); }

// By reading: a flush that wrote would leave dirty lines for the timed kernel to write back.
void Stopwatch::flush_l2() const { launch(sweep_, flush_blocks_, kSweepThreads, flush_buffer_); }

float Stopwatch::time(const protocol::GpuChanges& before, const std::function<void()>& work,
                      const protocol::GpuChanges& after) {
  // The card is kept busy until the host has enqueued everything, so it never waits for the host.
  // That comes first, so that work which slips out of line finds its inputs not yet there.
  spin(head_start_cycles_);
  cuda_.enqueue(before);
  flush_l2();
  cuda_.call("cuEventRecord", start_, kDefaultStream);
  if (spans_streams_) cuda_.call("cuCtxWaitEvent", cuda_.context(), start_);
  work();
  if (spans_streams_) {
    cuda_.call("cuCtxRecordEvent", cuda_.context(), every_stream_);
    cuda_.call("cuStreamWaitEvent", kDefaultStream, every_stream_, 0U);
  }
  cuda_.call("cuEventRecord", stop_, kDefaultStream);
  cuda_.enqueue(after);
  cuda_.synchronize();
  float milliseconds = 0;
  cuda_.call("cuEventElapsedTime", &milliseconds, start_, stop_);
  return milliseconds;
}

float Stopwatch::time_empty_kernel() {
  return time({}, [this] { spin(0); }, {});
}

}  // namespace warpschool::guest
