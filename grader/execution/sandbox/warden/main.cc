// Runs one child for sandbox::Process. Its argument is the descriptor of its socket to the grader;
// those from 3 up to that one are for the child.

#include <fcntl.h>

#include <cstdio>
#include <cstdlib>

#include "execution/sandbox/warden/usage.h"
#include "execution/sandbox/warden/watch.h"

namespace warpschool::warden {
namespace {

namespace wire = sandbox::wire;

int serve(int channel) {
  ::setsid();  // Ctrl-C is for the grader, whose end we outlive just long enough to clean up.
  for (const int descriptor : our_descriptors()) {
    if (descriptor > channel) ::close(descriptor);
  }
  ::fcntl(channel, F_SETFD, FD_CLOEXEC);
  const std::optional<wire::Order> order = wire::receive<wire::Order>(channel);
  if (!order) return EXIT_FAILURE;
  const sandbox::Policy& policy = order->command.policy;
  try {
    const support::Descriptor signals = prepare_to_watch();
    const Child child = launch(*order);
    for (int passed = STDERR_FILENO + 1; passed < channel; ++passed) ::close(passed);
    wire::send(channel, wire::Start{.applied = child.containment});
    wire::send(channel, watch(child, policy, channel, signals.get()));
    if (!wire::receive<wire::Dismissal>(channel) && policy.scratch_is_disposable) {
      fs::remove_all(policy.scratch);
    }
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    wire::send(channel, wire::Start{.failure = error.what()});
    return EXIT_FAILURE;
  }
}

}  // namespace
}  // namespace warpschool::warden

int main(int argc, char** argv) {
  const long channel = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;
  if (channel > STDERR_FILENO) return warpschool::warden::serve(static_cast<int>(channel));
  std::fputs("This program is a part of the grader, which starts it when it is needed.\n", stderr);
  return EXIT_FAILURE;
}
