#include "simulator/machine/instructions/wgmma.h"

#include <algorithm>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/collective.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/instructions/shared_matrix.h"
#include "simulator/machine/isa/float8.h"
#include "simulator/machine/isa/tensor_core.h"

namespace warpschool::machine {
namespace {

using ptx::Type;

constexpr uint32_t kWarpRows = 16;
constexpr uint32_t kMaxColumns = 256;
constexpr uint32_t kColumnsAtOnce = 32;
constexpr uint32_t kMaxDepth = 32;
constexpr uint32_t kRegistersOfA = 4;
constexpr uint32_t kStepsPerColumn = 16;

uint32_t take_columns(Decoder& decoder, uint32_t depth) {
  for (uint32_t columns = 8; columns <= kMaxColumns; columns += 8) {
    if (decoder.take("m64n" + std::to_string(columns) + "k" + std::to_string(depth)))
      return columns;
  }
  throw Undecodable{};
}

// The scheduler tallies the warp's own cp.async. Bulk copies belong to the block, and are under way
// until some thread's wait has needed them.
void tally_overlap(Warp& warp) {
  uint64_t bytes = 0;
  for (const auto& [offset, transactions] : warp.block.transactions) {
    for (const Transactions::Copy& copy : transactions.under_way) bytes += copy.bytes;
  }
  if (bytes == 0) return;
  const auto pc = warp.place.instruction - warp.grid.program.instructions.data();
  Tally& tally = warp.grid.tally(static_cast<uint32_t>(pc), warp.place.site);
  if (warp.copies.empty()) tally.overlapped_threads += kWarpSize;
  tally.overlapped_bytes += kWarpSize * bytes;
}

// The elements of A or B. An 8-bit float is multiplied as the half that it equals.
struct Input {
  Type type = Type::b8;
  std::optional<isa::Float8> float8;
  uint32_t sign = 0;  // The bit to flip.

  uint64_t factor(uint32_t bits) const {
    if (float8) return isa::float8_to_half(*float8, bits) ^ sign;
    return type == Type::s8 ? uint64_t(int64_t{static_cast<int8_t>(bits)}) : bits ^ sign;
  }
};

// The types come as D, A, B, and 8-bit floats are not ptx::Types.
std::pair<Input, Input> take_inputs(Decoder& decoder, const std::vector<Type>& types) {
  if (types.size() == 3) return {{types[1]}, {types[2]}};
  const auto a = decoder.take_one_of({"e4m3", "e5m2"});
  const auto b = decoder.take_one_of({"e4m3", "e5m2"});
  if (types.size() != 1 || !a || !b) throw Undecodable{};
  return {{.float8 = static_cast<isa::Float8>(*a)}, {.float8 = static_cast<isa::Float8>(*b)}};
}

// d, a, b, keep d {, sign of a, sign of b} {, transpose a} {, transpose b}
class Product {
 public:
  explicit Product(Decoder& decoder) {
    const std::vector<Type> types = decoder.instruction().types();
    std::tie(of_a_, of_b_) = take_inputs(decoder, types);
    sum_ = types[0];
    input_ = of_a_.type;
    const bool has_halves = input_ == Type::f16 || input_ == Type::bf16;
    const auto is_byte = [](Type type) { return type == Type::s8 || type == Type::u8; };
    const bool has_integers = sum_ == Type::s32 && is_byte(input_) && is_byte(of_b_.type);
    const bool has_floats = (has_halves || input_ == Type::tf32 || of_a_.float8) &&
                            input_ == of_b_.type && (sum_ == Type::f32 || sum_ == Type::f16);
    if (!has_integers && !has_floats) throw Undecodable{};
    saturates_ = has_integers && decoder.take("satfinite");
    depth_ = SharedMatrix::kLineBytes / ptx::size_of(input_);
    columns_ = take_columns(decoder, depth_);

    d_ = decoder.destinations(decoder.operand(0));
    a_ = decoder.sources(decoder.operand(1), Type::b64);
    b_ = decoder.source(decoder.operand(2), Type::b64);
    keeps_ = decoder.source(decoder.operand(3), Type::pred);
    const uint32_t sign = input_ == Type::tf32 ? 1U << 31 : 1U << 15;
    if (has_floats && decoder.operand(4).value < 0) of_a_.sign = sign;
    if (has_floats && decoder.operand(5).value < 0) of_b_.sign = sign;
    if (has_halves) {
      a_transposed_ = a_.size() == 1 && decoder.operand(6).value != 0;
      b_transposed_ = decoder.operand(a_.size() == 1 ? 7 : 6).value != 0;
    }
    const auto is_narrow = [](Slot slot) { return slot.storage == Storage::kLanes32; };
    if (d_.size() * sizeof(Lanes32) != size_t{kWarpRows} * columns_ * ptx::size_of(sum_) ||
        !std::ranges::all_of(d_, is_narrow) || (a_.size() != 1 && a_.size() != kRegistersOfA)) {
      throw Undecodable{};
    }
  }

