#include "simulator/runtime/server.h"

#include <poll.h>
#include <sys/socket.h>

#include <csignal>
#include <random>

#include "simulator/protocol/blas.h"
#include "simulator/protocol/cuda_functions.h"
#include "simulator/runtime/functions.h"
#include "simulator/runtime/launch_shape.h"
#include "testing/catch.h"

namespace warpschool::runtime {
namespace {

using protocol::FromChild;
using protocol::ToChild;

#define WARPSCHOOL_NAME(name) #name,
const std::vector<std::string> kNames = {"__cudaRegisterFatBinary",
                                         "cudaLaunchKernel",
                                         "cudaLaunchCooperativeKernel",
                                         "cudaMalloc3D",
                                         "cudaMemset3D",
                                         "cudaLaunchHostFunc",
                                         "cudaGraphLaunch",
                                         "cudaGraphDebugDotPrint",
                                         protocol::kBeforeCallback,
                                         protocol::kAfterCallback,
                                         protocol::kCallbackAwaited,
                                         protocol::kAfterHostNode,
                                         "cuTensorMapReplaceAddress",
                                         WARPSCHOOL_PLAIN_CUDA_FUNCTIONS(WARPSCHOOL_NAME)};

constexpr const char* kPtx = R"(
.version 7.0
.target sm_80
.address_size 64
.global .align 4 .b8 it[64];
.visible .entry store(.param .u64 to) {
  .reg .b64 %rd<2>;
  ld.param.u64 %rd1, [to];
  st.global.u32 [%rd1], 1;
  ret;
}
)";

// A child that makes calls at random, with values that are valid often enough to get far, and that
// now and then breaks the protocol. It takes its turn whenever the server would wait.
class HostileChild {
 public:
  HostileChild(int socket, uint64_t seed) : socket_(socket), random_(seed) {}

  bool take_turn() {
    protocol::Channel channel(socket_, [](short) { return false; });
    bool is_idle = std::exchange(first_turn_, false);
    while (const std::optional<protocol::Message> order = channel.receive()) {
      is_idle = order->is(ToChild::kReturn);
      if (obey(channel, *order)) return true;
    }
    if (!is_idle || ++calls_ == 300) return false;
    const std::vector<std::pair<std::string, protocol::Words>> opening = {
        {"__cudaRegisterFatBinary", {1}},
        {"__cudaRegisterFunction", {1, 1, 0, kKernelName}},
        {"__cudaRegisterVar", {1, 2, 0, 0, 0, 64}},
        {"cudaMalloc", {8, 4096}},
        {"cudaMallocManaged", {8, 4096, 1}},
        {"cudaStreamCreate", {8}},
        {"cudaGraphCreate", {8}},
        {"cudaEventCreate", {8}}};
    if (calls_ > opening.size()) return improvise(channel);
    return call(channel, opening[calls_ - 1].first, opening[calls_ - 1].second);
  }

 private:
  static constexpr uint64_t kKernelName = 99;

  bool one_in(uint64_t count) { return random_() % count == 0; }
  uint64_t word() {
    uint64_t value = one_in(2) ? random_() % 5 : known_[random_() % known_.size()];
    if (one_in(20)) value = random_() >> random_() % 64;
    // Such a size would be granted, and a gigabyte takes long to allocate.
    return value >> 32 == 0 ? value % 100'000 : value;
  }
  std::string noise(size_t size) {
    std::string bytes;
    while (bytes.size() < size) bytes += protocol::Writer().put(word()).payload();
    return bytes.substr(0, one_in(200) ? size / 2 : size);
  }

  static bool call(protocol::Channel& channel, const std::string& name, protocol::Words words) {
    return channel.send(
        FromChild::kCall,
        protocol::Writer().put(protocol::CallHeader{.words = words}).put_text(name));
  }

  bool improvise(protocol::Channel& channel) {
    if (one_in(500)) return channel.send(random_() % 8, protocol::Writer().put_text(noise(400)));
    if (one_in(500)) {
      return channel.send_plain(FromChild::kSignal,
                                protocol::Signal{.address = word(), .number = SIGSEGV});
    }
    if (one_in(30)) return call(channel, "cudaLaunchKernel", {1, 1, 1, 1, 2, 1, 1, 8});
    if (one_in(30)) return call(channel, "cudaDeviceReset", {});
    protocol::Words words;
    for (uint64_t& each : words) each = word();
    return call(channel, kNames[random_() % kNames.size()], words);
  }

