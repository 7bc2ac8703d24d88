#include "simulator/runtime/blas/call.h"

namespace warpschool::runtime::blas {

void refuse_value(std::string_view name, int64_t value) {
  throw Failure(BlasStatus::kInvalidValue, say<"blas.argument(name, value)">(name, value));
}

Handle& Call::handle() {
  const auto found = context.blas_handles.live.find(next());
  if (found == context.blas_handles.live.end())
    throw Failure(BlasStatus::kNotInitialized, say<"blas.no_handle">());
  return *(handle_ = &found->second);
}

bool Call::transposes(std::string_view name) {
  constexpr int32_t kConjugateTranspose = 2;
  const auto operation = next<int32_t>();
  if (operation < 0 || operation > kConjugateTranspose) refuse_value(name, operation);
  return operation != 0;
}

uint64_t Call::count(std::string_view name) {
  const auto value = next<int32_t>();
  if (value < 0) refuse_value(name, value);
  return value;
}

Matrix Call::shaped(Matrix matrix, std::string_view leading, uint64_t rows, uint64_t columns) {
  matrix.stored_rows = matrix.is_transposed ? columns : rows;
  matrix.stored_columns = matrix.is_transposed ? rows : columns;
  const auto step = next<int32_t>();
  const auto least = static_cast<int64_t>(std::max<uint64_t>(matrix.stored_rows, 1));
  if (step < least) {
    throw Failure(BlasStatus::kInvalidValue,
                  say<"blas.leading_dimension(name, value, least)">(leading, step, least));
  }
  matrix.step = step;
  return matrix;
}

Matrix Call::matrix(std::string_view name, std::string_view leading, Type type, uint64_t rows,
                    uint64_t columns, bool is_transposed) {
  return shaped({.name = name, .start = next(), .type = type, .is_transposed = is_transposed},
                leading, rows, columns);
}

Matrix Call::vector(std::string_view name, Type type, uint64_t size) {
  const Address start = next();
  return vector_of(name, start, type, size, next<int32_t>());
}

Scalar Call::scalar(std::string_view name, Address pointer, Type type) {
  if (pointer == 0) throw Failure(BlasStatus::kInvalidValue, say<"blas.null(name)">(name));
  if (has_scalars_on_device()) return {0, vector_of(name, pointer, type, 1, 1)};
  std::array<std::byte, sizeof(double)> bytes{};
  context.read(pointer, std::span(bytes).first(size_of(type)));
  return {decode(type, bytes.data())};
}

void Call::submit(std::function<void(Job&)> work) {
  context.call.stream = static_cast<uint64_t>(stream());
  if (context.fault_is_known) throw Refusal(context.fault, {});
  runtime::submit(context, stream(),
                  {TaskType::kKernel, [work = std::move(work)](Context& later, StreamId stream) {
                     if (later.fault != CudaError::kSuccess) return;
                     Job job(later, stream);
                     work(job);
                   }});
}

CudaError serve(Context& context, Address words, void (*handler)(Call&)) {
  if (!context.settings.offers_cublas) {
    throw Halt(results::FindingKind::kUnsupported,
               say<"unsupported.cublas_here(call)">(context.call.name));
  }
  try {
    Call call(context, context.guest.read<protocol::BlasWords>(words));
    handler(call);
    return CudaError::kSuccess;
  } catch (const Failure& failure) {
    throw Refusal(static_cast<CudaError>(failure.status), failure.why);
  } catch (const Refusal& refusal) {
    throw Refusal(static_cast<CudaError>(BlasStatus::kExecutionFailed), refusal.why);
  }
}

}  // namespace warpschool::runtime::blas
