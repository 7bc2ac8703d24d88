#pragma once

#include <array>

#include "simulator/machine/isa/float_format.h"
#include "simulator/machine/isa/matrix_layout.h"

// The arithmetic of D = A * B + C, as Hopper's tensor cores do it.
namespace warpschool::machine::isa {

/// The bits of each element, row after row without padding.
using MatrixBits = std::array<u64, 1024>;

struct Matrices {
  Shape shape;
  MatrixBits a;
  MatrixBits b;
  MatrixBits accumulator;  // C on entry, D on return
};

/// For f16, bf16 and tf32, with k at most 16. The products of `block` neighbours are exact; they
/// and the accumulator are cut off 25 bits below the largest exponent among them, and then added.
void multiply_floats(Matrices& matrices, ptx::Type input, ptx::Type c_type, ptx::Type d_type,
                     unsigned block);

/// A chain of fused multiply-adds.
void multiply_doubles(Matrices& matrices);

/// The inputs are already extended to 64 bits.
void multiply_integers(Matrices& matrices, bool saturates);

}  // namespace warpschool::machine::isa
