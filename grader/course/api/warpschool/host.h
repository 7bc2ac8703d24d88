#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "warpschool/numbers.h"

// What the grader does for a lesson. Lessons use it through Case, in lesson.h.
namespace warpschool::lesson {

enum class Role : uint8_t { kInput, kOutput, kInOut, kScratch };

struct Layout {
  size_t columns = 0;    // Elements from one row to the next, so that a matrix is drawn as one.
  size_t shift = 0;      // Elements by which the buffer starts past a 256-byte boundary.
  bool on_host = false;  // The student's code gets host memory, and does the copying itself.
};

// How a buffer is an image.
struct ImageShape {
  size_t width = 0;
  size_t height = 0;
  size_t channels = 1;  // Elements of a pixel: grey, or red, green and blue, and perhaps more.
  size_t pitch = 0;     // Elements from one row to the next. 0 if there is no padding.
  double white = 255;   // The value of full brightness.
};

struct BufferRequest {
  std::string name;
  Role role = Role::kInput;
  const char* element_name = "";
  size_t element_size = 0;
  size_t count = 0;
  Layout layout;
  const void* initial = nullptr;  // Lives until the case ends.
  double (*decode)(const void* element) = nullptr;
};

struct Value {
  enum class Kind : uint8_t { kNone, kInteger, kFloat, kDouble, kHostMemory };

  Kind kind = Kind::kNone;
  uint64_t bits = 0;
  void* memory = nullptr;
  size_t size = 0;
  const char* element_name = "";  // This and the next: of a Buffer or a std::vector.
  size_t count = 0;
};

struct Dimensions {
  uint32_t x = 1, y = 1, z = 1;
};

// One call of the CUDA runtime that the student's code made.
struct RuntimeCall {
  std::string name;     // "cudaEventRecord"; every launch is "launch".
  std::string kernel;   // Of a launch: "add<4>".
  Dimensions grid;      // Of a launch.
  Dimensions block;     // Of a launch.
  uint64_t stream = 0;  // 0 is the default stream.
  uint64_t object = 0;  // The event, or the address written to, allocated or freed.
  uint64_t other = 0;   // The end event of cudaEventElapsedTime, or the source of a copy.
  uint64_t bytes = 0;
  double value = 0;      // The milliseconds that cudaEventElapsedTime returned.
  uint64_t traffic = 0;  // Of a launch: the bytes of global memory that it loaded and stored.
};

class Host {
 public:
  virtual ~Host() = default;

  virtual bool has_param(const std::string& name) const = 0;
  virtual double param(const std::string& name) const = 0;
  virtual uint64_t seed() const = 0;
  virtual bool simulated() const = 0;

  virtual uint64_t allocate(const BufferRequest& request) = 0;
  virtual void read(uint64_t buffer, void* destination) = 0;
  virtual uint64_t call(const std::string& entry, const std::vector<Value>& arguments,
                        Value::Kind returns) = 0;
  virtual void allow_refused_launches() = 0;
  virtual void allow_kernel_faults() = 0;
  virtual void fail_call(const std::string& pattern, int number) = 0;
  virtual bool call_failed() const = 0;
  virtual void picture(uint64_t buffer, const ImageShape& shape) = 0;

  virtual void expect(uint64_t buffer, const std::function<Expected(size_t)>& expected) = 0;
  // While a wrong value is explained, each use of Buffer::operator[] is told to `note_read`.
  virtual bool watches_reads() const = 0;
  virtual void note_read(uint64_t buffer, size_t index) = 0;
  virtual void fail(const std::string& message, const std::string& nudge) = 0;
  virtual double measure(const std::string& formula) const = 0;
  virtual std::vector<RuntimeCall> runtime_calls() const = 0;
};

}  // namespace warpschool::lesson
