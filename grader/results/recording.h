#pragma once

#include <array>
#include <string>
#include <vector>

#include "results/execution.h"
#include "results/params.h"

// The memory requests that a report draws. simulator/checks/request_recorder.h says which are kept.
namespace warpschool::results {

// What one line does with one buffer.
struct LineAccess {
  int line = 0;
  int called_from = 0;  // In an inlined helper: the kernel's line that leads there.
  std::string kind;     // "load", "store" or "atomic"
  std::string space;    // "global", "shared", "local" or "constant"
  std::string buffer;
  uint64_t buffer_bytes = 0;
  uint32_t element_size = 1;
  uint32_t width = 0;        // Bytes per lane. 0 for a bulk copy or a wgmma.
  uint32_t base_offset = 0;  // The buffer's address modulo 128.
};

struct RecordedRequest {
  size_t access = 0;  // In its launch's list.
  uint32_t warp = 0;
  uint32_t turn = 0;  // It is this one, from 0, of the `turns` that its warp made for the access.
  uint32_t turns = 0;
  uint32_t active = 0;     // Bit i: lane i takes part.
  uint32_t faulted = 0;    // Lanes whose address was bad.
  uint32_t undefined = 0;  // Lanes that loaded what nothing had written.
  uint32_t cost = 0;       // Sectors of global memory, or wavefronts of shared memory.
  std::array<int64_t, kWarpSize> offsets{};  // In bytes, from the start of the buffer.
  std::vector<std::array<int64_t, 2>> runs;  // Of a bulk access: each range's offset and size.
};

struct RecordedBlock {
  Dim3 index;
  std::vector<RecordedRequest> requests;  // In the order in which they were made.
};

struct RecordedLaunch {
  Params params;      // Of its case.
  size_t number = 0;  // Among that case's launches, from 0.
  Launch launch;
  std::vector<LineAccess> accesses;
  std::vector<RecordedBlock> blocks;
};

// The case that a finding tells of: the smallest that fails, or else the first.
Params case_of(const Finding& finding);

// The two accesses of a race, each with the arguments `access`, `line`, `block` and `thread`.
std::vector<Phrase> race_sides(const Finding& finding);
// The value of what phrase_of(Index) made.
Dim3 value_of_index(const Phrase& index);

// For crossing between the grader's own processes.
std::string recording_data(const std::vector<RecordedLaunch>& launches);
std::vector<RecordedLaunch> recording_from_json(const std::string& text);

}  // namespace warpschool::results