  uint16_t steps() const { return 64 + kStepsPerColumn * columns_; }
  uint32_t flops_per_lane() const {
    return sum_ == Type::s32 ? 0 : 2 * kWarpRows * columns_ * depth_ / kWarpSize;
  }

  void operator()(Warp& warp, LaneMask lanes) const {
    warp.grid.notify(&Observer::on_warp_sync, warp.place, kAllLanes);
    tally_overlap(warp);
    const unsigned lead = first_lane(lanes);
    warp.use(b_, lanes, Use::kAddress);
    warp.use(keeps_, lanes, Use::kBranch);
    const bool keeps = warp.registers.get(keeps_, lead) != 0;

    isa::Matrices matrices;
    std::array<uint32_t, size_t{kMaxColumns} * kMaxDepth> b;
    const Taint of_a = a_.size() == 1 ? read_a_from_memory(warp, lanes, matrices)
                                      : read_a_from_registers(warp, matrices);
    const Taint of_b =
        read_shared_matrix(warp, {warp.registers.get(b_, lead), input_, b_transposed_, 0, columns_},
                           open_group(warp), b);
    for (uint32_t i = 0; i < kWarpRows * depth_; ++i) matrices.a[i] = of_a_.factor(matrices.a[i]);
    for (uint32_t first = 0; first < columns_; first += kColumnsAtOnce) {
      multiply(warp.registers, matrices, std::span(b).subspan(size_t{first} * depth_), first,
               keeps);
    }

    Taint result = take_over(warp, d_);
    if (!keeps) result = {};
    if (of_a.lanes != 0 || of_b.lanes != 0)
      result = {kAllLanes, (of_a.lanes != 0 ? of_a : of_b).origin};
    result.origin.certain = true;
    if (result.origin.site == kNoSite) result.origin.site = warp.place.site;
    put_in_flight(warp, d_, result);
  }

 private:
  Taint read_a_from_memory(Warp& warp, LaneMask lanes, isa::Matrices& matrices) const {
    warp.use(a_.front(), lanes, Use::kAddress);
    std::array<uint32_t, size_t{kWarpRows} * kMaxDepth> a{};
    const SharedMatrix rows{warp.registers.get(a_.front(), first_lane(lanes)), input_,
                            a_transposed_, warp.place.warp % kWarpgroupWarps * kWarpRows,
                            kWarpRows};
    const Taint taint = read_shared_matrix(warp, rows, open_group(warp), a);
    std::ranges::copy(a, matrices.a.begin());
    return taint;
  }

