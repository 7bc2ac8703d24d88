// add.cc, addc, sub.cc, subc, mad.cc and madc: arithmetic through the carry flag.
#include "simulator/machine/isa/decoder.h"
#include "simulator/machine/isa/integer.h"

namespace warpschool::machine::isa {
namespace {

enum class Step : u8 { kAdd, kSubtract, kMultiplyLow, kMultiplyHigh };

struct CarryMode {
  Step step;
  bool carry_in;
  bool carry_out;
};

// Operands: d, [carry out], a, b, [c], [carry in].
template <class T>
void run_with_carry(void* const* operands, LaneMask active, u64 mode_bits) {
  using Unsigned = Word<T>;
  const auto mode = unpack_mode<CarryMode>(mode_bits);
  void* const* sources = operands + (mode.carry_out ? 2 : 1);
  const bool multiplies = mode.step >= Step::kMultiplyLow;
  const Source<T> a(sources[0]);
  const Source<T> b(sources[1]);
  const Source<Unsigned> addend(sources[multiplies ? 2 : 1]);
  // As in the hardware, a - b is a + ~b + 1, so the flag means "no borrow".
  const bool subtracts = mode.step == Step::kSubtract;
  LaneMask carries_in = subtracts ? kAllLanes : 0;
  if (mode.carry_in) carries_in = *static_cast<LaneMask*>(sources[multiplies ? 3 : 2]);

  std::array<Unsigned, kWarpSize> results;
  LaneMask carries_out = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    Unsigned first = to_word(a[lane]);
    if (mode.step == Step::kMultiplyLow) first *= to_word(b[lane]);
    if (mode.step == Step::kMultiplyHigh) first = to_word(multiply_high(a[lane], b[lane]));
    const Unsigned second = subtracts ? ~addend[lane] : addend[lane];
    const __uint128_t exact = __uint128_t{first} + second + ((carries_in >> lane) & 1);
    results[lane] = static_cast<Unsigned>(exact);
    if (exact != results[lane]) carries_out |= kLaneBits[lane];
  }
  write_lanes(operands[0], results, active);
  if (mode.carry_out) write_mask(operands[1], carries_out, active);
}

std::optional<Step> take_step(Decoder& decoder) {
  if (decoder.is("add") || decoder.is("addc")) return Step::kAdd;
  if (decoder.is("sub") || decoder.is("subc")) return Step::kSubtract;
  if (!decoder.is("mad") && !decoder.is("madc")) return std::nullopt;
  return decoder.take("hi")   ? Step::kMultiplyHigh
         : decoder.take("lo") ? std::optional(Step::kMultiplyLow)
                              : std::nullopt;
}

}  // namespace

void decode_carry(Decoder& decoder) {
  const auto step = take_step(decoder);
  const std::vector<ptx::Operand>& operands = decoder.operands();
  if (!step || operands.size() != (*step >= Step::kMultiplyLow ? 4U : 3U)) return;
  const CarryMode mode{*step, decoder.opcode().ends_with('c'), decoder.take("cc")};
  const ptx::Operand flag{
      .kind = ptx::Operand::Kind::kReg, .type = Type::pred, .index = ptx::kCarryRegister};
  const Storage storage = storage_of(decoder.type());

  decoder.add_destination(operands[0], storage);
  if (mode.carry_out) decoder.add_destination(flag, Storage::kMask);
  for (std::size_t i = 1; i < operands.size(); ++i) decoder.add_source(operands[i], storage);
  if (mode.carry_in) decoder.add_source(flag, Storage::kMask);
  decoder.operation().mode = pack_mode(mode);
  decoder.operation().function = for_integer(decoder.type(), []<class T>(T) -> LaneFunction {
    if constexpr (sizeof(T) >= 4) {
      return run_with_carry<T>;
    } else {
      return nullptr;
    }
  });
}

}  // namespace warpschool::machine::isa
