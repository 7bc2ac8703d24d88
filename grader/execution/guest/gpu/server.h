#pragma once

#include <optional>
#include <string>
#include <vector>

#include "execution/guest/entry_call.h"
#include "execution/guest/gpu/cuda_driver.h"
#include "execution/guest/gpu/stopwatch.h"
#include "execution/protocol/gpu_messages.h"

namespace warpschool::guest {

// The outcome of a call in Python. Its data lasts until the next call.
struct PythonAnswer {
  int32_t failed = 0;
  int32_t error = 0;           // CUDA's, if that was the cause.
  const char* data = nullptr;  // The result, or what went wrong.
  size_t size = 0;
};

// Loads the file if that is not done yet, and makes the call unless it is empty.
using RunPython = void (*)(const char* file, const char* call, size_t size, PythonAnswer* answer);

// Does what protocol/gpu_messages.h describes.
class GpuServer {
 public:
  // Only in a Python process can it load a file whose name ends in ".py".
  explicit GpuServer(std::string driver_library, RunPython run_python = nullptr)
      : driver_library_(std::move(driver_library)), run_python_(run_python) {}

  // Answers requests until the grader has gone, and then ends the process.
  [[noreturn]] void serve();

 private:
  struct RuntimeError {
    int code = 0;
    const char* text = "";
  };

  struct Library {
    std::string path;
    void* handle = nullptr;  // Null for Python.
  };

  void answer_all();
  // The payload of the reply. Throws a Failure.
  protocol::Writer answer(protocol::GpuRequest request, protocol::Reader message);
  std::string_view call_python(const std::string& path, std::string_view call) const;
  CudaDriver& cuda();
  Stopwatch& stopwatch();
  void load(const std::string& path);
  void write(protocol::Reader& message);
  void read(protocol::Reader& message, protocol::Writer& reply);
  void call(protocol::Reader& message, protocol::Writer& reply);
  float time(protocol::Reader& message);
  static RuntimeError take_error(void* library);

  std::string driver_library_;
  RunPython run_python_;
  std::optional<CudaDriver> cuda_;
  std::optional<Stopwatch> stopwatch_;
  std::vector<Library> libraries_;
};

}  // namespace warpschool::guest
