// It needs no compiler and none of the tests' helpers, so that ThreadSanitizer's build stays small.
#include <algorithm>
#include <cstring>
#include <random>

#include "simulator/checks/checked_device.h"
#include "testing/catch.h"

namespace warpschool::checks {
namespace {

constexpr uint32_t kBlocks = 48;
constexpr uint32_t kThreads = 96;
constexpr size_t kWords = size_t{4} * kBlocks * kThreads;

// `in` and `both` hold numbers, and `out` is undefined. Each of %in, %both and %out points to the
// thread's own word, %tile to its word of shared memory, and %x is its word of `in`.
std::string kernel_with(const std::string& body) {
  return R"(.version 8.0
.target sm_80
.address_size 64
.file 1 "kernel.cu"
.visible .entry k(.param .u64 in, .param .u64 both, .param .u64 out) {
  .reg .pred %p;
  .reg .b32 %t, %b, %i, %x, %y, %z, %tile;
  .reg .b64 %in0, %both0, %out0, %in, %both, %out, %a;
  .shared .align 16 .b8 tile[4096];
  .loc 1 1 0
  ld.param.u64 %in0, [in]; ld.param.u64 %both0, [both]; ld.param.u64 %out0, [out];
  mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mad.lo.u32 %i, %b, 96, %t;
  mad.wide.u32 %in, %i, 4, %in0; mad.wide.u32 %both, %i, 4, %both0; mad.wide.u32 %out, %i, 4, %out0;
  mov.u32 %tile, tile; mad.lo.u32 %tile, %t, 4, %tile;
  ld.global.u32 %x, [%in];
  .loc 1 2 0
)" + body +
         "\n}\n";
}

// All that a launch leaves behind.
struct Outcome {
  results::Launch launch;
  machine::Ending ending{};
  uint64_t steps = 0;
  std::vector<results::Finding> findings;
  std::vector<std::byte> bytes;
  std::vector<machine::ByteState> states;

