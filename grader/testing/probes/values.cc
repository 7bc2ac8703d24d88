#include "testing/probes/values.h"

#include <array>

#include "simulator/machine/isa/float_format.h"
#include "simulator/machine/isa/integer.h"

namespace warpschool::probes {
namespace {

using machine::isa::Format;
using machine::isa::low_bits;
using machine::isa::u64;
using ptx::Type;

constexpr unsigned kPairedEdges = 32;

// Each value comes with both signs. Those after the first 32 matter only to conversions.
Words float_edges(Format format) {
  const u64 one = format.one();
  const u64 step = format.smallest_normal();
  Words magnitudes{0,
                   1,
                   step - 1,
                   step,
                   one - step,
                   one - 1,
                   one,
                   one + 1,
                   one + step / 2,
                   one + step + step / 4,
                   one + step + step / 2,
                   one - (format.fraction_bits + 1) * step,
                   format.infinity() - 1,
                   format.infinity(),
                   format.infinity() + 5,
                   format.infinity() + step / 2 + step / 16 + 3};
  for (const double boundary :
       {127.5, 255.5, 32767.5, 65504.0, 65520.0, 65535.5, 0x1p31, 0x1p32, 0x1p63, 0x1p64, 0x1p-14,
        0x1p-24, 0x1p-25, 0x1p-126, 0x1p-150, 0x1.ffffffp127}) {
    const u64 bits = encode(format, boundary);
    magnitudes.insert(magnitudes.end(), {bits, bits == 0 ? 2 : bits - 1});
  }
  Words edges;
  for (const u64 magnitude : magnitudes)
    edges.insert(edges.end(), {magnitude, magnitude | format.sign()});
  return edges;
}

Words integer_edges(unsigned width) {
  const u64 top = u64{1} << (width - 1);
  const u64 middle = u64{1} << (width / 2);
  Words edges;
  for (const u64 value : Words{0, 1, 2, 7, 127, 128, 255, 0x7fff, 0x7fffff, 0x1000001, middle - 1,
                               middle, top / 2, top - 2, top - 1, 0x5555555555555555}) {
    edges.insert(edges.end(), {value & low_bits(width), ~value & low_bits(width)});
  }
  return edges;
}

// Draws scalars: a pair of halves is two of them.
class Drawer {
 public:
  Drawer(Column column, Random& random)
      : column_(column),
        random_(random),
        format_(machine::isa::format_of(column.type)),
        width_(column.type == Type::pred ? 1 : 8 * ptx::size_of(column.type)),
        edges_(ptx::is_float(column.type) ? float_edges(format_) : integer_edges(width_)) {}

  std::size_t edge_count() const { return edges_.size(); }
  u64 edge(u64 index) const { return edges_[index % edges_.size()]; }

  u64 draw(unsigned warp) {
    switch (column_.spread) {
      case Spread::kTame:
        return tame_float(warp);
      case Spread::kCount:
        return below(8) == 0 ? any_integer() : below(70);
      case Spread::kByte:
        return below(below(8) == 0 ? 256 : 70);
      case Spread::kAngle:
        return encode(format_, (static_cast<double>(below(6283)) - 3141) / 1000);
      case Spread::kEverything:
        break;
    }
    if (below(16) == 0) return edge(random_());
    return ptx::is_float(column_.type) ? any_float() : any_integer();
  }

 private:
  u64 below(u64 limit) { return random_() % limit; }

  u64 any_integer() {
    u64 bits = random_() & low_bits(width_);
    if (below(2) == 0) bits >>= below(width_);
    if (below(4) == 0) bits &= ~low_bits(static_cast<unsigned>(below(width_)));
    return (below(4) == 0 ? ~bits : bits) & low_bits(width_);
  }

  // Short fractions make ties, and exact results.
  u64 float_with_exponent(int lowest, int highest) {
    const int wanted = format_.bias() + lowest + static_cast<int>(below(highest - lowest + 1));
    const auto biased = static_cast<u64>(std::clamp(wanted, 0, 2 * format_.bias()));
    u64 bits = random_() & (format_.sign() | low_bits(format_.fraction_bits));
    if (below(3) == 0) bits &= ~low_bits(static_cast<unsigned>(below(format_.fraction_bits)));
    return bits | (biased << format_.fraction_bits);
  }

  u64 any_float() {
    const int bias = format_.bias();
    switch (below(8)) {
      case 0:
        return random_() & low_bits(width_);
      case 1:
        return float_with_exponent(-bias - 1, -bias + 3);
      case 2:
        return float_with_exponent(-std::min(bias, 152), std::min(bias, 130));
      case 3:
      case 4:
        return float_with_exponent(-std::min(bias, 26), std::min(bias, 34));
      default:
        return float_with_exponent(-3, 3);
    }
  }

  u64 tame_float(unsigned warp) {
    const int bias = format_.bias();
    switch (warp % 8) {
      case 0:
        return float_with_exponent(-12, 6);
      case 1:
        return below(4) == 0 ? float_with_exponent(-bias, -bias + 8) : edge(below(2));
      case 2:
        return below(32) == 0 ? edge(below(kPairedEdges)) : float_with_exponent(-2, 2);
      case 3:
        return below(2) == 0 ? edge(below(8)) : float_with_exponent(-bias / 2 - 8, -bias / 2);
      case 4:
        return float_with_exponent(bias / 2 - 3, bias / 2);
      default:
        return float_with_exponent(-2, 2);
    }
  }

  Column column_;
  Random& random_;
  Format format_;
  unsigned width_;
  Words edges_;
};

Words draw_scalars(Column column, unsigned position, unsigned sources, unsigned threads,
                   Random& random) {
  Drawer drawer(column, random);
  const std::size_t edge_threads = column.spread != Spread::kEverything ? 0
                                   : sources == 1                       ? drawer.edge_count()
                                                                        : threads / 2;
  Words values(threads);
  for (unsigned thread = 0; thread < threads; ++thread) {
    // With too few threads for all pairs, an odd multiplier picks a mixed sample.
    const unsigned pair = threads >= 2 * kPairedEdges * kPairedEdges ? thread : thread * 613;
    if (thread >= edge_threads) {
      values[thread] = drawer.draw(thread / 32);
    } else if (sources == 1) {
      values[thread] = drawer.edge(thread);
    } else {
      const u64 index = position == 0 ? pair / kPairedEdges : position == 1 ? pair : random();
      values[thread] = drawer.edge(index % kPairedEdges);
    }
  }
  return values;
}

}  // namespace

Words draw_values(Column column, unsigned position, unsigned sources, unsigned threads,
                  Random& random) {
  if (column.type != Type::f16x2 && column.type != Type::bf16x2) {
    return draw_scalars(column, position, sources, threads, random);
  }
  column.type = column.type == Type::f16x2 ? Type::f16 : Type::bf16;
  Words values = draw_scalars(column, position, sources, threads, random);
  const Words upper = draw_scalars(column, position ^ 1, sources, threads, random);
  for (unsigned thread = 0; thread < threads; ++thread) values[thread] |= upper[thread] << 16;
  return values;
}

}  // namespace warpschool::probes