  // Whether the order needed an answer.
  bool obey(protocol::Channel& channel, const protocol::Message& order) {
    protocol::Reader reader(order.payload);
    std::string answer;
    if (order.is(ToChild::kWrite)) {
      reader.get<Address>();
      const std::string_view bytes = reader.get_text();
      if (bytes.size() == 8) known_.push_back(protocol::Reader(bytes).get<uint64_t>());
      return false;
    }
    if (order.is(ToChild::kRead)) {
      answer = noise(std::min<uint64_t>(reader.get<Range>().size, 10'000));
    } else if (order.is(ToChild::kReadText)) {
      answer = reader.get<Address>() == kKernelName ? "store" : "it";
    } else if (order.is(ToChild::kMeasure)) {
      return channel.send_plain(FromChild::kData, word());
    } else if (order.is(ToChild::kGather)) {
      answer = noise(8);
    } else {
      return false;
    }
    return channel.send(FromChild::kData, protocol::Writer().put_text(answer));
  }

  int socket_;
  std::mt19937_64 random_;
  std::vector<uint64_t> known_{64, 4096, UINT64_MAX, protocol::kReservedStart};
  size_t calls_ = 0;
  bool first_turn_ = true;
};

TEST_CASE("every function of the stand-in has a handler") {
  for (const std::string& name : kNames) {
    INFO(name);
    CHECK(find_function(name) != nullptr);
  }
}

TEST_CASE("cuBLAS has its handlers, and none of them serves an exercise") {
  protocol::Channel channel(-1);
  SharedMemory shared;
  Context context(channel, shared, {});
  for (const char* name : {WARPSCHOOL_BLAS_FUNCTIONS(WARPSCHOOL_NAME)}) {
    INFO(name);
    REQUIRE(find_function(name) != nullptr);
    CHECK_THROWS_AS(find_function(name)->run(context, {}), Halt);
  }
}

TEST_CASE("nothing that a child sends makes the server throw or crash") {
  size_t calls = 0;
  size_t launches = 0;
  size_t stopped = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    INFO("seed " << seed);
    std::array<int, 2> ends{};
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
    const support::Descriptor ours(ends[0]);
    const support::Descriptor theirs(ends[1]);
    HostileChild child(theirs.get(), seed);
    protocol::Channel channel(ours.get(),
                              [&](short events) { return events == POLLIN && child.take_turn(); });
    SharedMemory shared;
    Context context(channel, shared,
                    {.replacement_ptx = kPtx, .launch_steps = 10'000, .total_steps = 100'000});
    REQUIRE_NOTHROW(serve(channel, context));
    calls += context.journal.calls.size();
    launches += context.journal.launches.size();
    stopped += context.journal.fatal ? 1 : 0;
  }
  CHECK(calls > 10'000);
  CHECK(launches > 50);
  CHECK(stopped > 20);
}

TEST_CASE("a fat binary's PTX is found behind its machine code") {
  const auto entry = [](uint16_t kind, const std::string& body) {
    return protocol::Writer().put(kind).put<uint16_t>(0).put<uint32_t>(16).put_text(body).payload();
  };
  const std::string image = entry(2, kPtx) + entry(1, kPtx + std::string(3, '\0'));
  CHECK(find_ptx(image).value() == kPtx);
  CHECK(find_ptx(image).value().data() > image.data() + image.size() / 2);
  CHECK_FALSE(find_ptx(entry(1, "compressed")));
  for (size_t size = 0; size < image.size() / 2; ++size)
    CHECK_FALSE(find_ptx(image.substr(0, size)));
}

TEST_CASE("the host knows work to be finished only through what it has waited for") {
  Timeline timeline;
  const StreamId blocking = timeline.create_stream(0, 0);
  const StreamId apart = timeline.create_stream(1, 0);
  const StreamId follower = timeline.create_stream(1, 0);
  const EventId event = timeline.create_event(0);
  const Ticket in_blocking = timeline.enqueue(blocking);
  const Ticket before_event = timeline.enqueue(apart);
  timeline.record(event, apart);
  const Ticket after_event = timeline.enqueue(apart);

  timeline.wait_for(StreamId::kDefault);
  CHECK(timeline.is_finished(in_blocking));
  CHECK_FALSE(timeline.is_finished(before_event));
  timeline.make_wait(follower, event);
  timeline.wait_for(follower);
  CHECK(timeline.is_finished(before_event));
  CHECK_FALSE(timeline.is_finished(after_event));
  timeline.destroy_stream(apart);
  timeline.wait_for_device();
  CHECK(timeline.is_finished(after_event));
}

TEST_CASE("a kernel with .reqntid runs in blocks of exactly that shape") {
  checks::CheckedDevice device;
  const auto module = device.load_module(".version 8.0 .entry k() .reqntid 64, 2 { ret; }");
  const Kernel kernel{device.find_kernel(module, "k"), &target::kDefault};
  CHECK_NOTHROW(check_shape(kernel, {{1, 1, 1}, {64, 2, 1}}, 13000));
  CHECK_THROWS_AS(check_shape(kernel, {{1, 1, 1}, {64, 1, 1}}, 13000), Refusal);
  CHECK_THROWS_AS(check_shape(kernel, {{1, 1, 1}, {128, 1, 1}}, 13000), Refusal);
}

TEST_CASE("a long program's journal stays bounded and loses no counts") {
  Journal journal;
  results::Launch launch{.symbol = "k"};
  launch.counters[results::Counter::kFlops] = 1;
  for (size_t i = 0; i < 3 * Journal::kMaxLaunches; ++i) journal.add(launch);
  CHECK(journal.launches.size() == Journal::kMaxLaunches);
  CHECK(results::Execution{.launches = journal.launches}.total()[results::Counter::kFlops] ==
        3 * Journal::kMaxLaunches);
}

}  // namespace
}  // namespace warpschool::runtime