  bool operator==(const Outcome&) const = default;
};

struct Run {
  Outcome outcome;
  bool ran_side_by_side = false;
};

Run run(const std::string& body, machine::LaunchRequest request) {
  CheckedDevice device;
  machine::DeviceMemory& memory = device.memory();
  std::vector<float> numbers(kWords);
  std::ranges::generate(
      numbers, [random = std::mt19937(1)]() mutable { return 1.0F / float(random() % 999 + 1); });
  std::array<machine::Address, 3> buffers{};
  for (machine::Address& buffer : buffers) {
    buffer = memory.allocate(kWords * sizeof(float)).value();
    if (&buffer != &buffers.back()) memory.write(buffer, std::as_bytes(std::span(numbers)));
  }
  request.kernel = device.find_kernel(device.load_module(kernel_with(body)), "k");
  request.grid = {kBlocks, 1, 1};
  request.block = {kThreads, 1, 1};
  request.parameters = std::as_bytes(std::span(buffers));
  const LaunchResult result = device.launch(request);

  Outcome outcome{result.launch, result.ending, result.steps, device.take_findings()};
  for (const machine::Address buffer : buffers) {
    const machine::Allocation& allocation = *memory.find(buffer);
    std::copy_n(allocation.bytes, allocation.size, std::back_inserter(outcome.bytes));
    std::copy_n(allocation.states.data(), allocation.size, std::back_inserter(outcome.states));
  }
  return {outcome, result.ran_side_by_side};
}

// Holds the outcome to that on one thread.
Run run_both_ways(const std::string& body, machine::LaunchRequest request = {}) {
  const Run alone = run(body, request);
  CHECK_FALSE(alone.ran_side_by_side);
  for (const results::Finding& finding : alone.outcome.findings)
    CHECK(finding.kind != results::FindingKind::kUnsupported);
  Run together;
  for (const unsigned jobs : {2, 7}) {
    request.jobs = jobs;
    together = run(body, request);
    CHECK((together.outcome == alone.outcome));
  }
  return together;
}

struct Kernel {
  std::string name;
  std::string body;
};

TEST_CASE("side by side: independent blocks share the threads, and nothing shows it") {
  for (const auto& [name, body] : std::vector<Kernel>{
           {"copy", "st.global.u32 [%out], %x;"},
           {"in place",
            "ld.global.u32 %y, [%both]; add.f32 %y, %y, %x; st.global.u32 [%both], %y;"},
           {"all read a word that none writes",
            "ld.global.u32 %y, [%both0+40000]; st.global.u32 [%both], %y;"},
           {"a word for each block",
            "setp.eq.u32 %p, %t, 0; mad.wide.u32 %a, %b, 4, %out0; @%p st.global.u32 [%a], %x;"},
           {"words, and then bytes", R"(st.global.u32 [%out+20000], %x;
              mad.wide.u32 %a, %i, 1, %out0; st.global.u8 [%a], %x;)"},
           {"whole sectors, and then single words of them", R"(st.global.u32 [%both], %x;
              setp.eq.u32 %p, %t, 13; @%p ld.global.u32 %y, [%both]; ld.global.u32 %y, [%both];
              st.global.u32 [%out+4], %y;)"},
           {"vectors", R"(mad.wide.u32 %a, %i, 16, %both0; ld.global.v4.u32 {%x, %y, %z, %t}, [%a];
              st.global.v4.u32 [%a], {%t, %z, %y, %x};)"},
           {"through shared memory", R"(st.shared.u32 [%tile], %x; bar.sync 0;
              xor.b32 %tile, %tile, 4; ld.shared.u32 %y, [%tile]; st.global.u32 [%out], %y;)"},
           {"through global memory and a barrier", R"(st.global.u32 [%both], %x; bar.sync 0;
              xor.b64 %a, %both, 4; ld.global.u32 %y, [%a]; st.global.u32 [%out], %y;)"},
           {"later blocks have the costliest requests",
            R"(div.u32 %y, %b, 20; mul.lo.u32 %y, %y, %t;
              mad.wide.u32 %a, %y, 32, %in0; ld.global.u32 %y, [%a]; st.global.u32 [%out], %y;)"},
           {"a float sum", "atom.global.add.f32 %y, [%both0], %x;"},
           {"a histogram",
            "and.b32 %y, %x, 1020; mad.wide.u32 %a, %y, 1, %both0; red.global.add.u32 [%a], 1;"},
           {"bytes that only earlier blocks set", R"(setp.eq.u32 %p, %b, 0; @%p mov.u32 %z, 255;
              @%p st.shared.u32 [%tile], %x; ld.shared.u32 %y, [%tile];
              or.b32 %y, %y, 0x100; or.b32 %y, %y, %z; st.global.u32 [%out], %y;)"}}) {
    INFO(name);
    const Run result = run_both_ways(body);
    CHECK(result.ran_side_by_side);
    CHECK(result.outcome.findings.empty());
  }
}

TEST_CASE("side by side: blocks whose order matters are replayed in order") {
  for (const auto& [name, body] : std::vector<Kernel>{
           {"tickets", "atom.global.add.u32 %y, [%both0], 1; st.global.u32 [%out], %y;"},
           {"the clock", "mov.u32 %y, %clock; st.global.u32 [%out], %y;"},
           {"a sum that is also looked at", R"(red.global.add.f32 [%both0], %x;
              ld.relaxed.gpu.global.u32 %y, [%both0]; st.global.u32 [%out], %y;)"},
           {"each waits for the next", R"(setp.ne.u32 %p, %t, 0; @%p ret;
              setp.eq.u32 %p, %b, 47; @%p bra go;
              wait: ld.volatile.global.u32 %y, [%both+384]; setp.ne.u32 %p, %y, 1; @%p bra wait;
              go: membar.gl; st.volatile.global.u32 [%both], 1;)"}}) {
    INFO(name);
    const Run result = run_both_ways(body);
    CHECK_FALSE(result.ran_side_by_side);
    CHECK(result.outcome.findings.empty());
  }
}

TEST_CASE("side by side: a mistake in one late block is found, with memory as in order") {
  using enum results::FindingKind;
  const std::string start = R"(ld.global.u32 %y, [%both]; add.f32 %y, %y, %x;
      st.global.u32 [%both], %y; st.global.u32 [%out], %y; setp.ne.u32 %p, %b, 40; @%p ret;
      .loc 1 3 0
)";
  for (const auto& [kind, mistake] : std::vector<std::pair<results::FindingKind, std::string>>{
           {kRace, "ld.global.u32 %z, [%both0]; st.global.u32 [%out], %z;"},
           {kRace, "ld.global.u32 %z, [%both+384]; st.global.u32 [%out], %z;"},
           {kRace, "st.global.u32 [%in+-384], %x;"},
           {kRace, "xor.b64 %a, %both, 32; ld.global.u32 %z, [%a]; st.global.u32 [%out], %z;"},
           {kRace, "xor.b64 %a, %both, 4; ld.global.u32 %z, [%a]; st.global.u32 [%out], %z;"},
           {kRace, "bar.sync 0; and.b64 %a, %both, -8; st.global.u32 [%a], %x;"},
           {kRace, "bar.sync 0; red.global.add.u32 [%out0], 1;"},
           {kRace, "and.b32 %tile, %tile, -8; st.shared.u32 [%tile], %x;"},
           {kOutOfBounds, "st.global.u32 [%out+100000], %x;"},
           {kUninitializedRead, "ld.global.u32 %z, [%out+40000]; st.global.u32 [%out], %z;"},
           {kBarrierDivergence, "shfl.sync.idx.b32 %z, %x, 0, 31, 1;"},
           {kCrash, "trap;"},
           {kTimeout, "again: bra again;"}}) {
    INFO(mistake);
    const Run result =
        run_both_ways(start + mistake, {.instruction_limit = 100'000, .is_patient = true});
    CHECK_FALSE(result.ran_side_by_side);
    CHECK(results::has_error(result.outcome.findings, kind));
  }
}

TEST_CASE("side by side: the limit on steps falls where it does in order") {
  const std::string body =
      "mov.u32 %y, 0; again: add.u32 %y, %y, 1; setp.lt.u32 %p, %y, 300; @%p bra again;";
  const uint64_t steps = run(body, {}).outcome.steps;
  CHECK(run_both_ways(body, {.instruction_limit = steps}).ran_side_by_side);
  CHECK(run_both_ways(body, {.instruction_limit = steps / 2}).outcome.findings.empty());
  CHECK(run_both_ways(body, {.instruction_limit = steps / 8}).outcome.ending ==
        machine::Ending::kTimeout);
  // Here each block alone takes longer than the limit.
  CHECK(run_both_ways(body, {.instruction_limit = steps / kBlocks / 2, .is_patient = true})
            .ran_side_by_side);
}

// A record of accesses makes each load of a series go by itself.
TEST_CASE("a patient limit ends a long loop in which a GPU would have faulted") {
  const auto ending_with_store_at = [](const std::string& offset) {
    const std::string body = "mov.u32 %y, 0; again: st.global.u32 [%out+" + offset +
                             "], %y; add.u32 %y, %y, 1; setp.lt.u32 %p, %y, 100; @%p bra again;";
    return run_both_ways(body, {.instruction_limit = 10'000, .is_patient = true}).outcome.ending;
  };
  CHECK(ending_with_store_at("100000") == machine::Ending::kFinished);
  CHECK(ending_with_store_at("100000000") == machine::Ending::kTimeout);
}

TEST_CASE("a series of loads leaves what its loads would leave one by one") {
  const std::string fill = "st.shared.u32 [%tile], %x; st.shared.u32 [%tile+384], %x;";
  const std::string series = R"(
      .loc 1 3 0
      ld.shared.u32 %y, [%z+8]; add.f32 %x, %x, %y; ld.shared.u32 %y, [%z]; add.f32 %x, %x, %y;
      ld.shared.u32 %y, [%z+380]; add.f32 %x, %x, %y;
      .loc 1 4 0
      st.global.u32 [%out], %x;)";
  const auto expect = [](const std::string& body, std::optional<results::FindingKind> kind) {
    INFO(body);
    const Outcome singly = run(body, {.record_accesses = true}).outcome;
    CHECK((run_both_ways(body).outcome == singly));
    CHECK((kind ? results::has_error(singly.findings, *kind) : singly.findings.empty()));
  };
  using enum results::FindingKind;
  for (const std::string address : {"mov.u32 %z, %tile;", "and.b32 %z, %tile, -64;",
                                    "and.b32 %z, %tile, -128;", "xor.b32 %z, %tile, 20;"}) {
    const std::string ready = fill + address + "bar.sync 0;";
    expect(ready + series, std::nullopt);
    expect(ready + series + "bar.sync 0;" + fill, std::nullopt);
    expect(ready + series + "st.shared.u32 [%tile+384], %x;", kRace);
    expect(fill + address + series, kRace);
    expect(ready + "add.u32 %z, %z, 384;" + series, kUninitializedRead);
    expect(ready + "sub.u32 %z, %z, 4;" + series, kOutOfBounds);
  }
}

TEST_CASE("lanes at one address leave the marks that they would leave one by one") {
  // Each lane's store races with the loads of all the others.
  for (const std::string writer : {"0", "1", "17", "30", "31", "32", "95"}) {
    for (const std::string access :
         {"ld.shared.u32 %y, [tile];", "ld.relaxed.cta.shared.u32 %y, [tile];",
          "atom.shared.add.u32 %y, [tile], 1;"}) {
      INFO(writer << ": " << access);
      const std::string start = "st.shared.u32 [%tile], %x; bar.sync 0; setp.lt.u32 %p, %t, 32;";
      const std::string store = "@%p st.global.u32 [%out], %y; setp.eq.u32 %p, %t, " + writer +
                                "; @%p st.shared.u32 [tile], %t;";
      const auto findings = run(start + "@%p " + access + store, {}).outcome.findings;
      // An atomic leaves one mark, and that is its last lane's own.
      const bool is_seen = writer != "31" || !access.starts_with("atom");
      CHECK(results::has_error(findings, results::FindingKind::kRace) == is_seen);
    }
  }
}

TEST_CASE("a whole warp arrives at an mbarrier as its lanes would in turn") {
  for (const uint32_t count : {8, 32, 48, 96}) {
    INFO(count);
    const Outcome outcome = run(R"(.shared .align 8 .b64 gate;
        setp.eq.u32 %p, %t, 0; @%p mbarrier.init.shared.b64 [gate], )" +
                                    std::to_string(count) + R"(; bar.sync 0;
        mbarrier.arrive.shared.b64 %a, [gate]; mbarrier.pending_count.b64 %y, %a;
        mbarrier.test_wait.shared.b64 %p, [gate], %a; @%p add.u32 %y, %y, 100;
        st.global.u32 [%out], %y;)",
                                {})
                                .outcome;
    std::vector<uint32_t> seen(kThreads);
    std::memcpy(seen.data(), &outcome.bytes[2 * kWords * sizeof(float)], kThreads * 4);
    std::vector<uint32_t> expected;
    for (uint32_t turn = 0; turn < kThreads; ++turn) {
      const bool has_ended = turn / count != (turn / 32 + 1) * 32 / count;
      expected.push_back(count - turn % count + (has_ended ? 100 : 0));
    }
    CHECK(seen == expected);
  }
}

TEST_CASE("an mbarrier orders a whole block only if every warp waits for it") {
  // Warp 2 arrives last, and so ends the phase.
  const auto findings_with = [](const std::string& before_wait) {
    return run_both_ways(R"(.shared .align 8 .b64 gate;
        setp.eq.u32 %p, %t, 0; @%p mbarrier.init.shared.b64 [gate], 96; bar.sync 0;
        st.shared.u32 [%tile], %x; mbarrier.arrive.shared.b64 %a, [gate];
        add.u32 %y, %t, 64; rem.u32 %y, %y, 96; mov.u32 %z, tile; mad.lo.u32 %z, %y, 4, %z;
        .loc 1 3 0
        )" + before_wait +
                         R"(
        .loc 1 4 0
        wait: mbarrier.test_wait.shared.b64 %p, [gate], %a; @!%p bra wait;
        ld.shared.u32 %y, [%z]; st.global.u32 [%out], %y;)")
        .outcome.findings;
  };
  CHECK(findings_with("").empty());
  for (const std::string early :
       {"setp.eq.u32 %p, %t, 70; @%p ld.shared.u32 %y, [%z]; @%p st.global.u32 [%both], %y;",
        "setp.eq.u32 %p, %t, 40; @%p st.shared.u32 [%tile], %t;"}) {
    INFO(early);
    CHECK(results::has_error(findings_with(early), results::FindingKind::kRace));
  }
}

}  // namespace
}  // namespace warpschool::checks
