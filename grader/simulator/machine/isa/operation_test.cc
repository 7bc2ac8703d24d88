// What the interface promises. The values themselves are compared with a GPU's in grader/probes.
#include "simulator/machine/isa/operation.h"

#include <cfenv>
#include <numeric>

#include "simulator/machine/isa/atomic.h"
#include "simulator/machine/isa/fragment.h"
#include "simulator/ptx/parser.h"
#include "testing/catch.h"

namespace warpschool::machine::isa {
namespace {

ptx::Instruction instruction_of(const std::string& text) {
  const std::string registers = ".reg .pred p<4>; .reg .b16 h<4>; .reg .b32 r<4>; .reg .b64 d<4>;";
  return ptx::parse(".version 8.0 .entry k() {" + registers + text + ";}")
      .functions[0]
      .instructions[0];
}

Operation operation_of(const std::string& text) {
  return decode_operation(instruction_of(text)).value();
}

void run(const std::string& text, LaneMask active, const std::vector<void*>& operands) {
  const Operation operation = operation_of(text);
  REQUIRE(operands.size() == operation.destinations.size() + operation.sources.size());
  operation.function(operands.data(), active, operation.mode);
}

Lanes32 counting_from(std::uint32_t first) {
  Lanes32 lanes;
  std::iota(lanes.begin(), lanes.end(), first);
  return lanes;
}

}  // namespace

TEST_CASE("an operation writes only its active lanes, also over its own source") {
  const std::string text =
      GENERATE("add.u32 r0, r0, r0", "mul24.lo.u32 r0, r0, r0", "add.cc.u32 r0, r0, r0");
  const LaneMask active = GENERATE(kAllLanes, 0x80000005U, 0U);
  Lanes32 value = counting_from(10);
  LaneMask carries = kAllLanes;
  std::vector<void*> operands(3, &value);
  if (text.starts_with("add.cc")) operands.insert(operands.begin() + 1, &carries);
  run(text, active, operands);
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const std::uint32_t before = 10 + lane;
    const std::uint32_t after = text.starts_with("mul") ? before * before : 2 * before;
    REQUIRE(value[lane] == (((active >> lane) & 1) != 0 ? after : before));
  }
  CHECK(carries == (text.starts_with("add.cc") ? ~active : kAllLanes));
}

TEST_CASE("a comparison keeps the other lanes of a predicate that it also reads") {
  Lanes32 lane = counting_from(0);
  Lanes32 eight;
  eight.fill(8);
  LaneMask first = 0xf0000ff0;
  LaneMask second = 0;
  run("setp.lt.and.u32 p0|p1, r0, r1, p0", 0x0000ffff, {&first, &second, &lane, &eight, &first});
  CHECK(first == 0xf00000f0);
  CHECK(second == 0x00000f00);
}

TEST_CASE("directed rounding leaves the host's mode as it was") {
  Lanes32 value = counting_from(0x3f800000);
  run("add.rp.f32 r0, r0, r0", kAllLanes, {&value, &value, &value});
  CHECK(std::fegetround() == FE_TONEAREST);
}

TEST_CASE("operands come flattened, with their storage and their immediates converted") {
  const Operation wide = operation_of("mad.wide.s32 d0, %tid.x, -4, d1");
  CHECK(wide.destinations.at(0).storage == Storage::kLanes64);
  CHECK(wide.sources.at(0).operand.name == "%tid.x");
  CHECK(wide.sources.at(1).storage == Storage::kLanes32);
  CHECK(wide.sources.at(2).storage == Storage::kLanes64);
  CHECK(operation_of("add.f32 r0, r0, 1.5").sources.at(1).operand.value == 0x3fc00000);
  CHECK(operation_of("addc.u32 r0, r0, r1").sources.at(2).operand.index == ptx::kCarryRegister);
  CHECK(operation_of("mov.b64 {r0, _}, d0").destinations.size() == 2);
}

TEST_CASE("an operation says how values flow through it, and what it costs") {
  const std::string mma =
      "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {r0,r1}, {r0,r1}, {r2}, {r0,r1}";
  CHECK(operation_of("mov.b32 r0, r1").dataflow == Dataflow::kCopy);
  CHECK(operation_of("selp.b32 r0, r1, r2, p0").dataflow == Dataflow::kSelect);
  CHECK(operation_of("mov.b32 r0, {h0, h1}").dataflow == Dataflow::kPack);
  CHECK(operation_of("mov.b32 {h0, h1}, r0").dataflow == Dataflow::kUnpack);
  CHECK(operation_of(mma).dataflow == Dataflow::kCollective);
  CHECK(operation_of(mma).flops_per_lane == 2 * 16 * 8 * 8 / 32);
  CHECK(operation_of("fma.rn.f32 r0, r0, r0, r0").flops_per_lane == 2);
  CHECK(operation_of("fma.rn.f16x2 r0, r0, r0, r0").flops_per_lane == 4);
  CHECK(operation_of("add.s32 r0, r0, r0").flops_per_lane == 0);
}

TEST_CASE("an unknown or ill-formed instruction has no operation") {
  const std::string text =
      GENERATE("frobnicate.u32 r0, r1", "ld.global.u32 r0, [d0]", "ret",
               "vote.sync.ballot.b32 r0, p0, -1", "cvta.to.global.u64 d0, d1", "add.u32 r0, r1",
               "add.u32 r0, r1, d1", "add.u32 1, r1, r2", "add.u32 r0, r1, {r2, r3}",
               "add.u32 r0, r1, -r2", "add.u32 r0, r1, r2.b0", "add.novel.u32 r0, r1, r2",
               "add.ftz.f64 d0, d1, d2", "max.f32 r0, r1, r2, r3", "min.xorsign.f32 r0, r1, r2",
               "cvt.rn.e4m3x2.f32 h0, r0, r1", "mov.b32 r0, {h0, h1, h2}", "setp.lt.u32 p0, r0",
               "vadd.u32.u32.u32.sat r0, r1, r2", "vadd4.u32.u32.u32 r0, r1.b9, r2, r3",
               "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {r0}, {r0}, {r0}, {r0}");
  CAPTURE(text);
  CHECK_FALSE(decode_operation(instruction_of(text)));
}

TEST_CASE("unknown atomics and fragments are refused") {
  CHECK(decode_atomic(instruction_of("atom.global.inc.u32 r0, [d0], r1")));
  CHECK_FALSE(decode_atomic(instruction_of("atom.global.min.f32 r0, [d0], r1")));
  CHECK(decode_wmma_layout(instruction_of("wmma.load.a.sync.aligned.row.m16n16k16.f16")));
  CHECK_FALSE(decode_wmma_layout(instruction_of("wmma.load.a.sync.aligned.row.m8n8k128.b1")));
}

}  // namespace warpschool::machine::isa
