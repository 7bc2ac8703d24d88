// mov, selp and slct: instructions that pass bits on unchanged.
#include "simulator/machine/isa/decoder.h"
#include "simulator/machine/isa/float_math.h"
#include "simulator/machine/isa/integer.h"

namespace warpschool::machine::isa {
namespace {

template <class T>
T copy(T a) {
  return a;
}

template <class T>
T select(T a, T b, bool first) {
  const auto chosen = static_cast<T>(first ? -1 : 0);
  return (a & chosen) | (b & ~chosen);
}

template <class T>
T select_by_integer(T a, T b, s32 c) {
  return c >= 0 ? a : b;
}

template <class T>
T select_by_float(FloatMode mode, T a, T b, float c) {
  return read(mode, c) >= 0 ? a : b;
}

// `inversion` is kAllLanes for a negated source.
void copy_predicate(void* const* operands, LaneMask active, u64 inversion) {
  write_mask(operands[0], *static_cast<LaneMask*>(operands[1]) ^ static_cast<LaneMask>(inversion),
             active);
}

template <class Whole, class Part>
Whole pack2(Part low, Part high) {
  return Whole{low} | (Whole{high} << bits_in<Part>);
}

template <class Whole, class Part>
Whole pack4(Part a, Part b, Part c, Part d) {
  return pack2<Whole>(a, b) | (pack2<Whole>(c, d) << (2 * bits_in<Part>));
}

template <class Whole, unsigned Count, unsigned Width>
void unpack(void* const* operands, LaneMask active, u64 /*mode*/) {
  const auto whole = *static_cast<const std::array<Whole, kWarpSize>*>(operands[Count]);
  for (unsigned part = 0; part < Count; ++part) {
    Lanes32 values;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      values[lane] = static_cast<u32>(whole[lane] >> (part * Width));
    }
    if (active == kAllLanes) {
      *static_cast<Lanes32*>(operands[part]) = values;
    } else {
      write_lanes(operands[part], values, active);
    }
  }
}

struct Packing {
  Form pack;
  LaneFunction unpack = nullptr;
};

Packing packing_for(unsigned bytes, std::size_t parts) {
  if (bytes == 8 && parts == 2) return {vectorized<pack2<u64, u32>>(), unpack<u64, 2, 32>};
  if (bytes == 4 && parts == 2) return {vectorized<pack2<u32, u16>>(), unpack<u32, 2, 16>};
  if (bytes == 2 && parts == 2) return {per_lane<pack2<u32, u8>>(), unpack<u32, 2, 8>};
  if (bytes == 8 && parts == 4) return {per_lane<pack4<u64, u16>>(), unpack<u64, 4, 16>};
  if (bytes == 4 && parts == 4) return {per_lane<pack4<u32, u8>>(), unpack<u32, 4, 8>};
  return {};
}

void decode_mov(Decoder& decoder) {
  std::vector<ptx::Operand>& operands = decoder.operands();
  if (operands.size() != 2) return;
  Operation& operation = decoder.operation();
  const unsigned bytes = ptx::size_of(decoder.type());
  if (operands[1].kind == ptx::Operand::Kind::kVector) {
    operation.dataflow = Dataflow::kPack;
    operation.function = packing_for(bytes, operands[1].elements.size()).pack.function;
    decoder.add_destination(operands[0], storage_of(decoder.type()));
    decoder.add_sources(operands[1], Storage::kLanes32);
  } else if (operands[0].kind == ptx::Operand::Kind::kVector) {
    operation.dataflow = Dataflow::kUnpack;
    operation.function = packing_for(bytes, operands[0].elements.size()).unpack;
    decoder.add_destinations(operands[0], Storage::kLanes32);
    decoder.add_source(operands[1], storage_of(decoder.type()));
  } else if (decoder.type() == Type::pred) {
    operation.dataflow = Dataflow::kCopy;
    decoder.bind(Form{copy_predicate, Storage::kMask, 1, {Storage::kMask}},
                 take_negation(operands[1]) ? kAllLanes : 0);
  } else {
    operation.dataflow = Dataflow::kCopy;
    decoder.bind(for_word(decoder.type(), []<class T>(T) { return vectorized<copy<T>>(); }));
  }
}

void decode_selp(Decoder& decoder) {
  std::vector<ptx::Operand>& operands = decoder.operands();
  if (operands.size() != 4) return;
  if (take_negation(operands[3])) std::swap(operands[1], operands[2]);
  decoder.operation().dataflow = Dataflow::kSelect;
  decoder.bind(for_word(decoder.type(), []<class T>(T) { return vectorized<select<T>>(); }));
}

void decode_slct(Decoder& decoder) {
  const bool by_float = decoder.types().back() == Type::f32;
  const Form form = for_word(decoder.type(), [&]<class T>(T) {
    return by_float ? per_lane<select_by_float<T>>() : per_lane<select_by_integer<T>>();
  });
  decoder.bind(form, FloatMode{.flushes = decoder.take("ftz")});
}

}  // namespace

void decode_move(Decoder& decoder) {
  if (decoder.is("mov")) decode_mov(decoder);
  if (decoder.is("selp")) decode_selp(decoder);
  if (decoder.is("slct")) decode_slct(decoder);
}

}  // namespace warpschool::machine::isa
