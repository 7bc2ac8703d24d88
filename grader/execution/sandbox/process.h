#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "execution/sandbox/command.h"
#include "execution/sandbox/containment.h"
#include "execution/sandbox/ending.h"
#include "support/descriptor.h"

namespace warpschool::sandbox {

// A child and its descendants. A small warden process drains their output and enforces the limits,
// so the owner may block or compute meanwhile; it kills them all when the child ends, when this
// object is destroyed, and when the grader dies in any way.
class Process {
 public:
  // Throws a ToolError if the program cannot be started.
  explicit Process(const Command& command);
  // For trying out the parts of the sandbox: uses at most those of `allowed`.
  Process(const Command& command, const Containment& allowed);
  Process(Process&&) noexcept;
  Process& operator=(Process&&) = delete;
  ~Process();

  // Readable, for poll(), once the child has ended.
  int descriptor() const { return channel_.get(); }

  // What this child really runs under.
  const Containment& containment() const { return containment_; }

  const Ending& wait();
  // Whether it ended in that time, after which wait() returns at once.
  bool wait_for(std::chrono::milliseconds patience);
  // Kills it, unless it has already ended for a cause of its own.
  const Ending& stop();

 private:
  void dismiss_warden();

  pid_t warden_ = 0;
  support::Descriptor channel_;
  Containment containment_;
  std::optional<Ending> ending_;
};

Ending run(const Command& command);

// Waits until one of the processes has ended, and returns its index.
size_t wait_for_any(const std::vector<const Process*>& processes);

// The grader's own environment, for a trusted tool or the user's own program.
std::map<std::string, std::string> inherited_environment();

// The program's path, from the grader's PATH.
std::optional<fs::path> find_program(const std::string& name);

}  // namespace warpschool::sandbox
