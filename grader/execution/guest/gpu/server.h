#pragma once

#include <optional>
#include <string>
#include <vector>

#include "execution/guest/entry_call.h"
#include "execution/guest/gpu/cuda_driver.h"
#include "execution/guest/gpu/stopwatch.h"
#include "execution/protocol/gpu_messages.h"

namespace warpschool::guest {

// Does what protocol/gpu_messages.h describes.
class GpuServer {
 public:
  explicit GpuServer(std::string driver_library) : driver_library_(std::move(driver_library)) {}

  // The payload of the reply. Throws a Failure.
  protocol::Writer answer(protocol::GpuRequest request, protocol::Reader message);

 private:
  struct RuntimeError {
    int code = 0;
    const char* text = "";
  };

  CudaDriver& cuda();
  Stopwatch& stopwatch();
  void load(const std::string& path);
  void write(protocol::Reader& message);
  void read(protocol::Reader& message, protocol::Writer& reply);
  void call(protocol::Reader& message, protocol::Writer& reply);
  float time(protocol::Reader& message);
  static RuntimeError take_error(void* library);

  std::string driver_library_;
  std::optional<CudaDriver> cuda_;
  std::optional<Stopwatch> stopwatch_;
  std::vector<void*> libraries_;
};

}  // namespace warpschool::guest
