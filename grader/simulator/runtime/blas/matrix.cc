#include "simulator/runtime/blas/matrix.h"

#include <algorithm>
#include <cstring>

#include "simulator/machine/isa/float_format.h"

namespace warpschool::runtime::blas {
namespace {

namespace isa = machine::isa;

template <typename T>
T read(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename T>
void write(std::byte* bytes, T value) {
  std::memcpy(bytes, &value, sizeof value);
}

}  // namespace

uint32_t size_of(Type type) {
  if (type == Type::kDouble || type == Type::kPointer) return 8;
  if (type == Type::kHalf || type == Type::kBfloat) return 2;
  return type == Type::kInt8 ? 1 : 4;
}

double decode(Type type, const std::byte* bytes) {
  switch (type) {
    case Type::kFloat:
      return read<float>(bytes);
    case Type::kDouble:
      return read<double>(bytes);
    case Type::kHalf:
      return isa::half_to_float(read<uint16_t>(bytes));
    case Type::kBfloat:
      return std::bit_cast<float>(uint32_t{read<uint16_t>(bytes)} << 16);
    case Type::kInt8:
      return read<int8_t>(bytes);
    case Type::kInt32:
      return read<int32_t>(bytes);
    case Type::kPointer:
      break;
  }
  // No address is so large that a double would round it.
  return static_cast<double>(std::min(read<uint64_t>(bytes), uint64_t{1} << 52));
}

// No result is of 8 bits, or a pointer.
void encode(Type type, double value, std::byte* bytes) {
  if (type == Type::kFloat) return write(bytes, static_cast<float>(value));
  if (type == Type::kDouble) return write(bytes, value);
  if (type == Type::kInt32)
    return write(bytes, static_cast<int32_t>(std::clamp<double>(value, INT32_MIN, INT32_MAX)));
  const isa::Format format = type == Type::kHalf ? isa::kHalfFormat : isa::kBfloatFormat;
  write(bytes, static_cast<uint16_t>(isa::encode(format, value)));
}

uint64_t Matrix::span() const {
  if (size() == 0) return 0;
  const uint64_t elements = (stored_columns - 1) * step + stored_rows;  // Each is below 2^31.
  return std::min(elements, UINT64_MAX / size_of(type)) * size_of(type);
}

Matrix Matrix::transposed() const {
  Matrix other = *this;
  other.is_transposed = !is_transposed;
  return other;
}

Matrix vector_of(std::string_view name, Address start, Type type, uint64_t count, int64_t step) {
  return {name, start, type, 1, count, static_cast<uint64_t>(std::abs(step)), true, true, step < 0};
}

}  // namespace warpschool::runtime::blas
