#pragma once

// The API of a lesson's cases.cc, which defines one function:
//
//   void run_case(Case& c) {
//     const int n = c.integer("n");
//     const auto x = c.input("x", c.random<float>(n));
//     const auto out = c.output<float>("out", n);
//     c.call("launch_negate", x, out, n);
//     c.expect(out, [&](size_t i) { return exactly(-x[i]); });
//   }
#include <cstring>
#include <memory>
#include <utility>

#include "warpschool/host.h"

namespace warpschool::lesson {

// Device memory, or with Layout::on_host, host memory. Passed to Case::call, it becomes a pointer.
template <class T>
class Buffer {
 public:
  Buffer(uint64_t address, size_t size, const T* initial, Host* watcher = nullptr)
      : address_(address), size_(size), initial_(initial), watcher_(watcher) {}

  uint64_t address() const { return address_; }
  size_t size() const { return size_; }
  // What an input or in-out buffer held before any call. What `expect` reads through this for an
  // element is what a student is told that the element needs.
  double operator[](size_t index) const {
    if (watcher_ != nullptr) [[unlikely]]
      watcher_->note_read(address_, index);
    return static_cast<double>(initial_[index]);
  }

 private:
  uint64_t address_;
  size_t size_;
  const T* initial_;
  Host* watcher_;
};

// One run of the student's code, on the simulator or on a GPU. It ends at once, by an exception
// that the lesson must let pass, when that code crashes or cannot go on.
class Case {
 public:
  explicit Case(Host& host) : host_(host), random_state_(host.seed()) {}

  // The case's params, from lesson.toml.
  bool has(const std::string& name) const { return host_.has_param(name); }
  int integer(const std::string& name) const { return static_cast<int>(host_.param(name)); }
  int integer(const std::string& name, int fallback) const {
    return has(name) ? integer(name) : fallback;
  }
  double real(const std::string& name) const { return host_.param(name); }

  // Uniform in [low, high), and the same for the same seed and params.
  double uniform(double low, double high) {
    uint64_t bits = random_state_ += 0x9E3779B97F4A7C15;  // SplitMix64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return low + (high - low) * 0x1p-53 *
                     static_cast<double>(static_cast<int64_t>((bits ^ bits >> 31) >> 11));
  }

  // Neighbours differ wherever the range allows, so that an index that is off by one shows.
  template <class T>
  std::vector<T> random(size_t count, double low = -1, double high = 1) {
    constexpr int kMostDraws = 8;
    std::vector<T> values(count);
    for (size_t i = 0; i < count; ++i) {
      for (int draw = 0; draw < kMostDraws; ++draw) {
        const double value = uniform(low, high);
        values[i] = static_cast<T>(std::is_integral_v<T> ? std::floor(value) : value);
        if (i == 0 || values[i] != values[i - 1]) break;
      }
    }
    return values;
  }

  // Must come back unchanged.
  template <class T>
  Buffer<T> input(const std::string& name, std::vector<T> values, Layout layout = {}) {
    return filled(name, Role::kInput, std::move(values), layout);
  }
  template <class T>
  Buffer<T> in_out(const std::string& name, std::vector<T> values, Layout layout = {}) {
    return filled(name, Role::kInOut, std::move(values), layout);
  }
  // Starts undefined. Kernels must write each element, unless a memset gives it the right value.
  template <class T>
  Buffer<T> output(const std::string& name, size_t count, Layout layout = {}) {
    return allocate<T>(name, Role::kOutput, count, layout, nullptr);
  }
  template <class T>
  Buffer<T> scratch(const std::string& name, size_t count) {
    return allocate<T>(name, Role::kScratch, count, {}, nullptr);
  }

  // Calls an extern "C" function of the student's file and waits for its kernels. Each argument
  // must have the parameter's own kind: a Buffer, an integer, a float, a double, or a
  // std::vector, which is host memory that the function may change.
  template <class Result = void, class... Arguments>
  Result call(const std::string& entry, Arguments&&... arguments) {
    const uint64_t bits = host_.call(entry, {value_of(arguments)...}, kind_of<Result>());
    if constexpr (std::is_same_v<Result, float>) {
      return std::bit_cast<float>(static_cast<uint32_t>(bits));
    } else if constexpr (std::is_same_v<Result, double>) {
      return std::bit_cast<double>(bits);
    } else if constexpr (std::is_same_v<Result, bool>) {
      return (bits & 1) != 0;
    } else {
      return static_cast<Result>(bits);
    }
  }

