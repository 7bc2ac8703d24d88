#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "execution/protocol/gpu_messages.h"
#include "simulator/target/target.h"
#include "support/errors.h"
#include "support/files.h"

namespace warpschool::gpu {

inline constexpr int kOldestCapability = 75;

// The first GPU that CUDA_VISIBLE_DEVICES leaves visible.
struct Card {
  std::string name;    // "NVIDIA H100 80GB HBM3"
  std::string uuid;    // In hexadecimal.
  int capability = 0;  // 90 is sm_90.
  int multiprocessors = 0;
  target::Multiprocessor multiprocessor = target::kDefault.multiprocessor;
  uint64_t memory_bytes = 0;
  uint64_t l2_bytes = 0;
  double peak_gb_per_s = 0;  // 0 if the card does not tell its memory's clock.
  double peak_fp32_tflops = 0;
  int driver_version = 0;  // The newest CUDA that the driver runs: 13000 is 13.0.
  fs::path driver_library;

  double share_of_peak(double gb_per_s) const {
    return peak_gb_per_s > 0 ? gb_per_s / peak_gb_per_s : 0;
  }
};

struct CardSearch {
  std::optional<Card> card;
  std::string why_not;     // "no NVIDIA driver is installed"
  bool installed = false;  // A card is there, if perhaps too old or broken: worth a notice.
};

// The card is too old, busy or full, or its driver is: no fault of the student's. A mark from the
// simulator stands, with this text as a notice.
class CardUnavailable : public support::ToolError {
 public:
  using ToolError::ToolError;
};

// Asks a child process, because a process that has initialised CUDA must not fork. That takes a few
// milliseconds without a driver and some hundreds with one, so a card that was found is remembered.
CardSearch find_card();

// The card, or a CardUnavailable that says why there is none.
Card require_card();

// Works out the peak rates.
Card card_from(const protocol::GpuFacts& facts, std::string name, fs::path driver_library);

// "NVIDIA H100 80GB HBM3 (sm_90, 79 GiB, 3352 GB/s)"
std::string describe(const Card& card);

}  // namespace warpschool::gpu
