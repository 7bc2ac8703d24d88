#include "execution/sessions/python_process.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <vector>

#include "support/errors.h"

namespace warpschool::sessions {
namespace {

// One for a check's cases, and one to explain a wrong value.
constexpr size_t kSpares = 2;

struct Spare {
  fs::path interpreter;
  std::unique_ptr<ChildProcess> process;
  // Each worker has a copy of this list. Whoever reads the one ticket has the process.
  support::Descriptor ticket{::eventfd(1, EFD_CLOEXEC | EFD_NONBLOCK)};

  bool is_ready(const toolchain::Python& python) const {
    pollfd unread{ticket.get(), POLLIN, 0};
    return process && interpreter == python.interpreter && ::poll(&unread, 1, 0) == 1 &&
           !process->process.wait_for({});
  }
};

std::vector<Spare>& spares() {
  static std::vector<Spare> all;
  return all;
}

std::unique_ptr<ChildProcess> start(const toolchain::Python& python, bool is_early) {
  auto scratch = std::make_unique<support::ScratchFolder>();
  sandbox::Command command = toolchain::guest_command(python, "exercise", scratch->path());
  if (is_early) command.argv.emplace_back("early");
  command.policy.limits = {.cpu_time = std::chrono::minutes(10),
                           .memory_bytes = 2048 * sandbox::kMebibyte,
                           .tasks = 1024,  // The compiler may start a thread for each core.
                           .file_bytes = 64 * sandbox::kMebibyte,
                           .scratch_bytes = 512 * sandbox::kMebibyte,
                           .output_bytes = sandbox::kMebibyte};
  return std::make_unique<ChildProcess>(std::move(command), true, std::move(scratch));
}

}  // namespace

std::unique_ptr<ChildProcess> start_python(const toolchain::Python& python) {
  for (Spare& spare : spares()) {
    eventfd_t ticket = 0;
    if (spare.is_ready(python) && ::eventfd_read(spare.ticket.get(), &ticket) == 0)
      return std::move(spare.process);
  }
  return start(python, false);
}

void keep_python_warm(const toolchain::Python& python) {
  std::erase_if(spares(), [&](const Spare& spare) { return !spare.is_ready(python); });
  while (spares().size() < kSpares) spares().push_back({python.interpreter, start(python, true)});
}

}  // namespace warpschool::sessions
