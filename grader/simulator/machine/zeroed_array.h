#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

namespace warpschool::machine {

// Gives back what `allocate_zeroed` gave for this size.
struct ZeroedRelease {
  size_t bytes = 0;
  void operator()(void* memory) const;
};

// Throws std::bad_alloc.
std::unique_ptr<void, ZeroedRelease> allocate_zeroed(size_t bytes);

// An array that starts as zero bits, and whose pages cost nothing until they are touched.
template <typename T>
class ZeroedArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  ZeroedArray() = default;
  explicit ZeroedArray(size_t count) : items_(allocate_zeroed((count + 1) * sizeof(T))) {}

  T* data() const { return static_cast<T*>(items_.get()); }
  T& operator[](size_t index) const { return data()[index]; }
  explicit operator bool() const { return items_ != nullptr; }

 private:
  std::unique_ptr<void, ZeroedRelease> items_;
};

}  // namespace warpschool::machine
