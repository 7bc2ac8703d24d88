#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "execution/sandbox/process.h"
#include "simulator/runtime/context.h"

namespace warpschool::sessions {

// The folder of the stand-in runtime and its driver, and the stand-in itself.
fs::path stand_in_folder();
fs::path stand_in_library();

// A child, and the descriptors through which it will reach a simulated device.
struct ChildProcess {
  // Our end, then the child's.
  struct Ends {
    support::Descriptor ours;
    support::Descriptor theirs;
  };

  // A driver prints into a pipe of ours. The folder, if there is one, outlasts the process.
  ChildProcess(sandbox::Command command, bool is_driver,
               std::unique_ptr<support::ScratchFolder> folder = nullptr);

  std::unique_ptr<support::ScratchFolder> scratch;
  runtime::SharedMemory shared;
  Ends socket;
  Ends output_pipe;
  sandbox::Process process;
};

// A child process whose CUDA runtime is the stand-in, with the simulated device that serves it.
class SimChild {
 public:
  struct Limits {
    std::chrono::milliseconds host_cpu_time{0};
    // Of a driver, which prints into a pipe of ours. Each counts from the last `restart_limits`.
    std::optional<size_t> output_bytes;
    std::optional<std::chrono::milliseconds> waiting_time;
  };

  SimChild(sandbox::Command command, const Limits& limits, runtime::RuntimeSettings settings);
  // For a guest that does not load the stand-in, and so keeps its own clock.
  SimChild(std::unique_ptr<ChildProcess> child, const Limits& limits,
           runtime::RuntimeSettings settings);

  runtime::Context& context() { return context_; }
  protocol::Channel& channel() { return channel_; }

  void restart_limits();
  // As runtime::serve. A passed limit is the journal's fatal finding.
  std::optional<protocol::Message> serve();
  std::string take_output();

  // Waits for the child to end: briefly, if it was told to or its time is limited.
  const sandbox::Ending& end();

 private:
  bool wait(short events);
  void drain_output();

  Limits limits_;
  std::unique_ptr<ChildProcess> child_;
  protocol::Channel channel_;
  runtime::Context context_;
  std::string output_;
  std::chrono::steady_clock::duration waited_{};
  std::optional<results::Finding> passed_limit_;
};

// The finding for a child that ended without saying why.
results::Finding explain(const sandbox::Ending& ending);

}  // namespace warpschool::sessions