  // For lessons on error handling: in the rest of this case, a launch that CUDA refuses is not in
  // itself a mistake. Judge what the student's code does about it.
  void allow_refused_launches() { host_.allow_refused_launches(); }
  // Likewise for a kernel that follows a bad pointer. Only if simulated(): a GPU cannot recover.
  void allow_kernel_faults() { host_.allow_kernel_faults(); }

  // During the next `call`, the runtime call that is the `number`th, from 1, to match the pattern
  // returns an error and does nothing: "cudaMalloc*", "cudaMemcpy*" or "launch". That is no mistake
  // of the student's, so judge what their code does about it. A GPU ignores this.
  void fail_call(const std::string& pattern, int number) { host_.fail_call(pattern, number); }
  // Whether the latest `call` came as far as that runtime call.
  bool call_failed() const { return host_.call_failed(); }

  // Shows the buffer as an image in the report. Say so before its `expect`.
  template <class T>
  void picture(const Buffer<T>& buffer, const ImageShape& shape) {
    host_.picture(buffer.address(), shape);
  }

  // Compares each element with `expected(index)`, which returns an Expected. At timing sizes only
  // a sample is asked for, so do the work for an element inside `expected`, not ahead of it.
  template <class T>
  void expect(const Buffer<T>& buffer, const std::function<Expected(size_t)>& expected) {
    host_.expect(buffer.address(), expected);
  }

  // Fails the case with this message unless `holds`. Returns `holds`.
  bool require(bool holds, const std::string& message, const std::string& nudge = "") {
    if (!holds) host_.fail(message, nudge);
    return holds;
  }

  template <class T>
  std::vector<T> read(const Buffer<T>& buffer) {
    std::vector<T> values(buffer.size());
    host_.read(buffer.address(), values.data());
    return values;
  }

  // True while a failed case runs again to be explained. Then only `expect` is heard.
  bool explaining() const { return host_.watches_reads(); }

  // Only the simulator counts and traces: ask before judging by the two functions below.
  bool simulated() const { return host_.simulated(); }
  // A budget's formula, over the latest call: "global_load_sectors / global_load_requests".
  double measure(const std::string& formula) const { return host_.measure(formula); }
  // Of the latest call, in order.
  std::vector<RuntimeCall> runtime_calls() const { return host_.runtime_calls(); }

 private:
  template <class T>
  Buffer<T> allocate(const std::string& name, Role role, size_t count, Layout layout,
                     const T* initial) {
    const auto decode = [](const void* element) {
      T value;
      std::memcpy(&value, element, sizeof(T));
      return static_cast<double>(value);
    };
    return {
        host_.allocate({name, role, kElementName<T>, sizeof(T), count, layout, initial, decode}),
        count, initial, host_.watches_reads() ? &host_ : nullptr};
  }

  template <class T>
  Buffer<T> filled(const std::string& name, Role role, std::vector<T> values, Layout layout) {
    const auto kept = std::make_shared<std::vector<T>>(std::move(values));
    kept_.push_back(kept);
    return allocate<T>(name, role, kept->size(), layout, kept->data());
  }

  template <class T>
  static constexpr Value::Kind kind_of() {
    static_assert(std::is_void_v<T> || std::is_arithmetic_v<T> || std::is_enum_v<T>);
    return std::is_void_v<T>           ? Value::Kind::kNone
           : std::is_same_v<T, float>  ? Value::Kind::kFloat
           : std::is_same_v<T, double> ? Value::Kind::kDouble
                                       : Value::Kind::kInteger;
  }

  template <class T>
  static Value value_of(const Buffer<T>& buffer) {
    return {Value::Kind::kInteger, buffer.address(), nullptr, 0, kElementName<T>, buffer.size()};
  }
  template <class T>
  static Value value_of(std::vector<T>& memory) {
    return {Value::Kind::kHostMemory,
            0,
            memory.data(),
            memory.size() * sizeof(T),
            kElementName<T>,
            memory.size()};
  }
  template <class T>
  static Value value_of(T number) requires std::is_scalar_v<T> {
    if constexpr (std::is_same_v<T, float>) {
      return {kind_of<T>(), std::bit_cast<uint32_t>(number)};
    } else if constexpr (std::is_same_v<T, double>) {
      return {kind_of<T>(), std::bit_cast<uint64_t>(number)};
    } else {
      return {kind_of<T>(), static_cast<uint64_t>(number)};
    }
  }

  Host& host_;
  uint64_t random_state_;
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace warpschool::lesson

extern "C" [[gnu::visibility("default")]] void run_case(warpschool::lesson::Case& c);
