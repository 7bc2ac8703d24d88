#include <fmt/format.h>
#include <fmt/ranges.h>

#include "testing/probes/suite.h"

namespace warpschool::probes {
namespace {

using machine::TensorMap;
using enum TensorMap::Type;

constexpr std::size_t kSharedBytes = 4096;
constexpr std::size_t kTensorBytes = 32
                                     << 10;  // The tensor follows what shared memory starts from.

struct Copy {
  std::uint8_t type = kU32;
  std::vector<std::uint32_t> sizes{49, 10};
  std::vector<std::uint16_t> box{16, 8};
  std::vector<int> corner{40, 4};
  std::uint8_t swizzle = 0;
  unsigned offset = 0;  // In shared memory.
  std::vector<std::uint8_t> steps{1, 1, 1, 1, 1};
  bool fills_with_nan = false;

  // Rows are padded, and then some.
  TensorMap map() const {
    TensorMap made{.address = kSharedBytes,
                   .last_dimension = static_cast<std::uint8_t>(sizes.size() - 1),
                   .type = type,
                   .swizzle = swizzle,
                   .fills_with_nan = fills_with_nan};
    std::uint64_t stride = ptx::size_of(made.element());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      made.last_indices[i] = sizes[i] - 1;
      made.box[i] = box[i];
      made.steps[i] = steps[i];
      stride = stride * sizes[i] / 16 * 16 + 32;
      if (i + 1 < sizes.size()) made.strides[i] = stride;
    }
    return made;
  }

  unsigned bytes() const {
    unsigned product = ptx::size_of(map().element());
    for (std::size_t i = 0; i < box.size(); ++i) product *= (box[i] + steps[i] - 1) / steps[i];
    return product;
  }

  std::string tensor(const char* map) const {
    return fmt::format("[{}, {{{}}}]", map, fmt::join(corner, ", "));
  }
  std::string loading(const char* map, const char* multicast = "", const char* mask = "") const {
    return fmt::format(
        "cp.async.bulk.tensor.{}d.shared::cluster.global.mbarrier::complete_tx::bytes{} "
        "[%tile+{}], {}, [%barrier]{};\n",
        sizes.size(), multicast, offset, tensor(map), mask);
  }
  std::string announcing() const {
    return fmt::format("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%barrier], {};\n", bytes());
  }

