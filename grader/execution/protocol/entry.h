#pragma once

#include <cstddef>
#include <cstdint>

// A call of an extern "C" function, as sessions/entry_call.h writes it and guest/entry_call.h
// reads it: the name, the result's ValueKind, a uint32_t count, then each argument's ValueKind, the
// name and the uint64_t number of its elements if it is an array, and its value.
// The result is 64 bits, then the bytes of each kHostMemory argument.
namespace warpschool::protocol {

enum class ValueKind : uint8_t { kNone, kInteger, kFloat, kDouble, kHostMemory };

inline constexpr size_t kMaxArguments = 16;
inline constexpr size_t kMaxFloatArguments = 8;

}  // namespace warpschool::protocol
