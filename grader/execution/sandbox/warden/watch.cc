#include "execution/sandbox/warden/watch.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "execution/sandbox/warden/syscall_filter.h"
#include "execution/sandbox/warden/system_call.h"
#include "execution/sandbox/warden/usage.h"

namespace warpschool::warden {
namespace {

using sandbox::Cause;
using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

// A look goes through all the machine's processes. Only time cannot be used up in a moment.
milliseconds time_between_looks(const sandbox::Limits& limits) {
  const bool limits_space = limits.memory_bytes > 0 || limits.tasks > 0 || limits.scratch_bytes > 0;
  return milliseconds(limits_space ? 25 : 200);
}

constexpr milliseconds kTimeToDie{10};

milliseconds time_of_ended_children() {
  rusage used{};
  ::getrusage(RUSAGE_CHILDREN, &used);
  return milliseconds((used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000 +
                      (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1000);
}

class Watch {
 public:
  Watch(const Child& child, const sandbox::Policy& policy) : child_(child), policy_(policy) {}

  sandbox::Ending run(int channel, int signals) {
    std::array<pollfd, 5> events{{{channel, POLLIN},
                                  {signals, POLLIN},
                                  {child_.alarm.get(), POLLIN},
                                  {child_.output[0].get(), POLLIN},
                                  {child_.output[1].get(), POLLIN}}};
    auto& [grader, signal, alarm, out, err] = events;
    while (!decided_) {
      ::poll(events.data(), events.size(), static_cast<int>(look_every_.count()));
      if (out.revents != 0 || err.revents != 0) take_output();
      if ((alarm.revents & POLLIN) != 0) decide(read_alarm(alarm.fd).value_or(Cause::kNewProcess));
      if ((alarm.revents & POLLHUP) != 0) alarm.fd = -1;
      const bool asked_to_end = signal.revents != 0 && next_signal(signals) != SIGCHLD;
      reap();
      if (asked_to_end || grader.revents != 0) decide(Cause::kStopped);
      if (Clock::now() >= next_look_) look();
    }
    kill_all(signals);
    while (take_output()) continue;
    ending_.cpu_time = time_of_ended_children();
    return ending_;
  }

 private:
  static int next_signal(int signals) {
    signalfd_siginfo signal{};
    if (::read(signals, &signal, sizeof signal) < 0) return SIGCHLD;
    return static_cast<int>(signal.ssi_signo);
  }

  void decide(Cause cause, uint64_t limit = 0, int code = 0) {
    if (std::exchange(decided_, true)) return;
    ending_.cause = cause;
    ending_.limit = limit;
    ending_.code = code;
  }

  void enforce(Cause cause, uint64_t used, uint64_t limit) {
    if (limit > 0 && used > limit) decide(cause, limit);
  }

  void look() {
    const Clock::time_point now = Clock::now();
    const sandbox::Limits& limits = policy_.limits;
    enforce(Cause::kWallTime, std::chrono::duration_cast<milliseconds>(now - start_).count(),
            limits.wall_time.count());
    const Usage usage = usage_of_session(child_.id);
    enforce(Cause::kTasks, usage.tasks, limits.tasks);
    enforce(Cause::kCpuTime, (usage.cpu_time + time_of_ended_children()).count(),
            limits.cpu_time.count());
    enforce(Cause::kMemory, std::max(usage.resident_bytes, usage.nameless_file_bytes),
            limits.memory_bytes);
    if (limits.scratch_bytes > 0 && !policy_.scratch.empty()) {
      enforce(Cause::kScratchSize, size_of_folder(policy_.scratch), limits.scratch_bytes);
    }
    next_look_ = Clock::now() + look_every_;
  }

  // Whether there was any.
  bool take_output() {
    const bool from_out = take_output(child_.output[0], ending_.out);
    const bool from_err = take_output(child_.output[1], ending_.err);
    return from_out || from_err;
  }

  bool take_output(const support::Descriptor& pipe, std::string& text) {
    static std::array<char, 1 << 16> chunk;
    const ssize_t count = pipe ? ::read(pipe.get(), chunk.data(), chunk.size()) : 0;
    if (count <= 0) return false;
    text.append(chunk.data(), static_cast<size_t>(count));
    const uint64_t limit = policy_.limits.output_bytes;
    const uint64_t total = ending_.out.size() + ending_.err.size();
    if (limit == 0 || total <= limit) return true;
    text.resize(text.size() - (total - limit));
    if (ending_.cause == Cause::kExited) decided_ = false;  // It printed this before it exited.
    decide(Cause::kOutput, limit);
    return false;
  }

  // Whether any child is left.
  bool reap() {
    int status = 0;
    pid_t ended = 0;
    while ((ended = ::waitpid(-1, &status, WNOHANG)) > 0) {
      if (ended != child_.id) continue;
      if (WIFEXITED(status)) {
        decide(Cause::kExited, 0, WEXITSTATUS(status));
      } else if (WTERMSIG(status) == SIGXFSZ && policy_.limits.file_bytes > 0) {
        decide(Cause::kFileSize, policy_.limits.file_bytes);
      } else {
        decide(Cause::kSignalled, 0, WTERMSIG(status));
      }
    }
    return ended == 0;
  }

  // One that left the process group becomes our child once its parents are dead.
  void kill_all(int signals) {
    ::kill(-child_.id, SIGKILL);
    // Mostly there is none, and the search for them reads about every process of the machine.
    if (pollfd ended{signals, POLLIN}; reap())
      ::poll(&ended, 1, static_cast<int>(kTimeToDie.count()));
    while (reap()) {
      for (const pid_t orphan : our_children()) ::kill(orphan, SIGKILL);
      ::poll(nullptr, 0, 1);
    }
  }

  const Child& child_;
  const sandbox::Policy& policy_;
  const milliseconds look_every_ = time_between_looks(policy_.limits);
  const Clock::time_point start_ = Clock::now();
  Clock::time_point next_look_ = start_ + look_every_;
  bool decided_ = false;
  sandbox::Ending ending_;
};

}  // namespace

support::Descriptor prepare_to_watch() {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGTERM}) ::sigaddset(&signals, number);
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  return support::Descriptor(checked(::signalfd(-1, &signals, SFD_CLOEXEC), "watching signals"));
}

sandbox::Ending watch(const Child& child, const sandbox::Policy& policy, int channel, int signals) {
  return Watch(child, policy).run(channel, signals);
}

}  // namespace warpschool::warden
