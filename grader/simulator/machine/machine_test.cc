#include <random>

#include "simulator/machine/device.h"
#include "simulator/machine/flow_order.h"
#include "simulator/machine/names.h"
#include "simulator/ptx/parser.h"
#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::machine {
namespace {

const std::string kHeading = ".version 8.0\n.target sm_80\n.address_size 64\n";

std::string kernel_with(const std::string& body, const std::string& before = "") {
  return kHeading + before +
         ".visible .entry k(.param .u64 out) {\n"
         ".reg .pred %p<4>;\n.reg .b32 %r<8>;\n.reg .b64 %rd<8>;\n"
         "ld.param.u64 %rd0, [out];\n" +
         body + "\n}\n";
}

struct StopRecorder final : Observer {
  void on_stop(const Stop& reason) override { stop = reason; }
  Stop stop;
};

struct Outcome {
  Ending ending;
  Stop stop;
  uint32_t word;  // The first of the kernel's buffer.
};

// Nothing if the module has no kernel to run.
std::optional<Outcome> run(const std::string& text, uint32_t blocks = 1, uint64_t limit = 100'000,
                           bool is_patient = false) {
  Device device(1 << 20);
  const KernelInfo* kernel = device.find_kernel(device.load_module(text), "k");
  if (!kernel) return std::nullopt;
  const Address out = device.memory().allocate(1024).value();
  device.memory().fill(out, std::byte{0}, 1024);
  StopRecorder recorder;
  const std::array<Observer*, 1> observers{&recorder};
  LaunchRequest request{kernel, {blocks, 1, 1}, {40, 1, 1}, 0, std::as_bytes(std::span(&out, 1)),
                        limit};
  request.is_patient = is_patient;
  Outcome outcome{device.launch(request, observers).ending, recorder.stop, 0};
  device.memory().read(out, std::as_writable_bytes(std::span(&outcome.word, 1)));
  return outcome;
}

TEST_CASE("device memory keeps the state of each byte") {
  DeviceMemory memory(1000);
  const Address first = memory.allocate(8, {}, 4).value();
  const Address second = memory.allocate(8).value();
  CHECK(first % 256 == 4);
  CHECK(memory.fill(first, std::byte{7}, 3));
  CHECK(memory.copy(second, first, 8));
  CHECK(memory.states(second, 8)[2] == ByteState::kHost);
  CHECK(memory.states(second, 8)[3] == ByteState::kUndefined);
  CHECK_FALSE(memory.fill(first + 1, std::byte{7}, 8));
  CHECK_FALSE(memory.copy(second, first, ~uint64_t{0}));
  CHECK_FALSE(memory.allocate(985));
  CHECK_FALSE(memory.allocate(~uint64_t{0}));
}

TEST_CASE("what the host writes from the start of an allocation is counted until it is needed") {
  DeviceMemory memory;
  const Address base = memory.allocate(64).value();
  const ByteStates& states = memory.find(base)->states;
  memory.fill(base, std::byte{1}, 16);
  memory.fill(base + 8, std::byte{1}, 24);
  memory.fill(base + 40, std::byte{1}, 8);
  CHECK(states.host_prefix() == 32);
  for (uint64_t at = 0; at < 64; ++at)
    CHECK(is_defined(states[at]) == (at < 32 || (at >= 40 && at < 48)));
  CHECK(states.host_prefix() == 0);

  states[3] = states[20] = ByteState::kKernel;
  memory.fill(base, std::byte{1}, 16);
  CHECK(states[3] == ByteState::kHost);
  CHECK(states[20] == ByteState::kKernel);
}

TEST_CASE("a stray address is traced to its allocation") {
  DeviceMemory memory;
  const Address first = memory.allocate(1024).value();
  const Address second = memory.allocate(1024).value();
  CHECK(memory.find(first + 1024) == nullptr);
  CHECK(memory.nearest(first + (1 << 20))->base == first);
  CHECK(memory.nearest(second - 4)->base == second);
  CHECK(memory.nearest(first + 4 * uint64_t{~0U})->base == first);
  CHECK(memory.nearest(0x7fff'0000'0000) == nullptr);

  CHECK_FALSE(memory.release(first + 4));
  CHECK(memory.release(first));
  CHECK_FALSE(memory.release(first));
  CHECK(memory.find(first)->freed);

  std::array<std::byte, 16> host{};
  CHECK_FALSE(memory.map_external(second + 4096, host));
  CHECK(memory.map_external(0x7000'0000'0000, host));
  CHECK_FALSE(memory.map_external(0x7000'0000'0008, host));
  CHECK(memory.fill(0x7000'0000'0001, std::byte{9}, 1));
  CHECK(host[1] == std::byte{9});
}

TEST_CASE("the address range lasts for any number of allocations") {
  DeviceMemory memory;
  const Address kept = memory.allocate(16).value();
  for (int round = 0; round < 300; ++round) {
    const Address address = memory.allocate(uint64_t{128} << 20).value();
    REQUIRE(address < kDeviceRangeEnd);
    REQUIRE(memory.release(address));
  }
  CHECK_FALSE(memory.find(kept)->freed);
}

TEST_CASE("names are those of the source") {
  CHECK(parameter_types_of("_Z3addILi4EEvPKfPfi") ==
        std::vector<std::string>{"float const*", "float*", "int"});
  CHECK(parameter_types_of("fill").empty());
  CHECK(pointee_of("float const*") == "float");
  CHECK(pointee_of("int").empty());
  CHECK(variable_name_of("_ZZ6matmulPKfiE6a_tile") == "a_tile");
  CHECK(variable_name_of("_ZN5space7weightsE") == "weights");
}

TEST_CASE("a rare branch and a loop's body come before what follows them") {
  const ptx::Module module = ptx::parse(kernel_with(R"(
    head: @%p0 bra rare;
    back: @%p1 bra leave;
          bra head;
    leave: ret;
    rare: mov.u32 %r0, 1;
          bra back;)"));
  CHECK(flow_order(module.functions.front()) == std::vector<uint32_t>{0, 1, 4, 5, 6, 2, 3, 7});
}

TEST_CASE("an unknown instruction fails only the kernel that reaches it") {
  CHECK(run(kernel_with("bra past; frobnicate.u32 %r0; past: ret;"))->ending == Ending::kFinished);
  const Outcome reached = run(kernel_with("frobnicate.u32 %r0;")).value();
  CHECK(reached.ending == Ending::kUnsupported);
  CHECK(reached.stop.text == "the instruction `frobnicate.u32`");
}

TEST_CASE("a modifier that no decoder knows makes its instruction unsupported") {
  const std::string text = GENERATE(
      "ld.global.u32 %r0, [%rd0]", "st.relaxed.gpu.global.u32 [%rd0], 1", "fence.acq_rel.gpu",
      "atom.global.add.u32 %r0, [%rd0], 1", "bar.sync 0", "cvta.to.global.u64 %rd1, %rd0",
      "shfl.sync.idx.b32 %r0, 1, 0, 31, -1", "vote.sync.any.pred %p0, 1, -1", "ret", "exit",
      "cp.async.wait_all", "prefetch.global.L2 [%rd0]", "activemask.b32 %r0");
  CAPTURE(text);
  CHECK(run(kernel_with(text + ";"))->ending == Ending::kFinished);
  std::string novel = text + " ;";
  novel.insert(novel.find(' '), ".novel");
  CHECK(run(kernel_with(novel))->ending == Ending::kUnsupported);
}

TEST_CASE("only the cache hints that PTX has are passed over") {
  const auto ending_with = [](const std::string& hints) {
    return run(kernel_with("ld.global" + hints + ".u32 %r0, [%rd0];"))->ending;
  };
  CHECK(ending_with(".L1::no_allocate.L2::evict_last.L2::256B") == Ending::kFinished);
  for (const char* novel : {".L1::novel", ".L2::novel", ".L2::512B", ".L2::no_allocate"})
    CHECK(ending_with(novel) == Ending::kUnsupported);
}

TEST_CASE("the limit stops endless loops, and spares a launch that is getting on") {
  CHECK(run(kernel_with("again: bra again;"), 1000)->stop.cause == Stop::Cause::kEndlessLoop);
  CHECK(run(kernel_with("again: ld.volatile.global.u32 %r0, [%rd0]; bra again;"), 3)->stop.cause ==
        Stop::Cause::kEndlessWait);

  const std::string counts = kernel_with("red.global.add.u32 [%rd0], 1;");
  const Outcome long_one = run(counts, 2000).value();
  CHECK(long_one.ending == Ending::kFinished);
  CHECK(long_one.word == 2000 * 40);
  const Outcome too_long = run(counts, 1 << 30).value();
  CHECK(too_long.stop.cause == Stop::Cause::kTooLong);
  CHECK(too_long.stop.blocks_finished < 2000);
}

TEST_CASE("a loop that is getting nearer to its end is long, and not endless") {
  const auto counting = [](const std::string& step, const std::string& test,
                           const std::string& inside = "") {
    return kernel_with("mov.u32 %r0, 0; again: " + inside + step + "; " + test +
                       "; @%p0 bra again; st.global.u32 [%rd0], %r0;");
  };
  const std::string inner =
      "mov.u32 %r1, 0; inner: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 70; @%p1 bra inner;";
  const std::string up = "add.s32 %r0, %r0, 1";
  const std::string below = "setp.lt.s32 %p0, %r0, 40000";
  constexpr uint64_t kLimit = 100'000;
  for (const std::string& text :
       {counting(up, below), counting("add.s32 %r0, %r0, 40", below, inner),
        counting(up, "setp.eq.s32 %p1, %r0, 40000; not.pred %p0, %p1"),
        kernel_with("mov.u32 %r0, 0; again: setp.ge.s32 %p0, %r0, 40000; @%p0 bra done;" + up +
                    "; bra again; done: st.global.u32 [%rd0], %r0;")}) {
    INFO(text);
    CHECK(run(text, 1, kLimit)->stop.cause == Stop::Cause::kLongLoop);
    CHECK(run(text, 2, kLimit, true)->word == 40000);
  }
  for (const std::string& text :
       {counting("add.s32 %r0, %r0, 0", below), counting("sub.s32 %r0, %r0, 1", below),
        counting("add.s32 %r0, %r0, 0", below, inner),
        counting(up, "cvt.u64.u32 %rd1, %r0; setp.lt.u64 %p0, %rd1, 0xffffffffffff")}) {
    INFO(text);
    for (const bool is_patient : {false, true})
      CHECK(run(text, 2, kLimit, is_patient)->stop.cause == Stop::Cause::kEndlessLoop);
  }
}

TEST_CASE("endless recursion overflows the stack") {
  const std::string text =
      kernel_with("call f;", ".func f() { .local .b8 kept[4096]; call f; ret; }\n");
  CHECK(run(text)->stop.cause == Stop::Cause::kStackOverflow);
}

TEST_CASE("whatever the parser accepts runs without harm") {
  const std::string valid =
      kernel_with(R"(
    .shared .align 16 .b8 tile [ 256 ] ; .local .align 8 .b8 depot [ 16 ] ;
    mov.u32 %r0 , %tid.x ; shl.b32 %r1 , %r0 , 2 ; mov.u32 %r2 , tile ; add.u32 %r3 , %r2 , %r1 ;
    st.shared.u32 [ %r3 ] , %r0 ; bar.sync 0 ; setp.lt.u32 %p0 , %r0 , 9 ;
    mov.u64 %rd1 , depot ; cvta.local.u64 %rd2 , %rd1 ; st.v2.u32 [ %rd2 + 8 ] , { %r0 , %r1 } ;
    shfl.sync.bfly.b32 %r4 | %p1 , %r0 , 1 , 31 , -1 ; vote.sync.ballot.b32 %r5 , %p0 , -1 ;
    cp.async.ca.shared.global [ %r3 ] , [ %rd0 ] , 4 , 2 ; cp.async.wait_all ;
    ldmatrix.sync.aligned.m8n8.x2.shared.b16 { %r6 , %r7 } , [ %r2 ] ;
    { .param .b32 a ; .param .b32 b ; st.param.b32 [ a ] , %r0 ; @ %p0 call ( b ) , f , ( a ) ; }
    bar.red.popc.u32 %r6 , 1 , 64 , %p0 ; mbarrier.init.shared.b64 [ tile ] , 40 ;
    mbarrier.arrive.shared.b64 %rd3 , [ tile ] ; alloca.u64 %rd4 , 24 ; stackrestore.u64 %rd3 ;
    atom.global.add.u32 %r7 , [ %rd0 ] , 1 ; )",
                  ".func ( .param .b32 r ) f ( .param .b32 x ) { .reg .b32 %v ; ld.param.b32 %v , "
                  "[ x ] ; st.param.b32 [ r ] , %v ; ret ; }\n");
  REQUIRE(run(valid)->word == 40);

  const std::vector<std::string> words = support::split(valid, ' ');
  std::vector<size_t> operands;
  for (size_t i = 1; i + 1 < words.size(); ++i) {
    if (words[i + 1] == "," || words[i + 1] == "]" || words[i + 1].starts_with(";"))
      operands.push_back(i);
  }
  std::mt19937 random(1);
  int launched = 0;
  for (int round = 0; round < 1500; ++round) {
    std::vector<std::string> mutant = words;
    for (int change = 0; change <= round % 3; ++change) {
      const size_t from = operands[random() % operands.size()];
      mutant[operands[random() % operands.size()]] = random() % 8 == 0 ? "4294967295" : words[from];
    }
    try {
      launched += run(support::join(mutant, " ")).has_value() ? 1 : 0;
    } catch (const std::runtime_error&) {
      continue;  // Refused with a reason.
    }
  }
  CHECK(launched > 300);
}

}  // namespace
}  // namespace warpschool::machine
