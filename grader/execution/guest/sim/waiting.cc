#include "execution/guest/sim/waiting.h"

#include <dlfcn.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <functional>
#include <string_view>
#include <utility>

#include "execution/guest/sim/client.h"
#include "execution/guest/sim/exports.h"

extern "C" void* __libc_stack_end;

namespace warpschool::guest {
namespace {

// As with queries: one sleep is no wait, and a loop of them is.
constexpr unsigned kPausesInALoop = 4;
constexpr long kNanosecondsBetweenSamples = 1'000'000;
constexpr size_t kSamplesKept = 32;
constexpr uintptr_t kRedZone = 128;  // Below the stack pointer, where a leaf has its variables.
constexpr uintptr_t kStackCompared = uintptr_t{64} << 10;

struct Watch {
  void (*on_waiting)() = nullptr;
  unsigned pauses = 0;
  timer_t timer{};
  bool has_timer = false;
  uintptr_t stack_start = 0;
  uintptr_t stack_end = 0;
  std::array<size_t, kSamplesKept> states{};
  size_t samples = 0;
};
[[gnu::tls_model("initial-exec")]] thread_local Watch watch;

void note_waiting() {
  const auto tell = watch.on_waiting;
  if (tell == nullptr || is_forwarding()) return;
  const int saved_errno = errno;
  stop_watching_for_waiting();
  tell();
  errno = saved_errno;
}

void note_pause() {
  if (watch.on_waiting != nullptr && ++watch.pauses >= kPausesInALoop) note_waiting();
}

size_t hash_of(const void* start, size_t size) {
  return std::hash<std::string_view>{}({static_cast<const char*>(start), size});
}

// Of the thread's registers and the top of its stack.
size_t state_of(const mcontext_t& machine) {
#if defined(__x86_64__)
  const auto pointer = static_cast<uintptr_t>(machine.gregs[REG_RSP]);
  const size_t registers = hash_of(machine.gregs, sizeof(greg_t) * (REG_RIP + 1)) ^
                           hash_of(machine.fpregs->_xmm, sizeof machine.fpregs->_xmm);
#else
  const uintptr_t pointer = machine.sp;
  const size_t registers = hash_of(machine.regs, sizeof machine.regs) ^ machine.pc;
#endif
  if (pointer < watch.stack_start + kRedZone || pointer >= watch.stack_end) return registers;
  const uintptr_t size = std::min(watch.stack_end - pointer, kStackCompared);
  return registers ^ hash_of(reinterpret_cast<const void*>(pointer - kRedZone), size + kRedZone);
}

// A loop that gets anywhere never comes back to the same state.
void take_sample(int /*number*/, siginfo_t* /*info*/, void* context) {
  constexpr ptrdiff_t kRepeatsInASpin = 3;
  if (watch.on_waiting == nullptr) return;
  const size_t state = state_of(static_cast<ucontext_t*>(context)->uc_mcontext);
  if (std::ranges::count(watch.states, state) >= kRepeatsInASpin) return note_waiting();
  watch.states[watch.samples++ % kSamplesKept] = state;
}

void find_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void* start = nullptr;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &start, &size);
    pthread_attr_destroy(&attributes);
    watch.stack_start = word_of(start);
    watch.stack_end = watch.stack_start + size;
  } else {
    // Only the main thread's needs /proc, which the sandbox hides.
    watch.stack_end = word_of(__libc_stack_end);
  }
}

// The timer counts this thread's processor time, so its signal cuts no sleep short.
void start_sampling() {
  struct sigaction action {};
  action.sa_sigaction = take_sample;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGRTMAX - 1;
  event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
  const itimerspec period{{0, kNanosecondsBetweenSamples}, {0, kNanosecondsBetweenSamples}};
  watch.has_timer = sigaction(event.sigev_signo, &action, nullptr) == 0 &&
                    timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &watch.timer) == 0;
  if (watch.has_timer) timer_settime(watch.timer, 0, &period, nullptr);
}

// Whoever is to get the signal is then another thread. The end of the program does not count.
void watch_for_end_of_thread() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void* /*watch*/) { note_waiting(); });
    return made;
  }();
  pthread_setspecific(key, &watch);
}

bool is_futex_wait(Word operation) {
  const int command = static_cast<int>(operation) & FUTEX_CMD_MASK;
  return command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
}

using Function = Word (*)(Word, Word, Word, Word, Word, Word, Word);

// Before glibc 2.36, dlsym gives the oldest version of the functions of a condition.
Function next_function(const char* name) {
  void* const versioned = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
  return reinterpret_cast<Function>(versioned != nullptr ? versioned : dlsym(RTLD_NEXT, name));
}

}  // namespace

void watch_for_waiting(void (*on_waiting)()) {
  stop_watching_for_waiting();
  if (watch.stack_end == 0) find_stack();
  watch_for_end_of_thread();
  watch.pauses = 0;
  watch.states = {};
  start_sampling();
  watch.on_waiting = on_waiting;
}

void stop_watching_for_waiting() {
  watch.on_waiting = nullptr;
  if (std::exchange(watch.has_timer, false)) timer_delete(watch.timer);
}

// Stands before the C library's function. All of these take only integers and pointers.
#define WARPSCHOOL_BEFORE(name, note)                                                            \
  WARPSCHOOL_EXPORT Word before_##name(Word, Word, Word, Word, Word, Word, Word) __asm__(#name); \
  Word before_##name(Word a, Word b, Word c, Word d, Word e, Word f, Word g) {                   \
    static std::atomic<Function> next;                                                           \
    if (next == nullptr) next = next_function(#name);                                            \
    note;                                                                                        \
    return next.load()(a, b, c, d, e, f, g);                                                     \
  }

WARPSCHOOL_BEFORE(pthread_cond_wait, note_waiting())
WARPSCHOOL_BEFORE(pthread_cond_timedwait, note_waiting())
WARPSCHOOL_BEFORE(pthread_cond_clockwait, note_waiting())
WARPSCHOOL_BEFORE(pthread_barrier_wait, note_waiting())
WARPSCHOOL_BEFORE(pthread_join, note_waiting())
WARPSCHOOL_BEFORE(sem_wait, note_waiting())
WARPSCHOOL_BEFORE(sem_timedwait, note_waiting())
WARPSCHOOL_BEFORE(sem_clockwait, note_waiting())
// For std::future and std::atomic::wait.
WARPSCHOOL_BEFORE(syscall, if (a == SYS_futex && is_futex_wait(c)) note_waiting())
WARPSCHOOL_BEFORE(sleep, note_pause())
WARPSCHOOL_BEFORE(usleep, note_pause())
WARPSCHOOL_BEFORE(nanosleep, note_pause())
WARPSCHOOL_BEFORE(clock_nanosleep, note_pause())
WARPSCHOOL_BEFORE(sched_yield, note_pause())

}  // namespace warpschool::guest
