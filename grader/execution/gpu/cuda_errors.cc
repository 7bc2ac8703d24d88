#include "execution/gpu/cuda_errors.h"

#include <algorithm>
#include <array>

#include "results/say.h"

namespace warpschool::gpu {
namespace {

using results::FindingKind;
using results::say;

struct Mistake {
  int code;
  FindingKind kind;
  results::Phrase (*what)();
};

constexpr int kFirstFault = 700;
constexpr int kOutOfResources = 701;
constexpr int kLastFault = 719;
constexpr results::Phrase (*kFaulted)() = say<"gpu.fault">;
constexpr results::Phrase (*kRefused)() = say<"gpu.launch_refused">;

constexpr std::array kMistakes{
    // The runtime answers an impossible grid or block with either of the first two.
    Mistake{1, FindingKind::kInvalidLaunch, say<"gpu.call_refused">},
    Mistake{9, FindingKind::kInvalidLaunch, kRefused},
    Mistake{kOutOfResources, FindingKind::kInvalidLaunch, kRefused},
    Mistake{700, FindingKind::kOutOfBounds, say<"gpu.illegal_address">},
    Mistake{702, FindingKind::kTimeout, say<"gpu.watchdog">},
    Mistake{710, FindingKind::kAssert, say<"gpu.assert">},
    Mistake{714, FindingKind::kCrash, kFaulted},
    Mistake{715, FindingKind::kCrash, kFaulted},
    Mistake{716, FindingKind::kMisaligned, say<"gpu.misaligned">},
    Mistake{717, FindingKind::kInvalidPointer, say<"gpu.wrong_space">},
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
      return "the GPU is busy: another process has exclusive use of it";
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
          .message = say<"gpu.error(what, entry)">(
              mistake != nullptr ? mistake->what() : say<"gpu.call_failed">(), entry),
          .notes = {say<"gpu.error_code(code, text)">(code, text)}};
}

}  // namespace warpschool::gpu
