// setp, set and testp.
#include "simulator/machine/isa/decoder.h"
#include "simulator/machine/isa/float_format.h"
#include "simulator/machine/isa/integer.h"

namespace warpschool::machine::isa {
namespace {

// A comparison is the set of outcomes for which it holds.
constexpr u32 kLess = 1;
constexpr u32 kEqual = 2;
constexpr u32 kGreater = 4;
constexpr u32 kUnordered = 8;

enum class Combination : u8 { kNone, kConjunction, kDisjunction, kExclusive };

struct CompareMode {
  u8 outcomes;
  Combination combination;
  bool negates_third;
  bool flushes;
  u8 destinations;
  Type source;
  Type result;  // of set
};

bool is_pair(Type type) { return type == Type::f16x2 || type == Type::bf16x2; }

template <class T>
u32 outcome_of(T a, T b) {
  const u32 neither = std::is_floating_point_v<T> && a != b ? kUnordered : kEqual;
  const u32 not_less = a > b ? kGreater : neither;
  return a < b ? kLess : not_less;
}

// The lanes in which the comparison holds; for a pair of halves, of the lower and of the upper.
struct Verdicts {
  LaneMask first;
  LaneMask second;
};

template <class Read>
LaneMask lanes_where(u32 outcomes, Read outcome_in) {
  LaneMask holds = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    holds |= kLaneBits[lane] & (0 - u32{(outcome_in(lane) & outcomes) != 0});
  }
  return holds;
}

template <class T, bool Flushes = false>
Verdicts compare(CompareMode mode, void* const* sources) {
  const Source<T> a(sources[0]);
  const Source<T> b(sources[1]);
  const LaneMask holds = lanes_where(mode.outcomes, [&](unsigned lane) {
    if constexpr (Flushes) {
      return outcome_of(flush(a[lane]), flush(b[lane]));
    } else {
      return outcome_of(a[lane], b[lane]);
    }
  });
  return {holds, ~holds};
}

Verdicts compare_halves(CompareMode mode, void* const* sources) {
  const Format format = format_of(mode.source);
  const auto compare_at = [&](unsigned shift) {
    const auto element = [&](const void* source, unsigned lane) {
      const u32 bits = Source<u32>(source)[lane] >> shift;
      return decode(format, mode.flushes ? flush(format, bits) : bits);
    };
    return lanes_where(mode.outcomes, [&](unsigned lane) {
      return outcome_of(element(sources[0], lane), element(sources[1], lane));
    });
  };
  const LaneMask lower = compare_at(0);
  return {lower, is_pair(mode.source) ? compare_at(16) : ~lower};
}

Verdicts combine(CompareMode mode, Verdicts verdicts, void* const* sources) {
  if (mode.combination == Combination::kNone) return verdicts;
  const LaneMask third = *static_cast<LaneMask*>(sources[2]) ^ (mode.negates_third ? kAllLanes : 0);
  const auto [first, second] = verdicts;
  if (mode.combination == Combination::kConjunction) return {first & third, second & third};
  if (mode.combination == Combination::kDisjunction) return {first | third, second | third};
  return {first ^ third, second ^ third};
}

// set writes 1.0 or all ones, for each half of a pair.
[[gnu::noinline]] void write_set(CompareMode mode, Verdicts verdicts, void* destination,
                                 LaneMask active) {
  const u32 ones = is_pair(mode.source) ? 0xffff : ~u32{0};
  const u32 truth =
      ptx::is_float(mode.result) ? static_cast<u32>(format_of(mode.result).one()) : ones;
  const u32 upper_truth = is_pair(mode.source) ? truth << 16 : 0;
  Lanes32 values;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    values[lane] = ((verdicts.first & kLaneBits[lane]) != 0 ? truth : 0) |
                   ((verdicts.second & kLaneBits[lane]) != 0 ? upper_truth : 0);
  }
  write_lanes(destination, values, active);
}

