// mma.sync, wmma.mma and movmatrix.
#include "simulator/machine/isa/decoder.h"
#include "simulator/machine/isa/integer.h"
#include "simulator/machine/isa/tensor_core.h"

namespace warpschool::machine::isa {
namespace {

struct MatrixMode {
  Shape shape;
  Type input;  // s8 stands for every integer type
  Type c;
  Type d;
  u8 input_bits;
  bool is_wmma : 1;
  bool a_signed : 1;
  bool b_signed : 1;
  bool saturates : 1;
};

// One of D, A, B and C, as the instruction's registers hold it.
class Fragment {
 public:
  Fragment(MatrixMode mode, Role role, unsigned bits)
      : layout_(mode.shape, role, bits),
        bits_(bits),
        registers_(register_count(
            layout_, bits, mode.is_wmma && role != Role::kAccumulator && mode.input == Type::f16)) {
  }

  unsigned registers() const { return registers_; }
  Storage storage() const { return bits_ == 64 ? Storage::kLanes64 : Storage::kLanes32; }

  void gather(void* const* operands, MatrixBits& matrix, bool is_signed = false) const {
    for (unsigned element = 0; element < layout_.elements_per_lane(); ++element) {
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const u64 word = bits_ == 64 ? Source<u64>(operands[element])[lane]
                                     : Source<u32>(operands[element * bits_ / 32])[lane] >>
                                           (element * bits_ % 32);
        matrix[index_of(lane, element)] = static_cast<u64>(extend(word, bits_, is_signed));
      }
    }
  }

  void scatter(const MatrixBits& matrix, void* const* operands, LaneMask active) const {
    for (unsigned i = 0; i < registers_; ++i) {
      Lanes64 wide;
      Lanes32 narrow;
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        wide[lane] = bits_ == 16
                         ? matrix[index_of(lane, 2 * i)] | (matrix[index_of(lane, 2 * i + 1)] << 16)
                         : matrix[index_of(lane, i)];
        narrow[lane] = static_cast<u32>(wide[lane]);
      }
      if (bits_ == 64) {
        write_lanes(operands[i], wide, active);
      } else {
        write_lanes(operands[i], narrow, active);
      }
    }
  }

 private:
  unsigned index_of(unsigned lane, unsigned element) const {
    const Cell cell = layout_.cell(lane, element);
    return cell.row * layout_.columns() + cell.column;
  }

  FragmentLayout layout_;
  unsigned bits_;
  unsigned registers_;
};

std::array<Fragment, 4> fragments_of(MatrixMode mode) {
  return {Fragment(mode, Role::kAccumulator, 8 * ptx::size_of(mode.d)),
          Fragment(mode, Role::kA, mode.input_bits), Fragment(mode, Role::kB, mode.input_bits),
          Fragment(mode, Role::kAccumulator, 8 * ptx::size_of(mode.c))};
}

void run_product(void* const* operands, LaneMask active, u64 mode_bits) {
  const auto mode = unpack_mode<MatrixMode>(mode_bits);
  const auto [d, a, b, c] = fragments_of(mode);
  Matrices matrices;
  matrices.shape = mode.shape;
  void* const* sources = operands + d.registers();
  a.gather(sources, matrices.a, mode.a_signed);
  b.gather(sources + a.registers(), matrices.b, mode.b_signed);
  c.gather(sources + a.registers() + b.registers(), matrices.accumulator);
  if (mode.input == Type::s8) {
    multiply_integers(matrices, mode.saturates);
  } else if (mode.input == Type::f64) {
    multiply_doubles(matrices);
  } else {
    const unsigned block = mode.is_wmma && mode.input == Type::tf32 ? 4 : mode.shape.k;
    multiply_floats(matrices, mode.input, mode.c, mode.d, block);
  }
  d.scatter(matrices.accumulator, operands, active);
}

