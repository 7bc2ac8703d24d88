#include "execution/guest/sim/client.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <mutex>

#include "execution/guest/sim/callbacks.h"
#include "execution/guest/sim/heap.h"
#include "simulator/protocol/channel.h"

namespace warpschool::guest {
namespace {

using protocol::Channel;
using protocol::FromChild;
using protocol::Range;
using protocol::Reader;
using protocol::ToChild;
using protocol::Writer;

std::mutex conversation;
[[gnu::tls_model("initial-exec")]] thread_local bool forwarding = false;

char* pointer_to(uint64_t address) { return reinterpret_cast<char*>(address); }

// Takes no lock, because the thread that holds it may be the one that has crashed.
[[noreturn]] void quit() {
  fflush_unlocked(stdout);
  _exit(1);
}

// Memory is copied before it is sent, so that a bad address faults between two messages.
void send_memory(Channel& channel, Range range) {
  for (uint64_t done = 0; done < range.size; done += protocol::kChunkBytes) {
    const size_t size = std::min<uint64_t>(protocol::kChunkBytes, range.size - done);
    channel.send(FromChild::kData, Writer().put_text({pointer_to(range.address + done), size}));
  }
}

void send_gathered(Channel& channel, Reader& order) {
  const auto* pointers = reinterpret_cast<const char* const*>(pointer_to(order.get<uint64_t>()));
  std::string bytes;
  while (!order.at_end()) bytes.append(*pointers++, order.get<uint32_t>());
  channel.send(FromChild::kData, Writer().put_text(bytes));
}

bool is_mapped(uint64_t address) {
  const uint64_t page = getpagesize();
  return msync(pointer_to(address / page * page), page, MS_ASYNC) == 0;
}

void obey(Channel& channel, ToChild type, Reader& order) {
  if (type == ToChild::kRead) {
    send_memory(channel, order.get<Range>());
  } else if (type == ToChild::kReadText) {
    channel.send(FromChild::kData, Writer().put_text(pointer_to(order.get<uint64_t>())));
  } else if (type == ToChild::kMeasure) {
    const uint64_t size = heap_block_size(pointer_to(order.get<uint64_t>()));
    channel.send(FromChild::kData, Writer().put(size));
  } else if (type == ToChild::kLocate) {
    channel.send(FromChild::kData, Writer().put(whereabouts_of(order.get<uint64_t>())));
  } else if (type == ToChild::kProbe) {
    channel.send(FromChild::kData, Writer().put<uint8_t>(is_mapped(order.get<uint64_t>())));
  } else if (type == ToChild::kIdentify) {
    channel.send(FromChild::kData, Writer().put<int32_t>(getpid()));
  } else if (type == ToChild::kGather) {
    send_gathered(channel, order);
  } else if (type == ToChild::kWrite) {
    char* to = pointer_to(order.get<uint64_t>());
    const std::string_view bytes = order.get_text();
    std::copy_n(bytes.data(), bytes.size(), to);
  } else if (type == ToChild::kPrint) {
    const std::string_view text = order.get_text();
    std::fwrite(text.data(), 1, text.size(), stdout);
  } else if (type == ToChild::kMap) {
    const auto range = order.get<Range>();
    if (mmap(pointer_to(range.address), range.size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
             protocol::kSharedMemoryDescriptor, order.get<off_t>()) == MAP_FAILED) {
      std::perror("cannot map pinned or managed memory");
      quit();
    }
  } else if (type == ToChild::kProtect) {
    const auto range = order.get<Range>();
    mprotect(pointer_to(range.address), range.size, order.get<int32_t>());
  } else {
    quit();
  }
}

int obey_until_return(Channel& channel) {
  while (const std::optional<protocol::Message> message = channel.receive()) {
    Reader order(message->payload);
    if (message->is(ToChild::kReturn)) return order.get<int32_t>();
    obey(channel, static_cast<ToChild>(message->type), order);
  }
  quit();
}

// One thread's turn on the socket, which leaves errno as the program had it.
class Turn {
 public:
  Turn() : saved_errno_(errno) {
    forwarding = true;
    conversation.lock();
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    conversation.unlock();
    forwarding = false;
    errno = saved_errno_;
  }

 private:
  int saved_errno_;
};

}  // namespace

int forward(std::string_view function, const protocol::Words& words, const protocol::Stack& stack) {
  run_due_callback_before(function);
  const Turn turn;
  Channel channel(protocol::kSocketDescriptor);
  const protocol::CallHeader header{stack, words, pthread_self()};
  channel.send(FromChild::kCall, Writer().put(header).put_text(function));
  return obey_until_return(channel);
}

bool is_forwarding() { return forwarding; }

void report(const protocol::Signal& signal) {
  Channel channel(protocol::kSocketDescriptor);
  if (forwarding) {
    channel.send_plain(FromChild::kSignal, signal);
    quit();
  }
  const Turn turn;
  channel.send_plain(FromChild::kSignal, signal);
  obey_until_return(channel);
}

}  // namespace warpschool::guest
