#include "execution/guest/sim/watch.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "execution/guest/sim/client.h"

namespace warpschool::guest {
namespace {

constexpr suseconds_t kRetryMicroseconds = 5000;
// A frame that overflows the stack may reach far beyond it, with a large array.
constexpr uintptr_t kLargestFrame = uintptr_t{4} << 30;

int64_t allowance_ms = 0;
uintptr_t stack_floor = 0;
std::array<char, size_t{128} << 10> signal_stack;

bool is_past_stack(uintptr_t address) {
  constexpr uintptr_t kSlack = uintptr_t{1} << 20;
  return address < stack_floor + kSlack && address + kLargestFrame > stack_floor;
}

void on_signal(int number, siginfo_t* info, void* /*context*/) {
  // A message may be half sent. The timer will fire again.
  if (number == SIGPROF && is_forwarding()) return;
  const auto address = number == SIGSEGV ? reinterpret_cast<uintptr_t>(info->si_addr) : 0;
  report({.stack = capture_stack(),
          .address = address,
          .number = number,
          .in_runtime = is_forwarding(),
          .stack_full = address != 0 && is_past_stack(address)});
}

void catch_signals() {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  const auto top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (limit.rlim_cur < top) stack_floor = top - limit.rlim_cur;

  const stack_t spare{.ss_sp = signal_stack.data(), .ss_flags = 0, .ss_size = signal_stack.size()};
  sigaltstack(&spare, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigaddset(&action.sa_mask, SIGPROF);
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF}) {
    sigaction(number, &action, nullptr);
  }
}

bool reserve_device_addresses() {
  auto* const start = reinterpret_cast<void*>(protocol::kReservedStart);
  return mmap(start, protocol::kReservedEnd - protocol::kReservedStart, PROT_NONE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == start;
}

[[noreturn]] void refuse_to_start(const char* why) {
  std::fprintf(stderr, "%s\n", why);
  _exit(1);
}

[[gnu::constructor]] void start_watching() {
  const char* allowance = std::getenv(protocol::kHostTimeVariable);
  if (allowance == nullptr || fcntl(protocol::kSocketDescriptor, F_SETFD, FD_CLOEXEC) != 0) {
    refuse_to_start("This program was built for the simulator: start it with `grader run`.");
  }
  if (!reserve_device_addresses()) {
    refuse_to_start("Cannot reserve addresses for the device. Is `ulimit -v` set?");
  }
  allowance_ms = std::strtoll(allowance, nullptr, 10);
  set_user_module(reinterpret_cast<const void*>(getauxval(AT_ENTRY)));
  catch_signals();
  restart_host_clock();
}

}  // namespace

int64_t host_allowance_ms() { return allowance_ms; }

void restart_host_clock() {
  const itimerval timer{.it_interval = {0, kRetryMicroseconds},
                        .it_value = {allowance_ms / 1000, allowance_ms % 1000 * 1000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

void end_entry() { forward(protocol::kEndOfEntry, {}); }

void report_exit() { report({.stack = capture_stack()}); }

}  // namespace warpschool::guest
