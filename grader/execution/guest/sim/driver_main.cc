// Loads a student's library beside the stand-in runtime, and calls the entries that it is told to.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "execution/guest/entry_call.h"
#include "execution/guest/sim/watch.h"
#include "simulator/protocol/channel.h"
#include "simulator/protocol/sim_messages.h"

namespace warpschool::guest {
namespace {

using protocol::FromChild;

void invoke(protocol::Channel& channel, void* library, const protocol::Message& order) {
  protocol::Reader request(order.payload);
  EntryCall call(request);
  void* function = dlsym(library, call.entry().c_str());
  if (function == nullptr) {
    channel.send(FromChild::kNoEntry);
    return;
  }
  restart_host_clock();
  call.invoke(function);
  end_entry();
  std::fflush(nullptr);
  protocol::Writer reply;
  call.put_result(reply);
  channel.send(FromChild::kResult, reply);
}

void drive(const char* path) {
  dup2(protocol::kOutputDescriptor, STDOUT_FILENO);
  dup2(protocol::kOutputDescriptor, STDERR_FILENO);
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  std::atexit(report_exit);

  protocol::Channel channel(protocol::kSocketDescriptor);
  void* library = dlopen(path, RTLD_NOW);
  channel.send(FromChild::kLoaded,
               protocol::Writer().put_text(library != nullptr ? "" : dlerror()));
  while (const std::optional<protocol::Message> order = channel.receive()) {
    if (library == nullptr || !order->is(protocol::ToChild::kInvoke)) return;
    invoke(channel, library, *order);
  }
}

}  // namespace
}  // namespace warpschool::guest

// An exception of the student's must stay uncaught, to abort with its thrower still on the stack.
int main(int argc, char** argv) {
  if (argc == 2) warpschool::guest::drive(argv[1]);
  _exit(0);
}
