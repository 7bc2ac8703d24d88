#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "execution/protocol/entry.h"
#include "results/block_order.h"
#include "results/execution.h"

namespace warpschool::sessions {

using DeviceAddress = uint64_t;

enum class BufferRole : uint8_t {
  kInput,    // Written by the lesson; must come back unchanged.
  kOutput,   // Left undefined (poisoned, on a GPU) for the student's kernels to write.
  kInOut,    // Written by the lesson, then updated in place.
  kScratch,  // Left undefined, and not judged.
};

struct BufferSpec {
  std::string name;          // "out"
  std::string element_name;  // "float"
  size_t element_size = 1;
  size_t count = 0;
  size_t misalignment = 0;  // Bytes by which it starts past a 256-byte boundary.
  BufferRole role = BufferRole::kInput;

  size_t bytes() const { return element_size * count; }
};

// Who last wrote a byte. A GPU tells only kNobody (the element's poison is intact) from kKernel.
// Where the poison could also be a result, it says kPerhapsNobody.
enum class Writer : uint8_t { kNobody, kPerhapsNobody, kHost, kKernel };

struct BufferContents {
  std::vector<std::byte> bytes;
  std::vector<Writer> writers;  // One per byte.
};

using protocol::ValueKind;

struct Argument {
  ValueKind kind = ValueKind::kInteger;  // A device address is an integer.
  uint64_t bits = 0;                     // Integers are sign-extended; a float is in the low half.
  std::vector<std::byte> host_memory;    // Copied into the child, which gets a pointer to it.
  bool is_data = false;  // A blindfold covers this host memory, as it does the device's.
  // Of an array, on the device or the host. A Python function has no signature to tell these.
  std::string element_name{};
  uint64_t count = 0;
};

// The runtime call that is made to fail: the `number`th, from 1, whose name matches.
struct CallFailure {
  std::string pattern;
  uint64_t number = 1;
};

// One call of an extern "C" function of the student's library, or of a function of their Python.
struct Call {
  std::string entry;
  std::vector<Argument> arguments;  // At most 16, of which at most 8 are floating-point.
  ValueKind returns = ValueKind::kNone;
  // Only the simulator heeds these three. The second puts a runtime::Blindfold on the host code.
  results::BlockOrder block_order = results::BlockOrder::kForward;
  std::optional<uint64_t> bytes_host_may_see = std::nullopt;
  std::optional<CallFailure> failure = std::nullopt;
};

struct CallResult {
  bool returned = false;  // False after a crash, an exit or a timeout, which is among the findings.
  uint64_t bits = 0;
  std::vector<std::vector<std::byte>> host_memory;  // Of each kHostMemory argument, afterwards.
  results::Execution execution;                     // Of this call alone.
  std::string output;                               // What it printed, cut at a limit.
  bool met_failure = false;  // It made the runtime call that Call::failure names.
};

// A student's library, loaded in a contained child process, on the simulator or on a GPU.
// Whatever the student's code does is a finding. Only a fault of ours or of the machine throws.
class Session {
 public:
  virtual ~Session() = default;

  virtual DeviceAddress allocate(const BufferSpec& spec) = 0;
  virtual void write(DeviceAddress buffer, std::span<const std::byte> bytes) = 0;
  virtual BufferContents read(DeviceAddress buffer) = 0;
  // Whether the buffer has just these bytes.
  virtual bool holds(DeviceAddress buffer, std::span<const std::byte> bytes) {
    return std::ranges::equal(read(buffer).bytes, bytes);
  }
  // Frees the buffers of `allocate` and forgets errors, ready for the next case.
  virtual void release_buffers() = 0;

  // Returns when the call and all the device work that it started have ended.
  virtual CallResult call(const Call& call) = 0;
  // False once the child has gone or its device is unusable: later cases need a new session.
  virtual bool usable() const = 0;
};

}  // namespace warpschool::sessions
