#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "execution/protocol/gpu_messages.h"

namespace warpschool::guest {

// Becomes a kFailed reply.
class Failure : public std::runtime_error {
 public:
  Failure(protocol::GpuFailure from, int error, const std::string& text)
      : std::runtime_error(text), source(from), code(error) {}

  protocol::GpuFailure source;
  int code;
};

// The CUDA driver API, looked up at run time: the grader builds without a toolkit's headers, and
// starts without a driver. Its functions are called by name, with the types that cuda.h gives.
class CudaDriver {
 public:
  using Handle = void*;  // A context, stream, event, module or function.

  // Loads the library and initialises it.
  explicit CudaDriver(const std::string& library);

  template <typename... Arguments>
  void call(const char* name, Arguments... arguments) const {
    check(name, reinterpret_cast<int (*)(Arguments...)>(find(name))(arguments...));
  }
  bool offers(const char* name) const;

  protocol::GpuFacts facts() const;
  std::string card_name() const;
  std::string library_path() const;

  // Makes the primary context current, which every copy of the CUDA runtime will then use.
  void open_context();
  Handle context() const { return context_; }

  uint64_t allocate(size_t bytes) const;
  // On the default stream, without waiting.
  void enqueue(const protocol::GpuChanges& changes) const;
  void synchronize() const { call("cuCtxSynchronize"); }

 private:
  void* find(const char* name) const;
  void check(const char* name, int code) const;
  void enqueue(protocol::GpuFill fill) const;

  void* library_;
  int device_ = 0;
  Handle context_ = nullptr;
};

inline constexpr void* kDefaultStream = nullptr;

}  // namespace warpschool::guest
