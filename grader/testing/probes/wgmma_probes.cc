#include <fmt/format.h>

#include "support/digest.h"
#include "testing/probes/suite.h"
#include "testing/probes/values.h"

namespace warpschool::probes {
namespace {

using ptx::Type;

constexpr std::size_t kOperandBytes = 40 << 10;
constexpr unsigned kWarpgroupThreads = 128;
constexpr unsigned kStartOfB = 8 << 10;

struct Product {
  Type input = Type::f16;
  Type sum = Type::f32;
  unsigned columns = 64;
  bool a_in_registers = false;
  unsigned swizzle = 0;  // As in a descriptor.
  bool transposed = false;
  unsigned offset = 0;  // Of both operands, from a multiple of 1,024.
  unsigned base_offset = 0;
  const char* scales = "1, 1, 1";
  Spread spread = Spread::kTame;
};

Type packed(Type type) {
  return type == Type::f16 ? Type::f16x2 : type == Type::bf16 ? Type::bf16x2 : Type::f32;
}

void draw(Probe& probe, std::size_t first_byte, unsigned count, Column column, Random& random) {
  const Words values = draw_values(column, 2, 3, count, random);
  for (std::size_t i = 0; i < count / 2; ++i) {
    probe.data[first_byte / 8 + i] = (values[2 * i] & 0xffffffff) | values[2 * i + 1] << 32;
  }
}

// The data is random, so any strides will do that differ from each other.
std::string describing(const char* name, unsigned start, const Product& product) {
  const std::uint64_t fields = std::uint64_t{2048 / 16} << 16 | std::uint64_t{1024 / 16} << 32 |
                               std::uint64_t{product.base_offset} << 49 |
                               std::uint64_t{product.swizzle} << 62;
  return fmt::format(
      "add.u32 %r0, %tile, {1};\nbfe.u32 %r0, %r0, 4, 14;\ncvt.u64.u32 {0}, %r0;\nor.b64 {0}, {0}, "
      "{2:#x};\n",
      name, start + product.offset, fields);
}

Probe make_probe(const Product& product) {
  const unsigned sums = product.columns * ptx::size_of(product.sum) / 8;
  std::string loads = fmt::format(".reg .b32 %d<{}>;\nmad.wide.u32 %a, %thread, 4, %data;\n", sums);
  std::string stores = "mad.wide.u32 %a, %thread, 4, %data;\n";
  std::string list;
  for (unsigned i = 0; i < sums; ++i) {
    const std::size_t at = kOperandBytes + std::size_t{4} * kWarpgroupThreads * i;
    loads += fmt::format("ld.global.b32 %d{}, [%a+{}];\n", i, at);
    stores += fmt::format("st.global.b32 [%a+{}], %d{};\n", at, i);
    list += fmt::format("{}%d{}", i == 0 ? "" : ", ", i);
  }
  const bool is_tf32 = product.input == Type::tf32;
  const std::string opcode =
      fmt::format("wgmma.mma_async.sync.aligned.m64n{0}k{1}.{2}.{3}.{3}", product.columns,
                  is_tf32 ? 8 : 16, ptx::name_of(product.sum), ptx::name_of(product.input));
  std::string rest = fmt::format(
      "{}, %b, {}", product.a_in_registers ? "{%r4, %r5, %r6, %r7}" : "%a", product.scales);
  for (int i = is_tf32 ? 2 : product.a_in_registers ? 1 : 0; i < 2; ++i)
    rest += product.transposed ? ", 1" : ", 0";

  Probe probe = shared_probe(
      fmt::format("{} {}; swizzle {}, at {} with base offset {}{}", opcode, rest, product.swizzle,
                  product.offset, product.base_offset,
                  product.spread == Spread::kTame ? "" : ", edge values"),
      fmt::format("{}ld.shared.v4.b32 {{%r4, %r5, %r6, %r7}}, "
                  "[%mine];\n{}{}wgmma.fence.sync.aligned;\n{} {{{}}}, {};\n"
                  "wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;\n{}",
                  loads, describing("%a", 0, product), describing("%b", kStartOfB, product), opcode,
                  list, rest, stores),
      kOperandBytes + std::size_t{4} * kWarpgroupThreads * sums, kOperandBytes);
  Random random(support::seed_from({"values", probe.name}));
  draw(probe, 0, kOperandBytes / 4, {packed(product.input), product.spread}, random);
  draw(probe, kOperandBytes, kWarpgroupThreads * sums, {packed(product.sum), product.spread},
       random);
  probe.first_output = kOperandBytes / 8;
  return probe;
}

}  // namespace

std::vector<Probe> wgmma_probes() {
  std::vector<Probe> probes;
  const auto add = [&](const Product& product) { probes.push_back(make_probe(product)); };
  for (const auto& [input, sum] : {std::pair{Type::f16, Type::f32},
                                   {Type::f16, Type::f16},
                                   {Type::bf16, Type::f32},
                                   {Type::tf32, Type::f32}}) {
    for (const bool in_registers : {false, true}) {
      for (const unsigned columns : {8, 40, 256}) add({input, sum, columns, in_registers, 1});
    }
    for (const char* scales : {"0, 1, 1", "1, -1, 1", "1, 1, -1", "0, -1, -1"}) {
      add({.input = input, .sum = sum, .columns = 16, .scales = scales});
    }
    add({.input = input, .sum = sum, .spread = Spread::kEverything});
  }
  for (const unsigned swizzle : {0, 1, 2, 3}) {
    add({.input = Type::tf32, .swizzle = swizzle});
    add({.input = Type::bf16,
         .columns = 128,
         .a_in_registers = true,
         .swizzle = swizzle,
         .transposed = true});
    for (const bool transposed : {false, true}) {
      for (const unsigned offset : {0, 32, 128, 384})
        add({.swizzle = swizzle, .transposed = transposed, .offset = offset});
      add({.swizzle = swizzle, .transposed = transposed, .offset = 384, .base_offset = 3});
    }
  }
  return probes;
}

}  // namespace warpschool::probes
