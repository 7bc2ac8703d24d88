// For kernels that need every row to start on a multiple of 16 bytes, as TMA does.
#pragma once

#include <algorithm>
#include <type_traits>

#include "tuned.cuh"

namespace tuned {

// The caller's row-major matrix if its rows are aligned, and otherwise a copy with padded rows. A
// const T marks an input, which is copied in now. An output is copied back by the destructor.
// TMA cannot describe an empty matrix, so an empty side grows to 1, and the elements are zeros.
template <class T>
class AlignedMatrix {
 public:
  AlignedMatrix(T* original, size_t rows, size_t cols)
      : original_(original), rows_(rows), row_bytes_(cols * sizeof(T)) {
    const bool empty = rows == 0 || cols == 0;
    if (!empty && aligned(original) && row_bytes_ == pitch()) return;
    const size_t bytes = std::max<size_t>(rows, 1) * pitch();
    require(cudaMallocAsync(&copy_, bytes, nullptr) == cudaSuccess,
            "there is no device memory for an aligned copy of a matrix");
    if (std::is_const_v<T> && !empty) {
      cudaMemcpy2DAsync(copy_, pitch(), original, row_bytes_, row_bytes_, rows, kOnDevice);
    } else {  // An output is cleared too, because initcheck does not count a TMA store as a write.
      cudaMemsetAsync(copy_, 0, bytes);
    }
  }

  ~AlignedMatrix() {
    if (!copy_) return;
    if constexpr (!std::is_const_v<T>) {
      cudaMemcpy2DAsync(original_, row_bytes_, copy_, pitch(), row_bytes_, rows_, kOnDevice);
    }
    cudaFreeAsync(copy_, nullptr);
  }

  AlignedMatrix(const AlignedMatrix&) = delete;
  AlignedMatrix& operator=(const AlignedMatrix&) = delete;

  T* data() const { return copy_ ? static_cast<T*>(copy_) : original_; }
  // Bytes from one row to the next.
  size_t pitch() const { return std::max<size_t>((row_bytes_ + 15) / 16, 1) * 16; }

 private:
  static constexpr cudaMemcpyKind kOnDevice = cudaMemcpyDeviceToDevice;

  T* original_;
  void* copy_ = nullptr;
  size_t rows_;
  size_t row_bytes_;
};

}  // namespace tuned
