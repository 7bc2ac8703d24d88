#pragma once

#include <chrono>
#include <stdexcept>
#include <string>

#include "execution/protocol/gpu_messages.h"
#include "execution/sandbox/process.h"
#include "simulator/protocol/channel.h"
#include "support/descriptor.h"

namespace warpschool::gpu {

// The driver program answered that it could not do what was asked.
class RequestFailed : public std::runtime_error {
 public:
  RequestFailed(protocol::GpuFailure from, int error, const std::string& text)
      : std::runtime_error(text), source(from), code(error) {}

  protocol::GpuFailure source;
  int code;
};

// The driver program is gone. what() completes "the program ...".
class DriverEnded : public std::runtime_error {
 public:
  DriverEnded(const std::string& how, bool was_stopped_for_time)
      : std::runtime_error(how), timed_out(was_stopped_for_time) {}

  bool timed_out;
};

// The grader's end of the GPU driver program.
class DriverProcess {
 public:
  // Adds its descriptors to `command`, and the program if there is none. Each request may take
  // `patience`.
  DriverProcess(sandbox::Command command, const fs::path& driver_library,
                std::chrono::milliseconds patience);
  DriverProcess(const DriverProcess&) = delete;
  DriverProcess& operator=(const DriverProcess&) = delete;

  // The reply's payload. Throws RequestFailed, DriverEnded or protocol::MalformedMessage.
  std::string ask(protocol::GpuRequest request, const protocol::Writer& message = {});

  // What the child has printed since this was last called.
  std::string take_output();

 private:
  sandbox::Process start(sandbox::Command command, const fs::path& driver_library);
  bool wait_for_socket(short events);
  void drain_output();
  [[noreturn]] void throw_ending();

  support::Descriptor socket_;
  support::Descriptor output_pipe_;
  sandbox::Process process_;
  protocol::Channel channel_;
  std::chrono::milliseconds patience_;
  std::chrono::steady_clock::time_point deadline_;
  std::string output_;
};

}  // namespace warpschool::gpu
