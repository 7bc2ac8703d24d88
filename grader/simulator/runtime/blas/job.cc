#include "simulator/runtime/blas/job.h"

#include <algorithm>

#include "simulator/runtime/transfer.h"

namespace warpschool::runtime::blas {
namespace {

using machine::AccessKind;
using results::FindingKind;

constexpr double kMultiplicationsPerStep = 128;
// Where there are gaps between the columns, only these are compared with other work.
constexpr uint64_t kMostColumnsCompared = 32;

// Calls `visit(place in a list of the values, offset in bytes, stored row, stored column)`.
template <typename Visit>
void for_each_element(const Matrix& matrix, const Visit& visit) {
  const uint32_t size = size_of(matrix.type);
  for (uint64_t column = 0; column < matrix.stored_columns; ++column) {
    const uint64_t used = matrix.is_reversed ? matrix.stored_columns - 1 - column : column;
    for (uint64_t row = 0; row < matrix.stored_rows; ++row) {
      visit(matrix.is_transposed ? row * matrix.stored_columns + used
                                 : used * matrix.stored_rows + row,
            (column * matrix.step + row) * size, row, column);
    }
  }
}

Phrase shape_of(const Matrix& matrix) {
  return say<"blas.shape(name, is_vector, rows, columns, step, bytes)">(
      matrix.name, matrix.is_vector, matrix.stored_rows, matrix.stored_columns, matrix.step,
      matrix.span());
}

}  // namespace

void check_repetitions(uint64_t count) {
  constexpr uint64_t kMost = 1 << 24;
  if (count > kMost)
    throw Halt(FindingKind::kUnsupported, say<"unsupported.cublas_repeats(count)">(count));
}

Job::Job(Context& context, StreamId stream)
    : context_(context), ticket_(context.timeline.enqueue(stream)) {}

void Job::report(FindingKind kind, Phrase message, std::vector<Phrase> notes,
                 const std::string& buffer) {
  context_.journal.add(HostFinding{
      {.kind = kind, .message = std::move(message), .buffer = buffer, .notes = std::move(notes)},
      context_.site});
}

bool Job::can_reach(const Matrix& matrix, AccessKind kind) {
  if (matrix.size() == 0) return true;
  if (matrix.step == 0) check_repetitions(matrix.size());
  const machine::Allocation* buffer = context_.device.memory().nearest(matrix.start);
  const bool is_live = buffer != nullptr && !buffer->freed;
  if (is_live && buffer->contains(matrix.start, matrix.span())) return true;
  has_missed_ = true;
  if (is_live && buffer->contains(matrix.start, 0)) {
    report(FindingKind::kOutOfBounds,
           say<"blas.overrun(call, writes, buffer, room)">(
               context_.call.name, kind == AccessKind::kStore, buffer->label.name,
               buffer->base + buffer->size - matrix.start),
           {shape_of(matrix)}, buffer->label.name);
    return false;
  }
  const bool has_strayed = is_live && is_reserved(matrix.start);
  report(has_strayed ? FindingKind::kOutOfBounds : FindingKind::kInvalidPointer,
         say<"blas.pointer(call, address, name)">(
             context_.call.name, context_.buffers.describe(matrix.start), matrix.name),
         {}, "");
  if (!has_strayed) context_.fault = CudaError::kIllegalAddress;
  return false;
}

machine::Allocation& Job::touch(const Matrix& matrix, AccessKind kind) {
  context_.spend(matrix.size());
  machine::Allocation& buffer =
      context_.buffers.require({matrix.start, matrix.span()}, say<"role.buffer">());
  if (!is_reserved(buffer.base)) {
    // The child holds the true bytes of registered memory.
    context_.guest.read(matrix.start, {buffer.bytes + (matrix.start - buffer.base), matrix.span()});
  }
  const uint64_t size = size_of(matrix.type);
  if (matrix.span() <= matrix.size() * size) {
    put_in_flight(context_, buffer, {{matrix.start, matrix.span()}, kind}, ticket_);
    return buffer;
  }
  for (uint64_t column = 0; column < std::min(matrix.stored_columns, kMostColumnsCompared);
       ++column) {
    const Range range{matrix.start + column * matrix.step * size, matrix.stored_rows * size};
    put_in_flight(context_, buffer, {range, kind}, ticket_);
  }
  return buffer;
}

template <typename Number>
std::vector<Number> Job::load(const Matrix& matrix, bool is_old_result) {
  if (matrix.size() == 0) return {};
  const machine::Allocation& buffer = touch(matrix, AccessKind::kLoad);
  const std::byte* const bytes = buffer.bytes + (matrix.start - buffer.base);
  const machine::ByteState* const states = &buffer.states[matrix.start - buffer.base];
  const uint32_t size = size_of(matrix.type);
  std::vector<Number> values(matrix.size());
  Phrase first_undefined;
  for_each_element(matrix, [&](uint64_t place, uint64_t offset, uint64_t row, uint64_t column) {
    values[place] = static_cast<Number>(decode(matrix.type, bytes + offset));
    if (!std::all_of(states + offset, states + offset + size, machine::is_defined) &&
        first_undefined.empty()) {
      first_undefined = say<"blas.element(name, is_vector, row, column)">(
          matrix.name, matrix.is_vector, row, column);
    }
  });
  if (!first_undefined.empty()) {
    report(FindingKind::kUninitializedRead,
           say<"blas.undefined(call, buffer, is_result)">(context_.call.name, buffer.label.name,
                                                          is_old_result),
           {first_undefined}, buffer.label.name);
  }
  return values;
}

template <typename Number>
void Job::store(const Matrix& matrix, const std::vector<Number>& values) {
  if (matrix.size() == 0) return;
  machine::Allocation& buffer = touch(matrix, AccessKind::kStore);
  std::byte* const bytes = buffer.bytes + (matrix.start - buffer.base);
  machine::ByteState* const states = &buffer.states[matrix.start - buffer.base];
  for_each_element(matrix, [&](uint64_t place, uint64_t offset, uint64_t, uint64_t) {
    encode(matrix.type, values[place], bytes + offset);
    std::fill_n(states + offset, size_of(matrix.type), machine::ByteState::kKernel);
  });
  if (!is_reserved(buffer.base)) context_.guest.write(matrix.start, {bytes, matrix.span()});
}

template std::vector<float> Job::load(const Matrix&, bool);
template std::vector<double> Job::load(const Matrix&, bool);
template void Job::store(const Matrix&, const std::vector<float>&);
template void Job::store(const Matrix&, const std::vector<double>&);

double Job::value_of(const Scalar& scalar) {
  if (!scalar.on_device) return scalar.value;
  return can_reach(*scalar.on_device) ? load<double>(*scalar.on_device).front() : 0;
}

void Job::charge(double multiplications) {
  const auto steps =
      static_cast<uint64_t>(std::min(multiplications / kMultiplicationsPerStep, 1e18));
  context_.spend(steps);
  context_.timeline.enqueue(ticket_.stream, steps);
}

}  // namespace warpschool::runtime::blas