template <Verdicts (*Compare)(CompareMode, void* const*)>
void run_comparison(void* const* operands, LaneMask active, u64 mode_bits) {
  const auto mode = unpack_mode<CompareMode>(mode_bits);
  void* const* sources = operands + mode.destinations;
  const Verdicts verdicts = combine(mode, Compare(mode, sources), sources);
  if (mode.result != Type::pred) {
    write_set(mode, verdicts, operands[0], active);
    return;
  }
  write_mask(operands[0], verdicts.first, active);
  if (mode.destinations == 2) write_mask(operands[1], verdicts.second, active);
}

LaneFunction function_for(CompareMode mode) {
  if (mode.source == Type::f64) return fastest<run_comparison<compare<double>>>();
  if (mode.source == Type::f32) {
    return mode.flushes ? fastest<run_comparison<compare<float, true>>>()
                        : fastest<run_comparison<compare<float>>>();
  }
  if (ptx::is_float(mode.source)) return run_comparison<compare_halves>;
  return for_integer(mode.source, []<class T>(T) { return fastest<run_comparison<compare<T>>>(); });
}

std::optional<unsigned> take_outcomes(Decoder& decoder) {
  // Each name's position, plus one, is its set of outcomes.
  auto position = decoder.take_one_of(
      {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (!position) position = decoder.take_one_of({"lo", "", "ls", "hi", "", "hs"});
  return position ? std::optional(*position + 1) : std::nullopt;
}

void decode_set(Decoder& decoder) {
  const auto outcomes = take_outcomes(decoder);
  const auto combination = decoder.take_one_of({"and", "or", "xor"});
  std::vector<ptx::Operand>& operands = decoder.operands();
  if (!outcomes || operands.size() != (combination ? 4U : 3U)) return;
  const bool both = decoder.is("setp") && operands[0].kind == ptx::Operand::Kind::kPair;
  const CompareMode mode{
      .outcomes = static_cast<u8>(*outcomes),
      .combination = static_cast<Combination>(combination ? *combination + 1 : 0),
      .negates_third = combination && take_negation(operands[3]),
      .flushes = decoder.take("ftz"),
      .destinations = static_cast<u8>(both ? 2 : 1),
      .source = decoder.types().back(),
      .result = decoder.is("setp") ? Type::pred : decoder.type()};
  if (storage_of(mode.result) == Storage::kLanes64) return;
  if (both) {
    decoder.add_destinations(operands[0], Storage::kMask);
  } else {
    decoder.add_destination(operands[0], storage_of(mode.result));
  }
  decoder.add_source(operands[1], storage_of(mode.source));
  decoder.add_source(operands[2], storage_of(mode.source));
  if (combination) decoder.add_source(operands[3], Storage::kMask);
  decoder.operation().function = function_for(mode);
  decoder.operation().mode = pack_mode(mode);
}

enum class Property : u8 { kFinite, kInfinite, kNumber, kNotANumber, kNormal, kSubnormal };

struct TestMode {
  Property property;
};

template <class T>
bool has_property(TestMode mode, T a) {
  switch (mode.property) {
    case Property::kFinite:
      return std::isfinite(a);
    case Property::kInfinite:
      return std::isinf(a);
    case Property::kNumber:
      return !std::isnan(a);
    case Property::kNotANumber:
      return std::isnan(a);
    case Property::kNormal:
      return std::isnormal(a) || a == 0;
    case Property::kSubnormal:
      break;
  }
  return std::fpclassify(a) == FP_SUBNORMAL;
}

void decode_testp(Decoder& decoder) {
  const auto property =
      decoder.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (!property) return;
  decoder.bind(decoder.type() == Type::f64 ? per_lane<has_property<double>>()
                                           : per_lane<has_property<float>>(),
               TestMode{static_cast<Property>(*property)});
}

}  // namespace

void decode_comparison(Decoder& decoder) {
  if (decoder.is("testp")) {
    decode_testp(decoder);
  } else {
    decode_set(decoder);
  }
}

}  // namespace warpschool::machine::isa
