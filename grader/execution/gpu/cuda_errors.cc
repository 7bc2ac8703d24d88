#include "execution/gpu/cuda_errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace warpschool::gpu {
namespace {

using results::FindingKind;

struct Mistake {
  int code;
  FindingKind kind;
  std::string_view what;
};

constexpr int kFirstFault = 700;
constexpr int kOutOfResources = 701;
constexpr int kLastFault = 719;
constexpr std::string_view kFaulted = "a kernel faulted";
constexpr std::string_view kRefused = "a launch was refused";

constexpr std::array kMistakes{
    // The runtime answers an impossible grid or block with either of the first two.
    Mistake{1, FindingKind::kInvalidLaunch, "a launch or another CUDA call was refused"},
    Mistake{9, FindingKind::kInvalidLaunch, kRefused},
    Mistake{kOutOfResources, FindingKind::kInvalidLaunch, kRefused},
    Mistake{700, FindingKind::kOutOfBounds, "a kernel used an address outside every allocation"},
    Mistake{702, FindingKind::kTimeout, "the system's watchdog stopped a kernel"},
    Mistake{710, FindingKind::kAssert, "an assertion failed"},
    Mistake{714, FindingKind::kCrash, kFaulted},
    Mistake{715, FindingKind::kCrash, kFaulted},
    Mistake{716, FindingKind::kMisaligned, "a kernel used a misaligned address"},
    Mistake{717, FindingKind::kInvalidPointer, "a kernel used an address of the wrong space"},
    Mistake{718, FindingKind::kCrash, kFaulted},
    Mistake{kLastFault, FindingKind::kCrash, kFaulted},
};

const Mistake* find_mistake(int code) {
  const auto* found = std::ranges::find(kMistakes, code, &Mistake::code);
  return found == kMistakes.end() ? nullptr : found;
}

}  // namespace

std::optional<std::string> card_trouble(int code) {
  switch (code) {
    case 2:
      return "the GPU has too little free memory";
    case 35:
    case 36:
    case 222:
      return "the NVIDIA driver is older than the CUDA toolkit: update the driver, or use an older "
             "nvcc";
    case 46:
      return "the GPU is busy: another process has it to itself";
    case 209:
      return "the code was not compiled for this GPU";
    case 214:
    case 220:
      return "the GPU reported a hardware error";
    default:
      return std::nullopt;
  }
}

bool is_device_fault(int code) {
  return code >= kFirstFault && code != kOutOfResources && find_mistake(code) != nullptr;
}

results::Finding finding_for_cuda_error(int code, const std::string& text,
                                        const std::string& entry) {
  const Mistake* mistake = find_mistake(code);
  return {.kind = mistake != nullptr ? mistake->kind : FindingKind::kApiError,
          .message = fmt::format("on the GPU, {} in `{}`",
                                 mistake != nullptr ? mistake->what : "a CUDA call failed", entry),
          .notes = {fmt::format("CUDA error {}: {}", code, text)}};
}

}  // namespace warpschool::gpu
