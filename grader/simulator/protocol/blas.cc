#include "simulator/protocol/blas.h"

#include <algorithm>

namespace warpschool::protocol {
namespace {

struct StatusText {
  int32_t code;
  const char* name;
  const char* text;
};

constexpr auto kStatusTexts = std::to_array<StatusText>({
    {0, "CUBLAS_STATUS_SUCCESS", "success"},
    {1, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
    {3, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
    {7, "CUBLAS_STATUS_INVALID_VALUE",
     "an unsupported value or parameter was passed to the function"},
    {8, "CUBLAS_STATUS_ARCH_MISMATCH",
     "the function requires an architectural feature absent from the device"},
    {11, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
    {13, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
    {14, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
    {15, "CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"},
    {16, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"},
});

StatusText describe(BlasStatus status) {
  const auto* found =
      std::ranges::find(kStatusTexts, static_cast<int32_t>(status), &StatusText::code);
  return found != kStatusTexts.end() ? *found : StatusText{0, "unknown", "unknown"};
}

}  // namespace

const char* name_of(BlasStatus status) { return describe(status).name; }
const char* text_of(BlasStatus status) { return describe(status).text; }

}  // namespace warpschool::protocol
