#include "execution/sessions/sim_child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "results/say.h"
#include "simulator/runtime/server.h"
#include "support/errors.h"

namespace warpschool::sessions {
namespace {

using results::FindingKind;
using results::say;
using support::Descriptor;

constexpr int kPollMs = 200;
constexpr std::chrono::milliseconds kTimeToQuit{2000};

ChildProcess::Ends open_socket() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    support::throw_errno("cannot make a socket");
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

ChildProcess::Ends open_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) support::throw_errno("cannot make a pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

sandbox::Command with_descriptors(sandbox::Command command, std::vector<int> descriptors) {
  std::erase(descriptors, Descriptor().get());
  command.descriptors = std::move(descriptors);
  return command;
}

sandbox::Command with_stand_in(sandbox::Command command, std::chrono::milliseconds host_cpu_time) {
  command.environment[protocol::kHostTimeVariable] = std::to_string(host_cpu_time.count());
  std::string& library_path = command.environment["LD_LIBRARY_PATH"];
  library_path = stand_in_folder().string() + (library_path.empty() ? "" : ":" + library_path);
  return command;
}

}  // namespace

fs::path stand_in_folder() { return support::installed_path("lib/warpschool"); }
fs::path stand_in_library() { return stand_in_folder() / "libwarpschool_cudart.so"; }

ChildProcess::ChildProcess(sandbox::Command command, bool is_driver,
                           std::unique_ptr<support::ScratchFolder> folder)
    : scratch(std::move(folder)),
      socket(open_socket()),
      output_pipe(is_driver ? open_pipe() : Ends()),
      process(with_descriptors(std::move(command), {socket.theirs.get(), shared.descriptor(),
                                                    output_pipe.theirs.get()})) {
  socket.theirs.close();
  output_pipe.theirs.close();
}

SimChild::SimChild(sandbox::Command command, const Limits& limits,
                   runtime::RuntimeSettings settings)
    : SimChild(
          std::make_unique<ChildProcess>(with_stand_in(std::move(command), limits.host_cpu_time),
                                         limits.output_bytes.has_value()),
          limits, std::move(settings)) {}

SimChild::SimChild(std::unique_ptr<ChildProcess> child, const Limits& limits,
                   runtime::RuntimeSettings settings)
    : limits_(limits),
      child_(std::move(child)),
      channel_(child_->socket.ours.get(), [this](short events) { return wait(events); }),
      context_(channel_, child_->shared, std::move(settings)) {}

void SimChild::restart_limits() {
  waited_ = {};
  context_.steps_spent = 0;
  context_.calls_made = 0;
}

std::optional<protocol::Message> SimChild::serve() {
  std::optional<protocol::Message> message = runtime::serve(channel_, context_);
  drain_output();
  if (!passed_limit_) return message;
  context_.journal.fatal = runtime::HostFinding{*passed_limit_};
  return std::nullopt;
}

std::string SimChild::take_output() {
  drain_output();
  return std::exchange(output_, "");
}

const sandbox::Ending& SimChild::end() {
  if (!context_.journal.fatal && !limits_.waiting_time) return child_->process.wait();
  if (!passed_limit_) child_->process.wait_for(kTimeToQuit);
  return child_->process.stop();
}

bool SimChild::wait(short events) {
  if (passed_limit_) return false;
  std::array<pollfd, 3> watched{{{child_->socket.ours.get(), events, 0},
                                 {child_->output_pipe.ours.get(), POLLIN, 0},
                                 {child_->process.descriptor(), POLLIN, 0}}};
  const auto before = std::chrono::steady_clock::now();
  poll(watched.data(), watched.size(), kPollMs);
  // No more than one poll counts, so that a suspended machine causes no timeout.
  waited_ += std::min<std::chrono::steady_clock::duration>(
      std::chrono::steady_clock::now() - before, std::chrono::milliseconds(kPollMs));

  if (watched[1].revents != 0) drain_output();
  if (limits_.waiting_time && waited_ > *limits_.waiting_time && !passed_limit_) {
    passed_limit_ = {.kind = FindingKind::kTimeout, .message = say<"host.waiting">()};
  }
  const bool has_ended = watched[2].revents != 0 && watched[0].revents == 0;
  return !passed_limit_ && !has_ended;
}

void SimChild::drain_output() {
  std::array<char, 1 << 14> chunk;
  while (child_->output_pipe.ours && !passed_limit_) {
    const ssize_t got = read(child_->output_pipe.ours.get(), chunk.data(), chunk.size());
    if (got == 0) child_->output_pipe.ours.close();
    if (got <= 0) return;
    output_.append(chunk.data(), got);
    const size_t most = limits_.output_bytes.value_or(0);
    if (output_.size() <= most) continue;
    output_.resize(most);
    passed_limit_ = {.kind = FindingKind::kCrash, .message = say<"host.flood(bytes)">(most)};
  }
}

results::Finding explain(const sandbox::Ending& ending) {
  return {.kind = ending.timed_out() ? FindingKind::kTimeout : FindingKind::kCrash,
          .message = say<"host.ended(how)">(describe(ending))};
}

}  // namespace warpschool::sessions
