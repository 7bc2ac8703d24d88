// The few functions of the driver API that a program for the runtime needs for tensor maps. The
// driver's memsets are among the plain calls.
#include <algorithm>
#include <array>
#include <utility>

#include "execution/guest/sim/client.h"
#include "execution/guest/sim/exports.h"
#include "simulator/protocol/cuda_error.h"

namespace warpschool::guest {

WARPSCHOOL_EXPORT int cuInit(unsigned /*flags*/) { return 0; }

WARPSCHOOL_EXPORT int cuDriverGetVersion(Word version) {
  return forward("cudaDriverGetVersion", {version});
}

WARPSCHOOL_EXPORT int cuTensorMapEncodeTiled(Word map, Word type, Word rank, Word address,
                                             Word sizes, Word strides, Word box, Word steps,
                                             Word interleave, Word swizzle, Word promotion,
                                             Word fill) {
  return forward("cuTensorMapEncodeTiled", {map, type, rank, address, sizes, strides, box, steps,
                                            interleave, swizzle, promotion, fill});
}

WARPSCHOOL_EXPORT int cuTensorMapReplaceAddress(Word map, Word address) {
  return forward("cuTensorMapReplaceAddress", {map, address});
}

constexpr auto kInvalidValue = static_cast<int>(protocol::CudaError::kInvalidValue);

// They fail in only one way, which has the same number and text as in the runtime.
WARPSCHOOL_EXPORT int cuGetErrorName(protocol::CudaError error, const char** name) {
  if (name == nullptr) return kInvalidValue;
  forward("cudaGetErrorName", {static_cast<Word>(error)});
  *name = error == protocol::CudaError::kSuccess ? "CUDA_SUCCESS" : "CUDA_ERROR_INVALID_VALUE";
  return 0;
}
WARPSCHOOL_EXPORT int cuGetErrorString(protocol::CudaError error, const char** text) {
  if (text == nullptr) return kInvalidValue;
  forward("cudaGetErrorString", {static_cast<Word>(error)});
  *text = text_of(error);
  return 0;
}

WARPSCHOOL_EXPORT int cuGetProcAddress_v2(const char* name, Word* function, int version, Word flags,
                                          int* status);

// The grader ends a program that asks for any other function, and names it.
WARPSCHOOL_EXPORT int cudaGetDriverEntryPoint(const char* name, Word* function, Word /*flags*/,
                                              int* status) {
  using Entry = std::pair<std::string_view, Word>;
#define WARPSCHOOL_ENTRY(symbol) \
  Entry { #symbol, std::bit_cast < Word>(&(symbol)) }
  const std::array entries{WARPSCHOOL_ENTRY(cuInit),
                           WARPSCHOOL_ENTRY(cuDriverGetVersion),
                           WARPSCHOOL_ENTRY(cuTensorMapEncodeTiled),
                           WARPSCHOOL_ENTRY(cuTensorMapReplaceAddress),
                           WARPSCHOOL_ENTRY(cuGetErrorName),
                           WARPSCHOOL_ENTRY(cuGetErrorString),
                           Entry{"cuGetProcAddress", std::bit_cast<Word>(&cuGetProcAddress_v2)}};
#undef WARPSCHOOL_ENTRY
  const auto* found = std::ranges::find(entries, std::string_view(name), &Entry::first);
  if (found == entries.end()) return forward("cudaGetDriverEntryPoint", {word_of(name)});
  *function = found->second;
  if (status != nullptr) *status = 0;
  return 0;
}

WARPSCHOOL_EXPORT int cudaGetDriverEntryPointByVersion(const char* name, Word* function,
                                                       unsigned /*version*/, Word flags,
                                                       int* status) {
  return cudaGetDriverEntryPoint(name, function, flags, status);
}

WARPSCHOOL_EXPORT int cuGetProcAddress_v2(const char* name, Word* function, int /*version*/,
                                          Word flags, int* status) {
  return cudaGetDriverEntryPoint(name, function, flags, status);
}

WARPSCHOOL_PER_THREAD_ALIASES(cudaGetDriverEntryPoint)
WARPSCHOOL_PER_THREAD_ALIASES(cudaGetDriverEntryPointByVersion)

}  // namespace warpschool::guest
