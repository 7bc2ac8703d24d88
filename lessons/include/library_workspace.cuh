// For library baselines: device memory that is kept between calls, so that only the first pays.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace library {

template <class T>
class Workspace {
 public:
  // Room for `count` elements. What it held is lost if it has to grow.
  T* reserve(size_t count) {
    if (count > capacity_) {
      cudaFree(data_);
      // Given a null pointer, CUB would do no work, and so seem very fast.
      if (cudaMalloc(&data_, count * sizeof(T)) != cudaSuccess) {
        std::fprintf(stderr, "there is no device memory for the library's workspace\n");
        std::exit(1);
      }
      capacity_ = count;
    }
    return data_;
  }

 private:
  T* data_ = nullptr;  // Freed with the process: a static object may outlive the CUDA runtime.
  size_t capacity_ = 0;
};

}  // namespace library
