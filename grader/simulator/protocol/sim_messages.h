#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The conversation with a child whose CUDA runtime is the stand-in. The child passes on each call
// as it was made, and then does as it is told, reading and writing its own memory, until the call
// returns. It knows nothing of the device.
namespace warpschool::protocol {

inline constexpr int kSocketDescriptor = 3;
inline constexpr int kSharedMemoryDescriptor = 4;
inline constexpr int kOutputDescriptor = 5;  // Of the driver alone.

// The variable that holds the processor time allowed to host code, in milliseconds.
inline constexpr const char* kHostTimeVariable = "WARPSCHOOL_HOST_MS";

// What the driver calls after each entry, to wait for the device work that the entry started.
inline constexpr const char* kEndOfEntry = "end of entry";

// What the child calls around each callback of the program's, and after a host node of a graph.
inline constexpr const char* kBeforeCallback = "before callback";
inline constexpr const char* kAfterCallback = "after callback";
inline constexpr const char* kAfterHostNode = "after host node";
// The program is waiting for a callback, and so for the work before it.
inline constexpr const char* kCallbackAwaited = "callback awaited";

// The child keeps this range inaccessible, but for the pinned and managed memory it is given.
inline constexpr uint64_t kReservedStart = 0x10'0000'0000;
inline constexpr uint64_t kReservedEnd = 0x50'0000'0000;

// Memory crosses in pieces that stay in the processor's cache.
inline constexpr size_t kChunkBytes = size_t{96} << 10;

// The calls in progress that are in the user's program or library, innermost first, as addresses
// in its file. Ends at the first zero.
using Stack = std::array<uint32_t, 64>;

// A call's arguments, each widened to 64 bits. Those of a narrower type have arbitrary upper bits.
using Words = std::array<uint64_t, 12>;

struct CallHeader {
  Stack stack{};
  Words words{};
  uint64_t thread = 0;
};

struct Signal {
  Stack stack{};
  uint64_t address = 0;    // Of a fault.
  int32_t number = 0;      // 0 for a call of exit().
  uint8_t in_runtime = 0;  // It came while following an order, and the child will not resume.
  uint8_t stack_full = 0;  // The fault is at the end of the thread's stack.
};

struct Range {
  uint64_t address = 0;
  uint64_t size = 0;

  bool operator==(const Range&) const = default;
};

// A host node of a graph. No function means that the graph has ended.
struct Callback {
  uint64_t function = 0;
  uint64_t data = 0;
};

// Where a host address lies, in the terms of the program's debug information.
struct Whereabouts {
  enum Area : uint32_t { kElsewhere, kStack, kStatic };

  Area area = kElsewhere;
  uint32_t code = 0;   // For the stack: where the function is that owns the frame, as in Stack.
  int64_t offset = 0;  // From that frame's canonical address, or else in the program's file.
};

enum class FromChild : uint8_t {
  kCall,     // CallHeader, then the function's name.
  kData,     // Bytes that were asked for.
  kSignal,   // Signal. Answered by kReturn to resume, or by kQuit.
  kLoaded,   // The driver's first message: the loader's complaint, or empty text.
  kResult,   // Of kInvoke: see entry.h.
  kNoEntry,  // Of kInvoke: the library has no such function.
  kNote,     // From Python: texts that sessions/python_listener.cc reads. It gets no answer.
  kFailed,   // Of kInvoke, from Python: the function raised an exception, of which a note has told.
};

enum class ToChild : uint8_t {
  kReturn,    // An int32_t: the call's result.
  kRead,      // Range. Answered by one kData for each chunk.
  kReadText,  // The address of a C string. Answered by one kData.
  kMeasure,   // An address. One kData: the uint64_t size of the heap block that starts there, or 0.
  kGather,    // The address of an array of pointers, then a uint32_t size for each. One kData.
  kWrite,     // An address, then bytes.
  kPrint,     // Text for standard output.
  kMap,       // Range, then its offset in the shared memory.
  kProtect,   // Range, then an int32_t for mprotect.
  kQuit,      // Flush standard output and end.
  kInvoke,    // To the driver: see entry.h.
  kStart,     // To Python, first of all: its limits, and the text of an exercise.
  kLocate,    // An address. One kData: its Whereabouts.
  kProbe,     // An address. One kData: a uint8_t, which is 0 if nothing is mapped there.
  kIdentify,  // One kData: the int32_t number of its process.
};

}  // namespace warpschool::protocol
