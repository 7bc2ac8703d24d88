#include "execution/sandbox/warden/launch.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <csignal>

#include "execution/sandbox/warden/identity.h"
#include "execution/sandbox/warden/landlock.h"
#include "execution/sandbox/warden/syscall_filter.h"
#include "execution/sandbox/warden/system_call.h"

namespace warpschool::warden {
namespace {

using support::Descriptor;

// The fork works on our memory and descriptors, while we wait, until it executes the program.
struct Birth {
  const sandbox::wire::Order& order;
  Child& child;
  std::vector<char*> argv;
  std::vector<char*> environment;
  std::string failure;
};

void lower_limit(int resource, rlim_t value) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
  ::setrlimit(resource, &limit);
}

// The warden's watch enforces the exact limits. These bound what can happen between two looks.
void set_limits(const sandbox::Limits& limits) {
  lower_limit(RLIMIT_CORE, 1);  // Unlike 0, this also keeps crash reporters from starting.
  if (limits.file_bytes > 0) lower_limit(RLIMIT_FSIZE, limits.file_bytes);
  struct sysinfo machine {};
  if (limits.tasks > 0 && ::sysinfo(&machine) == 0 && machine.procs > 0) {
    constexpr rlim_t kRoomForOthers = 2048;  // This limit counts all of the user's tasks.
    lower_limit(RLIMIT_NPROC, machine.procs + limits.tasks + kRoomForOthers);
  }
}

void reset_signals() {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

void confine(const sandbox::wire::Order& order, Child& child) {
  const auto& [command, allowed] = order;
  sandbox::Containment& applied = child.containment;
  const std::vector<Grant> grants = grants_for(command);
  applied.landlock_version = std::min(landlock_version(), allowed.landlock_version);
  if (applied.landlock_version > 0) {
    child.landlock = make_landlock_rules(applied.landlock_version, grants);
  }

  applied.own_user = allowed.own_user && become_own_user(grants);
  drop_capabilities(applied.landlock_version > 0);
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) {
    applied.landlock_version = 0;  // Neither Landlock nor seccomp works without it.
    return;
  }
  if (applied.landlock_version > 0) enforce_landlock_rules(child.landlock);
  if (!allowed.seccomp) return;
  const SyscallFilter filter =
      load_syscall_filter(command.policy, applied.landlock_version >= kLandlockWithScopes);
  applied.seccomp = filter.loaded;
  child.alarm = Descriptor(filter.alarm);
}

int become_program(void* argument) {
  Birth& birth = *static_cast<Birth*>(argument);
  const sandbox::Command& command = birth.order.command;
  try {
    checked(::setsid(), "starting a session");
    if (!command.folder.empty()) checked(::chdir(command.folder.c_str()), command.folder.string());
    set_limits(command.policy.limits);
    if (command.policy.confined) confine(birth.order, birth.child);
    const bool is_contained = birth.child.containment.level() != sandbox::Level::kNone;
    if (birth.order.allowed.is_required && !is_contained) {
      throw std::runtime_error(
          "it cannot be contained. Without Landlock, everyone must be allowed to read the programs "
          "and folders that it needs");
    }
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    reset_signals();
    ::execve(birth.argv[0], birth.argv.data(), birth.environment.data());
    birth.failure = std::generic_category().message(errno);
  } catch (const std::exception& error) {
    birth.failure = error.what();
  }
  ::_exit(1);
}

// Points one of our standard streams, which the child inherits, at a new pipe.
Descriptor capture(int stream) {
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC), "making a pipe");
  const Descriptor input(ends[1]);
  checked(::dup2(input.get(), stream), "redirecting output");
  ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return Descriptor(ends[0]);
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

Child launch(const sandbox::wire::Order& order) {
  Child child;
  if (order.command.streams == sandbox::Streams::kCaptured) {
    const Descriptor nothing(checked(::open("/dev/null", O_RDONLY | O_CLOEXEC), "/dev/null"));
    checked(::dup2(nothing.get(), STDIN_FILENO), "redirecting input");
    child.output = {capture(STDOUT_FILENO), capture(STDERR_FILENO)};
  }
  std::vector<std::string> argv = order.command.argv;
  std::vector<std::string> environment;
  for (const auto& [name, value] : order.command.environment) {
    environment.push_back(name + '=');
    environment.back() += value;
  }
  Birth birth{order, child, pointers_to(argv), pointers_to(environment)};

  alignas(64) static std::array<char, 1 << 20> stack;
  child.id = checked(::clone(become_program, stack.data() + stack.size(),
                             CLONE_VM | CLONE_FILES | CLONE_VFORK | SIGCHLD, &birth),
                     "forking");
  if (!birth.failure.empty()) throw std::runtime_error(birth.failure);
  return child;
}

}  // namespace warpschool::warden
