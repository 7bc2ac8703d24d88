#include "execution/gpu/driver_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <utility>

#include "support/errors.h"

namespace warpschool::gpu {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kOutputLimit = size_t{1} << 20;
constexpr std::chrono::seconds kTimeToDie{5};  // Between closing its socket and being gone.

}  // namespace

DriverProcess::DriverProcess(sandbox::Command command, const fs::path& driver_library,
                             std::chrono::milliseconds patience)
    : process_(start(std::move(command), driver_library)),
      channel_(socket_.get(), [this](short events) { return wait_for_socket(events); }),
      patience_(patience) {}

sandbox::Process DriverProcess::start(sandbox::Command command, const fs::path& driver_library) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    support::throw_errno("cannot make a socket for the GPU driver program");
  }
  socket_ = support::Descriptor(ends[0]);
  const support::Descriptor child_socket(ends[1]);
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    support::throw_errno("cannot make a pipe for the GPU driver program");
  }
  output_pipe_ = support::Descriptor(ends[0]);
  const support::Descriptor child_output(ends[1]);
  ::fcntl(output_pipe_.get(), F_SETFL, O_NONBLOCK);

  if (command.argv.empty()) command.argv = {support::installed_path("lib/warpschool/gpu-driver")};
  command.argv.push_back(driver_library);
  command.descriptors = {child_socket.get(), child_output.get()};
  return sandbox::Process(command);
}

std::string DriverProcess::ask(protocol::GpuRequest request, const protocol::Writer& message) {
  deadline_ = Clock::now() + patience_;
  std::optional<protocol::Message> reply;
  if (channel_.send(request, message)) reply = channel_.receive();
  if (!reply) throw_ending();
  if (reply->is(protocol::GpuReply::kDone)) return std::move(reply->payload);
  protocol::Reader failure(reply->payload);
  const auto source = failure.get<protocol::GpuFailure>();
  const auto code = failure.get<int32_t>();
  throw RequestFailed(source, code, std::string(failure.get_text().substr(0, 500)));
}

std::string DriverProcess::take_output() {
  drain_output();
  output_.resize(std::min(output_.size(), kOutputLimit));
  return std::exchange(output_, {});
}

bool DriverProcess::wait_for_socket(short events) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now());
  if (left.count() <= 0 || output_.size() > kOutputLimit) return false;
  std::array<pollfd, 2> watched{{{socket_.get(), events, 0}, {output_pipe_.get(), POLLIN, 0}}};
  ::poll(watched.data(), watched.size(), static_cast<int>(left.count()));
  if (watched[1].revents != 0) drain_output();
  return true;
}

void DriverProcess::drain_output() {
  std::array<char, 1 << 16> chunk{};
  while (output_pipe_ && output_.size() <= kOutputLimit) {
    const ssize_t count = ::read(output_pipe_.get(), chunk.data(), chunk.size());
    if (count == 0) output_pipe_.close();
    if (count <= 0) return;
    output_.append(chunk.data(), static_cast<size_t>(count));
  }
}

void DriverProcess::throw_ending() {
  const bool flooded = output_.size() > kOutputLimit;
  const bool late = Clock::now() >= deadline_;
  if (!flooded && !late) process_.wait_for(kTimeToDie);
  const sandbox::Ending& ending = process_.stop();
  if (flooded)
    throw DriverEnded(fmt::format("printed more than {} MiB", kOutputLimit >> 20), false);
  if (late) {
    const std::chrono::duration<double> seconds = patience_;
    throw DriverEnded(fmt::format("was still running after {:g} s", seconds.count()), true);
  }
  throw DriverEnded(sandbox::describe(ending), ending.timed_out());
}

}  // namespace warpschool::gpu
