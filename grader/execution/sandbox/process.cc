#include "execution/sandbox/process.h"

#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "execution/sandbox/wire.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::sandbox {
namespace {

using support::Descriptor;
using support::ToolError;

constexpr const char* kSystemPath = "/usr/local/bin:/usr/bin:/bin";

// The grader's other programs take their C++ library from where we do, which may be a conda
// environment. The warden cannot tell, since it has its own built in.
void add_our_library_folders(std::vector<fs::path>& readable) {
  ::dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* list) {
        const fs::path path = library->dlpi_name;
        if (path.is_absolute() && path.filename().string().starts_with("libstdc++"))
          static_cast<std::vector<fs::path>*>(list)->push_back(path.parent_path());
        return 0;
      },
      &readable);
}

// Fills in the defaults, and makes paths independent of the folder that the child starts in.
Command completed(Command command) {
  const std::string& name = command.argv.at(0);
  const std::optional<fs::path> program =
      name.find('/') == std::string::npos ? find_program(name) : fs::absolute(name);
  if (!program) throw ToolError("cannot start " + name + ": it is not on the PATH");
  command.argv[0] = program->string();

  Policy& policy = command.policy;
  for (fs::path& path : policy.readable) path = fs::absolute(path);
  add_our_library_folders(policy.readable);
  if (!policy.scratch.empty()) {
    policy.scratch = fs::absolute(policy.scratch);
    command.environment.try_emplace("TMPDIR", policy.scratch.string());
    if (command.folder.empty()) command.folder = policy.scratch;
  }
  command.environment.try_emplace("HOME", policy.scratch.empty() ? "/" : policy.scratch.string());
  command.environment.try_emplace("PATH", kSystemPath);
  command.environment.try_emplace("LC_ALL", "C");
  return command;
}

// The warden gets `descriptors` as its 3, 4, ..., and the number of the last as its argument.
pid_t spawn_warden(const std::vector<int>& descriptors) {
  std::string program = support::installed_path("lib/warpschool/warden").string();
  const int last = STDERR_FILENO + static_cast<int>(descriptors.size());
  std::vector<Descriptor> copies;  // Above `last`, so that placing one cannot overwrite another.
  for (const int descriptor : descriptors) {
    if (!copies.emplace_back(::fcntl(descriptor, F_DUPFD_CLOEXEC, last + 1))) {
      support::throw_errno("cannot pass a descriptor to a child");
    }
  }
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  int place = STDERR_FILENO;
  for (const Descriptor& copy : copies) {
    ::posix_spawn_file_actions_adddup2(&actions, copy.get(), ++place);
  }
  std::string argument = std::to_string(last);
  const std::array<char*, 3> argv{program.data(), argument.data(), nullptr};
  pid_t warden = 0;
  const int failure =
      ::posix_spawn(&warden, program.c_str(), &actions, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  errno = failure;
  if (failure != 0) support::throw_errno("cannot start " + program);
  return warden;
}

}  // namespace

Process::Process(const Command& command)
    : Process(command, command.policy.confined ? allowed_containment() : Containment{}) {}

Process::Process(const Command& command, const Containment& allowed) {
  wire::Order order{completed(command), allowed};
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    support::throw_errno("cannot make a socket");
  }
  channel_ = Descriptor(ends[0]);
  {
    const Descriptor far_end(ends[1]);
    std::vector<int> descriptors = command.descriptors;
    descriptors.push_back(far_end.get());
    warden_ = spawn_warden(descriptors);
  }
  wire::send(channel_.get(), std::move(order));
  const std::optional<wire::Start> start = wire::receive<wire::Start>(channel_.get());
  if (!start || !start->failure.empty()) {
    dismiss_warden();
    throw ToolError("cannot start " + command.argv[0] + ": " +
                    (start ? start->failure : "its warden ended early"));
  }
  containment_ = start->applied;
}

Process::Process(Process&& other) noexcept
    : warden_(std::exchange(other.warden_, 0)),
      channel_(std::move(other.channel_)),
      containment_(other.containment_),
      ending_(std::move(other.ending_)) {}

Process::~Process() { dismiss_warden(); }

void Process::dismiss_warden() {
  if (warden_ == 0) return;
  wire::send(channel_.get(), wire::Dismissal{});
  ::shutdown(channel_.get(), SHUT_RDWR);
  while (::waitpid(warden_, nullptr, 0) < 0 && errno == EINTR) continue;
  warden_ = 0;
}

const Ending& Process::wait() {
  if (!ending_) ending_ = wire::receive<Ending>(channel_.get());
  dismiss_warden();
  if (!ending_) throw ToolError("the warden of a child process was killed");
  return *ending_;
}

bool Process::wait_for(std::chrono::milliseconds patience) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + patience;
  pollfd channel{.fd = channel_.get(), .events = POLLIN};
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const auto timeout = static_cast<int>(std::clamp<int64_t>(left.count(), 0, INT_MAX));
    const int ready = ::poll(&channel, 1, timeout);
    if (ready >= 0) return ready > 0;
    if (errno != EINTR) support::throw_errno("cannot wait for a child");
  }
}

const Ending& Process::stop() {
  wire::send(channel_.get(), wire::Dismissal{});
  return wait();
}

Ending run(const Command& command) { return Process(command).wait(); }

size_t wait_for_any(const std::vector<const Process*>& processes) {
  std::vector<pollfd> channels;
  channels.reserve(processes.size());
  for (const Process* process : processes) {
    channels.push_back({.fd = process->descriptor(), .events = POLLIN});
  }
  while (::poll(channels.data(), channels.size(), -1) < 0) {
    if (errno != EINTR) support::throw_errno("cannot wait for a child");
  }
  const auto ready = std::ranges::find_if(channels, [](pollfd one) { return one.revents != 0; });
  return static_cast<size_t>(ready - channels.begin());
}

std::map<std::string, std::string> inherited_environment() {
  // An empty LC_ALL counts as unset, and keeps the default from overriding the user's locale.
  std::map<std::string, std::string> environment{{"LC_ALL", ""}};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const size_t equals = text.find('=');
    if (equals != std::string::npos) environment[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return environment;
}

std::optional<fs::path> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  for (const std::string& folder : support::split(path != nullptr ? path : kSystemPath, ':')) {
    const fs::path program = fs::path(folder) / name;
    if (::access(program.c_str(), X_OK) == 0 && !fs::is_directory(program)) {
      return fs::absolute(program);
    }
  }
  return std::nullopt;
}

}  // namespace warpschool::sandbox
