#pragma once

#include <exception>

#include <utility>

#include "results/finding.h"
#include "results/say.h"
#include "simulator/protocol/cuda_error.h"

namespace warpschool::runtime {

using protocol::CudaError;
using results::Phrase;
using results::say;

// Thrown to make the current runtime call return an error, as the real runtime would.
struct Refusal : std::exception {
  Refusal(CudaError code, Phrase reason) : error(code), why(std::move(reason)) {}

  CudaError error;
  Phrase why;  // Empty if the cause is reported elsewhere.
};

// Thrown when the program cannot go on: a limit is reached, or the simulator lacks something.
struct Halt : std::exception {
  Halt() = default;
  Halt(results::FindingKind cause, Phrase reason) : kind(cause), message(std::move(reason)) {}

  results::FindingKind kind = results::FindingKind::kUnsupported;
  Phrase message;  // Empty if the device has made the finding.
};

}  // namespace warpschool::runtime
