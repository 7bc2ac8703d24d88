#pragma once

#include "simulator/protocol/blas.h"
#include "simulator/runtime/blas/job.h"
#include "simulator/runtime/functions.h"

namespace warpschool::runtime::blas {

using protocol::BlasStatus;

// Thrown to make the call return a status.
struct Failure : std::exception {
  Failure(BlasStatus code, Phrase reason) : status(code), why(std::move(reason)) {}

  BlasStatus status;
  Phrase why;
};

[[noreturn]] void refuse_value(std::string_view name, int64_t value);

// One call of cuBLAS. Each method that reads takes the next of its arguments, and fails as cuBLAS
// does for a value that it cannot have.
class Call {
 public:
  Call(Context& owner, const protocol::BlasWords& words) : context(owner), words_(words) {}

  template <typename T = uint64_t>
  T next() {
    return static_cast<T>(words_.at(taken_++));
  }
  Handle& handle();
  bool transposes(std::string_view name);
  uint64_t count(std::string_view name);
  // Takes the leading dimension. The sizes are those of the matrix as it is used.
  Matrix shaped(Matrix matrix, std::string_view leading, uint64_t rows, uint64_t columns);
  // Takes the pointer, and then the leading dimension or the stride.
  Matrix matrix(std::string_view name, std::string_view leading, Type type, uint64_t rows,
                uint64_t columns, bool is_transposed = false);
  Matrix vector(std::string_view name, Type type, uint64_t size);
  // For a pointer that has been taken already.
  Scalar scalar(std::string_view name, Address pointer, Type type);

  // These two are the handle's.
  bool has_scalars_on_device() const { return handle_->scalars_on_device != 0; }
  StreamId stream() const { return handle_->stream; }
  // Does the work in the handle's stream, or captures it.
  void submit(std::function<void(Job&)> work);

  Context& context;

 private:
  protocol::BlasWords words_;
  size_t taken_ = 0;
  Handle* handle_ = nullptr;
};

CudaError serve(Context& context, Address words, void (*handler)(Call&));

template <void (*kHandler)(Call&)>
Function routine(std::string_view name) {
  const auto run = [](Context& context, const protocol::Words& words) {
    return serve(context, words[0], kHandler);
  };
  return {name, run, Needs::kLibrary};
}

}  // namespace warpschool::runtime::blas