  Probe probe(std::string_view action, const std::string& statements, unsigned cluster = 0) const {
    Probe made = shared_probe(
        fmt::format("tensor {}: type {}, sizes {}, box {} at {}, steps {}, swizzle {}, offset {}{}",
                    action, type, fmt::join(sizes, " "), fmt::join(box, " "),
                    fmt::join(corner, " "), fmt::join(std::span(steps).first(sizes.size()), " "),
                    swizzle, offset, fills_with_nan ? ", NaN" : ""),
        statements, kSharedBytes + kTensorBytes, kSharedBytes, cluster);
    made.map = map();
    return made;
  }
};

Probe load(const Copy& copy) {
  return copy.probe("load", fmt::format("@%first {}@%first {}{}", copy.announcing(),
                                        copy.loading("%map"), kWait));
}

Probe store(const Copy& copy, const std::string& reduction = "") {
  return copy.probe(
      "store" + reduction,
      fmt::format(
          "@%first cp{}.async.bulk.tensor.{}d.global.shared::cta{}.bulk_group {}, [%tile+{}];\n{}",
          reduction.empty() ? "" : ".reduce", copy.sizes.size(), reduction, copy.tensor("%map"),
          copy.offset, kWaitForStore));
}

// Block 2 sends to blocks 0, 1 and 3.
Probe multicast(const Copy& copy) {
  return copy.probe(
      "multicast",
      fmt::format("mov.u32 %r0, %cluster_ctarank;\nsetp.ne.and.u32 %p, %r0, 2, %first;\n@%p {}"
                  "setp.eq.and.u32 %p, %r0, 2, %first;\n@%p mbarrier.arrive.shared::cta.b64 _, "
                  "[%barrier];\n@%p {}{}",
                  copy.announcing(), copy.loading("%map", ".multicast::cluster", ", 11"), kWait),
      4);
}

// The kernel makes the map from zeros, in the tensor's unused end.
Probe load_with_own_map(const Copy& copy, unsigned type_number) {
  const TensorMap map = copy.map();
  std::string text = fmt::format(
      ".shared .align 128 .b8 draft[128];\nmov.u32 %r0, draft;\nadd.u32 %r1, %r0, "
      "%thread;\nst.shared.u8 [%r1], 0;\nbar.sync 0;\n"
      "add.s64 %a, %data, {};\nadd.s64 %b, %data, {};\n",
      map.address, kSharedBytes + kTensorBytes - 128);
  const auto set = [&](const char* field, int bits, const std::string& operands) {
    text += fmt::format("@%first tensormap.replace.tile.{}.shared::cta.b1024.b{} [%r0], {};\n",
                        field, bits, operands);
  };
  set("global_address", 64, "%a");
  set("rank", 32, std::to_string(map.last_dimension));
  for (std::size_t i = 0; i < copy.sizes.size(); ++i) {
    set("box_dim", 32, fmt::format("{}, {}", i, map.box[i]));
    set("global_dim", 32, fmt::format("{}, {}", i, copy.sizes[i]));
    set("element_stride", 32, fmt::format("{}, {}", i, map.steps[i]));
    if (i > 0) set("global_stride", 64, fmt::format("{}, {}", i - 1, map.strides[i - 1]));
  }
  set("elemtype", 32, std::to_string(type_number));
  set("interleave_layout", 32, "0");
  set("swizzle_mode", 32, std::to_string(map.swizzle));
  set("fill_mode", 32, std::to_string(map.fills_with_nan));
  text +=
      "bar.sync 0;\nsetp.lt.u32 %p, %thread, 32;\n"
      "@%p tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned "
      "[%b], [%r0], 128;\n"
      "cvta.global.u64 %b, %b;\n@%p fence.proxy.tensormap::generic.acquire.gpu [%b], "
      "128;\nbar.sync 0;\n";
  Probe probe = copy.probe(
      "load with the kernel's own map",
      fmt::format("{}@%first {}@%first {}{}", text, copy.announcing(), copy.loading("%b"), kWait));
  probe.first_output = (kSharedBytes + kTensorBytes) / 8;  // A map's own bytes are opaque.
  return probe;
}

std::vector<Copy> shapes() {
  std::vector<Copy> copies{
      {.sizes = {77}, .box = {64}, .corner = {32}},
      {.sizes = {50, 10}},
      {.corner = {52, 4}},
      {.sizes = {21, 5, 6}, .box = {8, 3, 4}, .corner = {16, 3, 1}},
      {.sizes = {9, 3, 4, 5}, .box = {4, 2, 3, 2}, .corner = {8, 1, 2, 4}},
      {.sizes = {12, 3, 2, 4, 3}, .box = {8, 2, 2, 3, 2}, .corner = {8, 0, 1, 2, 1}},
      {.corner = {8, 1}, .steps = {1, 2}},
      {.corner = {8, 5}, .steps = {1, 3}}};
  for (std::uint8_t type = 0; type < kTypeCount; ++type)
    copies.push_back({.type = type, .corner = {48, 4}});
  for (const std::uint8_t swizzle : {1, 2, 3}) {
    const auto full = static_cast<std::uint16_t>(4 << swizzle);
    for (const unsigned offset : {0, 128, 384})
      copies.push_back(
          {.box = {full, 11}, .corner = {20, 0}, .swizzle = swizzle, .offset = offset});
    for (std::uint16_t narrow = 4; narrow < full; narrow += narrow < 16 ? 4 : 12) {
      copies.push_back({.box = {narrow, 9}, .corner = {20, 0}, .swizzle = swizzle});
    }
  }
  return copies;
}

}  // namespace

std::vector<Probe> tensor_probes() {
  std::vector<Probe> probes;
  for (const Copy& copy : shapes()) {
    probes.push_back(load(copy));
    probes.push_back(store(copy));
  }
  probes.push_back(load({.corner = {-4, -3}}));
  probes.push_back(load({.corner = {0, -3}, .steps = {1, 2}}));
  for (std::uint8_t type = kF16; type < kTypeCount; ++type) {
    probes.push_back(
        load({.type = type, .box = {32, 12}, .corner = {24, -1}, .fills_with_nan = true}));
    probes.push_back(store({.type = type, .box = {32, 10}, .corner = {16, 0}}, ".add"));
  }
  for (const char* reduction : {".add", ".min", ".max", ".inc", ".dec", ".and", ".or", ".xor"})
    probes.push_back(store({}, reduction));
  for (const std::uint8_t type : {kS32, kU64, kS64, kF16, kBf16}) {
    probes.push_back(store({.type = type}, ".min"));
    probes.push_back(store({.type = type}, ".max"));
  }
  probes.push_back(multicast({.swizzle = 2, .offset = 512}));
  probes.push_back(load_with_own_map({.swizzle = 2}, 2));
  probes.push_back(load_with_own_map({.type = kF64, .fills_with_nan = true}, 9));
  probes.push_back(load_with_own_map(
      {.type = kBf16, .sizes = {30, 5, 6}, .box = {16, 3, 4}, .corner = {16, 3, 1}}, 10));
  probes.push_back(load({.corner = {8, 1}, .steps = {2, 1}}));
  return probes;
}

}  // namespace warpschool::probes
