#pragma once

#include <optional>
#include <string>

#include "results/finding.h"

// The driver and the runtime number their errors alike.
namespace warpschool::gpu {

inline constexpr int kCudaStubLibrary = 34;
inline constexpr int kCudaNoDevice = 100;

// If the error is the card's or its driver's and not the code's: what to tell the user.
std::optional<std::string> card_trouble(int code);

// Whether a kernel faulted, after which the context refuses all work.
bool is_device_fault(int code);

// For an error that `entry` caused; `text` is CUDA's own description. A card gives no line.
results::Finding finding_for_cuda_error(int code, const std::string& text,
                                        const std::string& entry);

}  // namespace warpschool::gpu
