#pragma once

#include <exception>
#include <string>
#include <utility>

#include "results/finding.h"
#include "simulator/protocol/cuda_error.h"

namespace warpschool::runtime {

using protocol::CudaError;

// Thrown to make the current runtime call return an error, as the real runtime would.
struct Refusal : std::exception {
  Refusal(CudaError code, std::string reason, std::string advice = "")
      : error(code), why(std::move(reason)), nudge(std::move(advice)) {}

  CudaError error;
  std::string why;  // Completes "cudaMemcpy failed: ...". Empty if the cause is reported elsewhere.
  std::string nudge;
};

// Thrown when the program cannot go on: a limit is reached, or the simulator lacks something.
struct Halt : std::exception {
  Halt() = default;
  Halt(results::FindingKind cause, std::string reason) : kind(cause), message(std::move(reason)) {}

  results::FindingKind kind = results::FindingKind::kUnsupported;
  std::string message;  // Empty if the device has made the finding.
};

}  // namespace warpschool::runtime
