#pragma once

#include <optional>
#include <string_view>

#include "simulator/runtime/guest.h"

namespace warpschool::runtime::blas {

// cudaDataType
enum class Type : uint32_t {
  kFloat = 0,
  kDouble = 1,
  kHalf = 2,
  kInt8 = 3,
  kInt32 = 10,
  kBfloat = 14,
  kPointer = 27,
};

uint32_t size_of(Type type);
double decode(Type type, const std::byte* bytes);
void encode(Type type, double value, std::byte* bytes);

// An operand in device memory, column by column. A vector is stored as one row.
struct Matrix {
  std::string_view name;  // As cuBLAS's manual has it: "A".
  Address start = 0;
  Type type = Type::kFloat;
  uint64_t stored_rows = 1;
  uint64_t stored_columns = 1;
  uint64_t step = 1;           // From one column to the next, in elements.
  bool is_transposed = false;  // As it is used.
  bool is_vector = false;
  bool is_reversed = false;  // Its last column comes first.

  uint64_t rows() const { return is_transposed ? stored_columns : stored_rows; }
  uint64_t columns() const { return is_transposed ? stored_rows : stored_columns; }
  uint64_t size() const { return stored_rows * stored_columns; }
  // From its first byte to its last.
  uint64_t span() const;
  Matrix transposed() const;
};

// As one column.
Matrix vector_of(std::string_view name, Address start, Type type, uint64_t count, int64_t step);

// alpha or beta: a value from the host, or else where a kernel would find it.
struct Scalar {
  double value = 0;
  std::optional<Matrix> on_device;
};

}  // namespace warpschool::runtime::blas
