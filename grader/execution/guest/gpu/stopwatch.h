#pragma once

#include <functional>

#include "execution/guest/gpu/cuda_driver.h"

namespace warpschool::guest {

// Times device work with events, from a cold L2. docs/timing.md explains each step.
class Stopwatch {
 public:
  // Python takes longer than C++ to launch a kernel, so it gets a longer head start.
  Stopwatch(const CudaDriver& cuda, bool is_for_python);

  // The milliseconds that the device spends on what `work` enqueues, on any stream.
  float time(const protocol::GpuChanges& before, const std::function<void()>& work,
             const protocol::GpuChanges& after);
  float time_empty_kernel();

 private:
  void spin(uint64_t cycles) const;
  void flush_l2() const;
  void launch(CudaDriver::Handle kernel, unsigned blocks, unsigned threads,
              uint64_t argument) const;

  const CudaDriver& cuda_;
  uint64_t head_start_cycles_;
  bool spans_streams_;
  unsigned flush_blocks_;
  uint64_t flush_buffer_;
  CudaDriver::Handle spin_ = nullptr;
  CudaDriver::Handle sweep_ = nullptr;
  CudaDriver::Handle start_ = nullptr;
  CudaDriver::Handle stop_ = nullptr;
  CudaDriver::Handle every_stream_ = nullptr;
};

}  // namespace warpschool::guest