  Taint read_a_from_registers(Warp& warp, isa::Matrices& matrices) const {
    const unsigned bits = 8 * ptx::size_of(input_);
    const isa::FragmentLayout layout({kWarpRows, 8, static_cast<uint8_t>(depth_)}, isa::Role::kA,
                                     bits);
    for (unsigned element = 0; element < layout.elements_per_lane(); ++element) {
      const Lanes64 words = warp.registers.get(a_[element * bits / 32]);
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const isa::Cell cell = layout.cell(lane, element);
        matrices.a[cell.row * depth_ + cell.column] =
            words[lane] >> (element * bits % 32) & lanes_below(bits);
      }
    }
    for (const Slot slot : a_) {
      const Taint taint = warp.registers.taint(slot);
      if (taint.lanes == 0 || taint.origin.source != Origin::Source::kWgmma) continue;
      read_in_flight(warp, taint);
      return {};
    }
    return warp.registers.taint(a_.front(), lane_bit(0));
  }

  // A lane holds two neighbours in each of two rows, for every eight columns.
  void multiply(Registers& registers, isa::Matrices& matrices, std::span<const uint32_t> b,
                uint32_t first, bool keeps) const {
    const uint32_t width = std::min(kColumnsAtOnce, columns_ - first);
    matrices.shape = {kWarpRows, static_cast<uint8_t>(width), static_cast<uint8_t>(depth_)};
    for (uint32_t k = 0; k < depth_; ++k) {
      for (uint32_t column = 0; column < width; ++column)
        matrices.b[k * width + column] = of_b_.factor(b[column * depth_ + k]);
    }
    const unsigned bits = 8 * ptx::size_of(sum_);
    const uint32_t mask = lanes_below(bits);
    const auto for_each_sum = [&](auto visit) {
      for (uint32_t i = 0; i < width / 2; ++i) {
        const uint32_t bit = (first / 2 + i) * bits;
        Lanes32& words = registers.narrow(d_[bit / 32]);
        uint64_t* const corner = &matrices.accumulator[i / 2 % 2 * 8 * width + i / 4 * 8 + i % 2];
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
          visit(corner[lane / 4 * width + lane % 4 * 2], words[lane], bit % 32);
      }
    };
    for_each_sum([&](uint64_t& sum, uint32_t word, unsigned shift) {
      sum = keeps ? word >> shift & mask : 0;
    });
    if (sum_ == Type::s32) {
      isa::multiply_integers(matrices, saturates_);
    } else {
      isa::multiply_floats(matrices, of_a_.float8 ? Type::f16 : input_, sum_, sum_, depth_);
    }
    for_each_sum([&](uint64_t sum, uint32_t& word, unsigned shift) {
      word = (word & ~(mask << shift)) | sum << shift;
    });
  }

  Type sum_;
  Type input_;
  uint32_t depth_;
  uint32_t columns_;
  std::vector<Slot> d_;
  std::vector<Slot> a_;  // A descriptor, or the fragment.
  Slot b_;
  Slot keeps_;
  Input of_a_;
  Input of_b_;
  bool saturates_ = false;
  bool a_transposed_ = false;
  bool b_transposed_ = false;
};

void take_sync_aligned(Decoder& decoder) {
  if (!decoder.take("sync") || !decoder.take("aligned")) throw Undecodable{};
}

}  // namespace

Decoded decode_wgmma(Decoder& decoder) {
  take_sync_aligned(decoder);
  if (decoder.take("fence")) return decode_wgmma_fence(decoder.program());
  if (decoder.take("commit_group")) return decode_wgmma_commit();
  if (decoder.take("wait_group")) return decode_wgmma_wait(decoder.operand(0).value);
  if (!decoder.take("mma_async")) throw Undecodable{};
  const Product product(decoder);
  return {whole_warp_behaviour(product), product.steps(), Category::kWgmma,
          product.flops_per_lane()};
}

// PTX has as many registers as it likes.
Decoded decode_register_limit(Decoder& decoder) {
  decoder.take_one_of({"inc", "dec"});
  take_sync_aligned(decoder);
  return {whole_warp_behaviour([](Warp& /*warp*/, LaneMask /*lanes*/) {}), 2};
}

}  // namespace warpschool::machine
