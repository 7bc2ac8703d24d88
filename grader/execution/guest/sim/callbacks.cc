// The functions that call the program back.
//
// A callback is no wait, unless it signals to a host thread that waits for it. To tell these apart,
// a callback is held back until the next call of the runtime. If the thread that added it starts to
// wait or ends first, it counts as a wait, and runs on a thread of its own, as it does with a GPU.
#include "execution/guest/sim/callbacks.h"

#include <semaphore.h>

#include <atomic>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "execution/guest/sim/client.h"
#include "execution/guest/sim/exports.h"
#include "execution/guest/sim/waiting.h"
#include "execution/guest/sim/watch.h"

namespace warpschool::guest {
namespace {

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
std::atomic<Word> due_number = 0;         // Until it has run to its end.
std::atomic<bool> program_waits = false;  // From then on, no callback is held back.
thread_local bool in_callback = false;
thread_local Word own_number = 0;  // Of the callback that this thread added last.
sem_t wait_begun;  // With these two a waiting thread calls the helper, and gets its answer.
sem_t wait_counted;

void count_as_awaited(Word number) {
  in_callback = true;
  forward(protocol::kCallbackAwaited, {number});
  in_callback = false;
}

void run_due() {
  stop_watching_for_waiting();
  if (!due) return;
  const Due callback = *std::exchange(due, std::nullopt);
  in_callback = true;
  const int fault = forward(protocol::kBeforeCallback, {callback.number});
  if (callback.stream) {
    std::bit_cast<StreamCallback>(callback.function)(*callback.stream, fault, callback.data);
  } else if (fault == 0) {
    std::bit_cast<HostFunction>(callback.function)(callback.data);
  }
  forward(protocol::kAfterCallback, {});
  in_callback = false;
  due_number = 0;
}

// The thread goes on only when the grader knows, so no finding depends on which of them is quicker.
void on_waiting() {
  if (due_number != own_number || program_waits.exchange(true)) return;
  sem_post(&wait_begun);
  while (sem_wait(&wait_counted) != 0) continue;
}

// A thread can wait in ways that show no sign, as in a spin that counts. So that it is not stopped
// for that, it is also taken to wait when a third of the time that host code may take has passed.
void help_waiting_program() {
  constexpr int64_t kLooksInTheAllowance = 6;
  const int64_t interval_ms = host_allowance_ms() / kLooksInTheAllowance + 1;
  for (Word seen = 0;;) {
    timespec deadline{};
    clock_gettime(CLOCK_REALTIME, &deadline);
    const int64_t ms = deadline.tv_nsec / 1'000'000 + interval_ms;
    deadline = {deadline.tv_sec + ms / 1000, ms % 1000 * 1'000'000};
    const bool is_called = sem_timedwait(&wait_begun, &deadline) == 0;
    const Word number = due_number;
    const bool is_overdue = number != 0 && std::exchange(seen, number) == number;
    if (!is_called && (!is_overdue || program_waits.exchange(true))) continue;
    count_as_awaited(number);
    sem_post(&wait_counted);
    const std::lock_guard lock(turn);
    return run_due();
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
    sem_init(&wait_begun, 0, 0);
    sem_init(&wait_counted, 0, 1);
    sem_wait(&wait_counted);  // Its first call allocates, which a signal's handler must not do.
    std::thread(help_waiting_program).detach();
    std::atexit([] { run_due_callback_before("exit"); });
  });
  const std::lock_guard lock(turn);
  run_due();
  due = callback;
  due_number = own_number = callback.number;
  if (program_waits) {
    count_as_awaited(callback.number);
    run_due();
  } else {
    watch_for_waiting(on_waiting);
  }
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
  if (due_number == 0 || in_callback || function.find("Error") != std::string_view::npos ||
      function.starts_with("cudaEventRecord")) {
    return;
  }
  const std::lock_guard lock(turn);
  run_due();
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