// The types come as D, A, B, C; wmma leaves out f16 inputs, and 4-bit types are not ptx::Types.
bool take_types(Decoder& decoder, MatrixMode& mode) {
  const std::vector<Type>& types = decoder.types();
  mode.d = types.front();
  mode.c = types.back();
  mode.input = types.size() == 4 ? types[1] : Type::f16;
  mode.input_bits = static_cast<u8>(8 * ptx::size_of(mode.input));
  if (mode.d != Type::s32) return types.size() == 4 || (types.size() == 2 && mode.is_wmma);

  mode.input = Type::s8;
  mode.saturates = decoder.take("satfinite");
  if (types.size() == 4) {
    mode.a_signed = ptx::is_signed(types[1]);
    mode.b_signed = ptx::is_signed(types[2]);
    return mode.input_bits == 8;
  }
  const auto a = decoder.take_one_of({"u4", "s4"});
  const auto b = decoder.take_one_of({"u4", "s4"});
  mode.input_bits = 4;
  mode.a_signed = a == 1U;
  mode.b_signed = b == 1U;
  return a && b;
}

bool is_supported(MatrixMode mode) {
  if (mode.input == Type::f64) return mode.c == Type::f64 && mode.d == Type::f64;
  // A row of A fills at least one register in each of four lanes. Volta's m8n8k4 does not.
  if (mode.shape.k * mode.input_bits < 128) return false;
  if (mode.input == Type::s8) return mode.c == Type::s32;
  const auto accumulates = [](Type type) { return type == Type::f16 || type == Type::f32; };
  return (mode.input == Type::f16 || mode.input == Type::bf16 || mode.input == Type::tf32) &&
         mode.shape.k <= 16 && accumulates(mode.c) && accumulates(mode.d);
}

void decode_product(Decoder& decoder) {
  const auto named = find_shape(decoder.instruction());
  const std::vector<ptx::Operand>& operands = decoder.operands();
  if (!named || operands.size() != 4) return;
  MatrixMode mode{.shape = named->shape, .is_wmma = decoder.is("wmma")};
  if (mode.is_wmma && !decoder.take("mma")) return;
  if (!take_types(decoder, mode) || !is_supported(mode)) return;
  // Fragments hold the same cells whichever way the matrices lay in memory.
  decoder.take_one_of({"row", "col"});
  decoder.take_one_of({"row", "col"});
  decoder.take(named->name);
  decoder.take("rn");

  const std::array<Fragment, 4> fragments = fragments_of(mode);
  for (std::size_t i = 0; i < fragments.size(); ++i) {
    if (operands[i].elements.size() != fragments[i].registers()) return;
    if (i == 0) {
      decoder.add_destinations(operands[i], fragments[i].storage());
    } else {
      decoder.add_sources(operands[i], fragments[i].storage());
    }
  }
  Operation& operation = decoder.operation();
  operation.function = fastest<run_product>();
  operation.mode = pack_mode(mode);
  if (mode.input != Type::s8)
    operation.flops_per_lane = 2U * mode.shape.m * mode.shape.n * mode.shape.k / kWarpSize;
}

void run_transpose(void* const* operands, LaneMask active, u64 /*mode*/) {
  const Source<u32> source(operands[1]);
  Lanes32 results{};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    for (unsigned half = 0; half < 2; ++half) {
      const Cell cell = ldmatrix_cell(lane, half, true);
      const u32 word = source[cell.row * 4U + cell.column / 2U];
      results[lane] |= ((word >> (cell.column % 2 * 16)) & 0xffff) << (16 * half);
    }
  }
  write_lanes(operands[0], results, active);
}

}  // namespace

void decode_matrix(Decoder& decoder) {
  decoder.take("sync");
  decoder.take("aligned");
  decoder.operation().dataflow = Dataflow::kCollective;
  if (!decoder.is("movmatrix")) {
    decode_product(decoder);
  } else if (decoder.take("m8n8") && decoder.take("trans")) {
    decoder.bind({run_transpose, Storage::kLanes32, 1, {Storage::kLanes32}});
  }
}

}  // namespace warpschool::machine::isa
