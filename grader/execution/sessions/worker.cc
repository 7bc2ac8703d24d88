#include "execution/sessions/worker.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include "support/errors.h"
#include "support/files.h"

namespace warpschool::sessions {
namespace {

// The worker's exit code says what the text in its pipe is.
enum Outcome : uint8_t { kResult = 40, kUsageError, kToolError };

constexpr int kWatchIntervalMs = 50;

std::pair<Outcome, std::string> attempt(const std::function<std::string()>& work) {
  try {
    return {kResult, work()};
  } catch (const support::UsageError& error) {
    return {kUsageError, error.what()};
  } catch (const std::bad_alloc&) {
    return {kToolError, "the grader ran out of memory"};
  } catch (const std::exception& error) {
    return {kToolError, error.what()};
  }
}

[[noreturn]] void be_worker(const std::function<std::string()>& work, const WorkerLimits& limits,
                            pid_t parent, int pipe) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  if (const rlim_t seconds = limits.cpu_time.count(); seconds > 0) {
    const rlimit cpu{seconds, seconds + 1};
    setrlimit(RLIMIT_CPU, &cpu);
  }
  const auto [outcome, text] = attempt(work);
  std::fflush(nullptr);
  _exit(support::write_all(pipe, text) ? outcome : 1);
}

// Watched rather than set as RLIMIT_AS, which sanitizers and the CUDA driver cannot live under.
size_t resident_bytes(pid_t process) {
  const std::string text =
      support::read_file_if_present(fmt::format("/proc/{}/statm", process)).value_or("");
  const size_t space = text.find(' ');
  if (space == std::string::npos) return 0;
  return std::strtoull(text.c_str() + space, nullptr, 10) * sysconf(_SC_PAGESIZE);
}

// Reads until the worker closes its pipe. Nothing if it outgrows its memory first.
std::optional<std::string> collect(int pipe, pid_t worker, size_t memory_bytes) {
  std::string text;
  std::array<char, 1 << 16> chunk{};
  for (;;) {
    pollfd readable{pipe, POLLIN, 0};
    if (poll(&readable, 1, kWatchIntervalMs) <= 0) {
      if (memory_bytes > 0 && resident_bytes(worker) > memory_bytes) return std::nullopt;
      continue;
    }
    const ssize_t got = read(pipe, chunk.data(), chunk.size());
    if (got > 0) text.append(chunk.data(), got);
    if (got == 0 || (got < 0 && errno != EINTR)) return text;
  }
}

std::string describe_death(int status, const WorkerLimits& limits) {
  if (!WIFSIGNALED(status)) {
    return fmt::format("the grader's worker ended early, with exit code {}", WEXITSTATUS(status));
  }
  if (WTERMSIG(status) == SIGXCPU) {
    return fmt::format("the grader's worker used up its {} s of processor time",
                       limits.cpu_time.count());
  }
  return fmt::format("the grader's worker died ({})", strsignal(WTERMSIG(status)));
}

}  // namespace

std::string run_in_worker(const std::function<std::string()>& work, const WorkerLimits& limits) {
  return Worker(work, limits).finish();
}

Worker::Worker(const std::function<std::string()>& work, const WorkerLimits& limits)
    : limits_(limits) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) support::throw_errno("cannot make a pipe");
  from_worker_ = support::Descriptor(ends[0]);
  const support::Descriptor to_parent(ends[1]);

  std::fflush(nullptr);  // Or both processes would print what is buffered.
  const pid_t parent = getpid();
  process_ = fork();
  if (process_ < 0) support::throw_errno("cannot start a worker");
  if (process_ == 0) be_worker(work, limits, parent, to_parent.get());
}

Worker::~Worker() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  reap();
}

int Worker::reap() {
  const pid_t process = std::exchange(process_, 0);
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

std::string Worker::finish() {
  std::optional<std::string> text = collect(from_worker_.get(), process_, limits_.memory_bytes);
  if (!text) kill(process_, SIGKILL);
  const int status = reap();

  if (!text) {
    throw support::ToolError(
        fmt::format("the grader's worker used up its {} MB of memory", limits_.memory_bytes >> 20));
  }
  const int outcome = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  if (outcome == kResult) return std::move(*text);
  if (outcome == kUsageError) throw support::UsageError(*text);
  throw support::ToolError(outcome == kToolError ? *text : describe_death(status, limits_));
}

}  // namespace warpschool::sessions
