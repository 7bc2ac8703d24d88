#include "execution/sandbox/process.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "testing/catch.h"
#include "testing/scoped.h"

namespace warpschool::sandbox {
namespace {

using namespace std::chrono_literals;
using support::Descriptor;
using support::ScratchFolder;
using testing::has_text;
using testing::ScopedVariable;

// Runs misbehave_main.cc from a scratch folder, which a user of its own can reach.
struct Miscreant {
  ScratchFolder scratch;
  fs::path program = scratch.path() / "misbehave";
  Policy policy{.scratch = scratch.path()};

  Miscreant() {
    fs::copy_file(fs::read_symlink("/proc/self/exe").replace_filename("misbehave"), program);
  }

  Ending does(const std::string& act, const std::string& argument = "") const {
    return run({.argv = {program, act, argument}, .policy = policy});
  }
};

struct Pipe {
  Descriptor reading;
  Descriptor writing;

  Pipe() {
    std::array<int, 2> ends{};
    REQUIRE(::pipe(ends.data()) == 0);
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
  }

  // Empty once every process that held the writing end has gone.
  std::string read() const {
    pollfd ready{reading.get(), POLLIN};
    REQUIRE(::poll(&ready, 1, 10'000) == 1);
    std::array<char, 64> text{};
    return {text.data(), static_cast<size_t>(::read(ready.fd, text.data(), text.size()))};
  }
};

Command shell(const std::string& script) {
  return {.argv = {"sh", "-c", script}, .policy = {.may_create_processes = true}};
}

// Leaves descendants that hold descriptor 3, one of them in another session.
Command family(const Pipe& pipe) {
  Command command = shell("sleep 20 & setsid sh -c 'echo ready >&3; sleep 20' & wait");
  command.descriptors = {pipe.writing.get()};
  command.policy.confined = false;
  return command;
}

template <typename Address>
Descriptor listen_at(int family, Address& address) {
  Descriptor listener(::socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  socklen_t size = sizeof address;
  REQUIRE(::bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
  REQUIRE(::listen(listener.get(), 8) == 0);
  ::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return listener;
}

TEST_CASE("a child gets what its command gives it and nothing else") {
  const ScopedVariable secret("SECRET", "leaked");
  const ScratchFolder scratch;
  const Pipe given;
  const Descriptor withheld(::fcntl(given.writing.get(), F_DUPFD, 9));
  Command command = shell(
      "echo \"$SECRET/$GIVEN\" $(pwd) $(cat); echo oops >&2; echo hello >&3;"
      "test -e /proc/self/fd/9 || exit 7");
  command.environment = {{"GIVEN", "yes"}};
  command.descriptors = {given.writing.get()};
  command.policy.scratch = scratch.path();
  const Ending ending = run(command);
  CHECK(ending.out == "/yes " + fs::canonical(scratch.path()).string() + "\n");
  CHECK(ending.err == "oops\n");
  CHECK(given.read() == "hello\n");
  CHECK(describe(ending) == "exited with code 7");
}

TEST_CASE("a program that cannot start is named") {
  CHECK_THROWS_WITH(run({.argv = {"no-such-program"}}),
                    "cannot start no-such-program: it is not on the PATH");
  CHECK_THROWS_WITH(run({.argv = {"/no/such"}}),
                    "cannot start /no/such: No such file or directory");
}

TEST_CASE("children run side by side, and can be waited for or stopped") {
  Process slow(shell("sleep 20"));
  Process quick(shell("head -c 1000000 /dev/zero"));
  CHECK(wait_for_any({&slow, &quick}) == 1);
  CHECK(quick.stop().out.size() == 1'000'000);
  CHECK(quick.wait().succeeded());
  CHECK_FALSE(slow.wait_for(1ms));
  CHECK(slow.stop().cause == Cause::kStopped);
}

TEST_CASE("descendants end with the object") {
  Pipe pipe;
  {
    const Process process(family(pipe));
    pipe.writing.close();
    CHECK(pipe.read() == "ready\n");
  }
  CHECK(pipe.read().empty());
}

TEST_CASE("descendants and the scratch folder go when the grader is killed") {
  Pipe pipe;
  const ScratchFolder scratch;
  Command command = family(pipe);
  command.policy.scratch = scratch.path();
  command.policy.scratch_is_disposable = true;
  const pid_t grader = ::fork();
  if (grader == 0) ::_exit(run(command).code);
  pipe.writing.close();
  CHECK(pipe.read() == "ready\n");
  ::kill(grader, SIGKILL);
  ::waitpid(grader, nullptr, 0);
  CHECK(pipe.read().empty());
  for (int tries = 0; tries < 1000 && fs::exists(scratch.path()); ++tries) ::usleep(10'000);
  CHECK_FALSE(fs::exists(scratch.path()));
}

TEST_CASE("each limit stops a child, and is named") {
  const auto ending_of = [](const std::string& act, const Limits& limits) {
    Miscreant child;
    child.policy.limits = limits;
    child.policy.may_create_processes = true;
    return describe(child.does(act));
  };
  CHECK(ending_of("stay", {.wall_time = 50ms}) == "ran for more than 0.05 s");
  CHECK(ending_of("spin", {.cpu_time = 50ms}) == "used more than 0.05 s of processor time");
  for (const char* act : {"eat-memory", "eat-memory-without-main-thread"}) {
    CHECK(ending_of(act, {.memory_bytes = 64 * kMebibyte}) == "used more than 64 MiB of memory");
  }
  CHECK(ending_of("fork", {.tasks = 16}) == "started more than 16 processes and threads");
  CHECK(ending_of("fill-file", {.file_bytes = 2048}) == "wrote a file larger than 2 KiB");
  CHECK(ending_of("fill-files", {.scratch_bytes = 8 * kMebibyte}) ==
        "wrote more than 8 MiB of files");
  CHECK(ending_of("flood", {.output_bytes = 1000}) == "printed more than 1000 bytes");
  CHECK_THAT(ending_of("abort", {}), has_text("was ended by signal 6"));

  Command talker = shell("echo 0123456789");
  talker.policy.limits.output_bytes = 4;
  CHECK(run(talker).out == "0123");
  CHECK(run(talker).cause == Cause::kOutput);
}

TEST_CASE("memory in files without a name counts") {
  // Root in a container may lack the capability to see another user's descriptors.
  const ScopedVariable without("GRADER_SANDBOX_WITHOUT", "user");
  Miscreant child;
  child.policy.limits.memory_bytes = 64 * kMebibyte;
  CHECK(child.does("fill-memory-files").cause == Cause::kMemory);
}

TEST_CASE("only the listed files can be read, and only the scratch folder changed") {
  const ScopedVariable without("GRADER_SANDBOX_WITHOUT", GENERATE("", "user", "landlock"));
  if (probe_containment().level() == Level::kNone) return;  // The other rounds still count.
  const ScratchFolder open;
  const ScratchFolder closed;
  fs::permissions(open.path(), static_cast<fs::perms>(0755));
  const fs::path listed = open.path() / "listed";
  const fs::path secret = closed.path() / "solution.cu";
  for (const fs::path& file : {listed, secret}) {
    support::write_file(file, "text");
    fs::permissions(file, static_cast<fs::perms>(0644));
  }
  Miscreant child;
  child.policy.readable = {open.path()};
  CHECK(child.does("read", listed).succeeded());
  CHECK(child.does("write", "new").succeeded());
  CHECK(child.does("read", secret).code == EACCES);
  CHECK(child.does("read", "/proc/" + std::to_string(::getpid()) + "/environ").code == EACCES);
  CHECK(child.does("write", open.path() / "new").code == EACCES);
  for (const char* act : {"write", "truncate", "chmod", "remove"}) {
    INFO(act);
    CHECK_FALSE(child.does(act, listed).succeeded());
  }
  CHECK(support::read_file(listed) == "text");
  child.policy.confined = false;
  CHECK(child.does("read", secret).succeeded());
}

TEST_CASE("a child cannot fork, connect, signal or trace") {
  const ScopedVariable without("GRADER_SANDBOX_WITHOUT", GENERATE("", "landlock,user"));
  if (!probe_containment().seccomp) SKIP_TEST("no seccomp");
  Miscreant child;
  sockaddr_in port{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  sockaddr_un path{AF_UNIX};
  (child.scratch.path() / "socket").string().copy(path.sun_path, sizeof path.sun_path - 1);
  const std::array<Descriptor, 2> listeners{listen_at(AF_INET, port), listen_at(AF_UNIX, path)};
  const std::string port_number = std::to_string(ntohs(port.sin_port));
  const std::string us = std::to_string(::getpid());

  // Where the kernel cannot tell the warden, the call fails instead.
  const auto is_refused = [](const Ending& ending, Cause cause) {
    return ending.cause == cause || ending.code == EPERM;
  };
  CHECK(child.does("thread").succeeded());
  CHECK(is_refused(child.does("fork"), Cause::kNewProcess));
  CHECK(is_refused(child.does("connect-port", port_number), Cause::kNetwork));
  CHECK(child.does("connect-path", path.sun_path).code == ENOENT);
  CHECK(child.does("signal", us).code == EPERM);
  CHECK(child.does("trace", us).code == EPERM);

  child.policy.may_use_gpu = true;
  CHECK(child.does("fork").code == EPERM);
  CHECK(child.does("connect-port", port_number).code == EPERM);

  child.policy.confined = false;
  CHECK(child.does("connect-port", port_number).succeeded());
  CHECK(child.does("connect-path", path.sun_path).succeeded());
  CHECK(child.does("signal", us).succeeded());
}

TEST_CASE("the level says what is really there") {
  CHECK(Containment{6, true, false}.level() == Level::kFull);
  CHECK(Containment{0, true, true}.level() == Level::kFileModes);
  CHECK(Containment{0, true, false}.level() == Level::kNone);
  CHECK(Containment{6, false, true}.level() == Level::kNone);
  const ScratchFolder closed;
  CHECK_FALSE(probe_containment({closed.path()}).own_user);
  const ScopedVariable without("GRADER_SANDBOX_WITHOUT", "landlock,seccomp,user");
  CHECK(describe(probe_containment()) == "resource limits only");
}

}  // namespace
}  // namespace warpschool::sandbox
