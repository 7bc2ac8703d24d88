#include "execution/guest/sim/stack.h"

#include <dlfcn.h>

#include <algorithm>
#include <csignal>

#include "testing/catch.h"

namespace warpschool::guest {
namespace {

protocol::Stack captured;
uint32_t call_site = 0;  // The last byte of the call of capture(), as addr2line wants it.

[[gnu::noinline]] void capture(int /*signal*/) {
  captured = capture_stack();
  const auto* const next = static_cast<const char*>(__builtin_return_address(0));
  Dl_info module{};
  ::dladdr(next, &module);
  call_site = static_cast<uint32_t>(next - 1 - static_cast<const char*>(module.dli_fbase));
}

[[gnu::noinline]] void capture_below(int calls) {
  calls == 0 ? capture(0) : capture_below(calls - 1);
}

size_t depth() { return std::ranges::find(captured, 0U) - captured.begin(); }

TEST_CASE("a stack holds the calls of the user's module, innermost first") {
  set_user_module(&captured);
  capture_below(0);
  const size_t shallow = depth();
  CHECK(captured[2] == call_site);  // After capture_stack and capture.
  capture_below(3);
  CHECK(depth() == shallow + 3);
  capture_below(1000);
  CHECK(depth() == captured.size());
  CHECK(captured[2] == call_site);

  set_user_module(::dlsym(RTLD_NEXT, "__libc_start_main"));
  capture_below(3);
  CHECK(depth() > 0);
  CHECK(depth() <= 3);
}

TEST_CASE("a stack goes on beyond a signal handler") {
  set_user_module(&captured);
  capture(0);
  const size_t direct = depth();
  captured = {};
  const auto old = std::signal(SIGUSR1, capture);
  std::raise(SIGUSR1);
  std::signal(SIGUSR1, old);
  CHECK(depth() == direct);
}

}  // namespace
}  // namespace warpschool::guest
