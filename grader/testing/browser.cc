#include "testing/browser.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <deque>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "support/text.h"
#include "testing/paths.h"

namespace warpschool::testing {
namespace {

using nlohmann::json;

// A running Chromium, and the DevTools protocol: JSON messages, each ended by a zero byte.
class Chromium {
 public:
  Chromium() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::runtime_error("cannot make a socket for Chromium");
    socket_ = support::Descriptor(ends[0]);
    const support::Descriptor theirs(ends[1]);
    // Its sandbox refuses to run as root. No name resolves, so it reaches no network.
    std::string command = fmt::format(
        "exec timeout 800 chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage "
        "--disable-background-networking --no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND' "
        "--allow-file-access-from-files --disable-smooth-scrolling --no-startup-window "
        "--remote-debugging-pipe --user-data-dir={} 3<&0 4<&0 </dev/null >{} 2>&1",
        support::shell_word(profile_.path()), support::shell_word(log()));
    std::string shell = "sh";
    std::string option = "-c";
    const std::array<char*, 4> words{shell.data(), option.data(), command.data(), nullptr};
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
    const int error = ::posix_spawnp(&process_, "sh", &actions, nullptr, words.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::runtime_error("cannot start Chromium");
  }
  Chromium(const Chromium&) = delete;
  Chromium& operator=(const Chromium&) = delete;

  // It quits when the socket closes.
  ~Chromium() {
    socket_.close();
    ::waitpid(process_, nullptr, 0);
  }

  // Later calls go to this tab.
  void open_tab() {
    const json tab = call("Target.createTarget", {{"url", "about:blank"}}).at("targetId");
    session_ =
        call("Target.attachToTarget", {{"targetId", tab}, {"flatten", true}}).at("sessionId");
  }

  json call(const std::string& method, const json& params = json::object()) {
    json request{{"id", ++calls_}, {"method", method}, {"params", params}};
    if (!session_.empty()) request["sessionId"] = session_;
    const std::string bytes = request.dump();
    if (::send(socket_.get(), bytes.c_str(), bytes.size() + 1, MSG_NOSIGNAL) < 0) stopped();
    json message = receive();
    for (; !message.contains("id"); message = receive()) events_.push_back(message);
    if (message.contains("error")) throw std::runtime_error(method + ": " + message.dump());
    return message.at("result");
  }

  json next_event() {
    if (events_.empty()) return receive();
    json event = std::move(events_.front());
    events_.pop_front();
    return event;
  }

 private:
  fs::path log() const { return profile_.path() / "log"; }

  [[noreturn]] void stopped() const {
    throw std::runtime_error("Chromium gave no result: " + support::read_file(log()));
  }

  json receive() {
    while (unread_.find('\0') == std::string::npos) {
      std::array<char, 16384> bytes{};
      const ssize_t count = ::read(socket_.get(), bytes.data(), bytes.size());
      if (count <= 0) stopped();
      unread_.append(bytes.data(), static_cast<size_t>(count));
    }
    const size_t end = unread_.find('\0');
    json message = json::parse(unread_.substr(0, end));
    unread_.erase(0, end + 1);
    return message;
  }

  support::ScratchFolder profile_;
  support::Descriptor socket_;
  pid_t process_ = 0;
  std::string session_;
  int calls_ = 0;
  std::string unread_;
  std::deque<json> events_;
};

}  // namespace

std::string run_in_browser(const fs::path& folder, const std::string& script) {
  const fs::path harness = fs::absolute(folder) / "harness.html";
  support::write_file(
      harness,
      fmt::format(R"(<!doctype html><meta charset="utf-8"><body><script>{})"
                  "run(async () => {{ {} }});</script>",
                  support::read_file(source_dir() / "grader/testing/browser_harness.js"), script));
  Chromium chromium;
  chromium.open_tab();
  chromium.call("Runtime.enable");
  chromium.call("Runtime.addBinding", {{"name", "tellTest"}});
  chromium.call("Page.navigate", {{"url", "file://" + harness.string()}});
  for (;;) {
    const json event = chromium.next_event();
    if (event.at("method") == "Runtime.exceptionThrown")
      throw std::runtime_error("a script failed: " + event.at("params").dump(1));
    if (event.at("method") != "Runtime.bindingCalled") continue;
    const json told = json::parse(event.at("params").at("payload").get<std::string>());
    if (told.contains("result")) return told.at("result");
    const json reply = chromium.call(told.at("method"), told.at("params"));
    chromium.call("Runtime.evaluate", {{"expression", "awaited.shift()(" + reply.dump() + ")"}});
  }
}

std::vector<std::string> observe(const fs::path& folder, const std::string& script) {
  return support::split_lines(
      run_in_browser(folder, "return (await (async () => {" + script + "})()).join('\\n');"));
}

}  // namespace warpschool::testing
