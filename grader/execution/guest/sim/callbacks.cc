// The functions that call the program back.
//
// A callback is no wait, unless it signals to a host thread that waits for it. To tell these apart,
// a callback is held back until the next call of the runtime. If none comes, the program is taken
// to be waiting for the callback, which then runs on a thread of its own, as it does with a GPU.
#include "execution/guest/sim/callbacks.h"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "execution/guest/sim/client.h"
#include "execution/guest/sim/exports.h"

namespace warpschool::guest {
namespace {

constexpr std::chrono::milliseconds kPatience{200};

using HostFunction = void (*)(Word data);
using StreamCallback = void (*)(Word stream, int status, Word data);

struct Due {
  Word number = 0;  // The grader's.
  Word function = 0;
  Word data = 0;
  std::optional<Word> stream;  // For a StreamCallback.
};

std::mutex turn;  // Held while a callback runs.
std::optional<Due> due;
std::atomic<bool> any_due = false;
std::atomic<bool> program_waits = false;  // From then on, no callback is held back.
thread_local bool in_callback = false;

void run_due(bool is_awaited) {
  if (!due) return;
  const Due callback = *std::exchange(due, std::nullopt);
  in_callback = true;
  const int fault = forward(protocol::kBeforeCallback, {callback.number, is_awaited});
  if (callback.stream) {
    std::bit_cast<StreamCallback>(callback.function)(*callback.stream, fault, callback.data);
  } else if (fault == 0) {
    std::bit_cast<HostFunction>(callback.function)(callback.data);
  }
  forward(protocol::kAfterCallback, {});
  in_callback = false;
  any_due = false;
}

void watch_for_idle_program() {
  for (Word seen = 0; !program_waits; std::this_thread::sleep_for(kPatience)) {
    const std::lock_guard lock(turn);
    if (!due || std::exchange(seen, due->number) != due->number) continue;
    program_waits = true;
    run_due(true);
  }
}

int enqueue(std::string_view name, Word stream, Due callback) {
  constexpr int kNotPermitted = 800;
  if (in_callback) return kNotPermitted;
  const int error =
      forward(name, {stream, callback.function, callback.data, word_of(&callback.number)});
  if (error != 0 || callback.number == 0) return error;  // A capture has taken it.

  static std::once_flag first;
  std::call_once(first, [] {
    std::thread(watch_for_idle_program).detach();
    std::atexit([] { run_due_callback_before("exit"); });
  });
  const std::lock_guard lock(turn);
  run_due(false);
  due = callback;
  any_due = true;
  if (program_waits) run_due(true);
  return 0;
}

int launch_graph(std::string_view name, Word graph, Word stream) {
  protocol::Callback node;
  int error = forward(name, {graph, stream, word_of(&node)});
  while (error == 0 && node.function != 0) {
    const protocol::Callback callback = std::exchange(node, {});
    std::bit_cast<HostFunction>(callback.function)(callback.data);
    error = forward(protocol::kAfterHostNode, {word_of(&node)});
  }
  return error;
}

}  // namespace

void run_due_callback_before(std::string_view function) {
  if (!any_due || in_callback || function.find("Error") != std::string_view::npos ||
      function.starts_with("cudaEventRecord")) {
    return;
  }
  const std::lock_guard lock(turn);
  run_due(false);
}

#define WARPSCHOOL_HOST_FUNCTION(name)                                \
  WARPSCHOOL_EXPORT int name(Word stream, Word function, Word data) { \
    return enqueue(#name, stream, {0, function, data});               \
  }
#define WARPSCHOOL_STREAM_CALLBACK(name)                              \
  WARPSCHOOL_EXPORT int name(Word stream, Word function, Word data) { \
    return enqueue(#name, stream, {0, function, data, stream});       \
  }
#define WARPSCHOOL_GRAPH_LAUNCH(name) \
  WARPSCHOOL_EXPORT int name(Word graph, Word stream) { return launch_graph(#name, graph, stream); }

WARPSCHOOL_WITH_PER_THREAD_TWINS(WARPSCHOOL_HOST_FUNCTION, cudaLaunchHostFunc)
WARPSCHOOL_WITH_PER_THREAD_TWINS(WARPSCHOOL_STREAM_CALLBACK, cudaStreamAddCallback)
WARPSCHOOL_WITH_PER_THREAD_TWINS(WARPSCHOOL_GRAPH_LAUNCH, cudaGraphLaunch)

}  // namespace warpschool::guest
