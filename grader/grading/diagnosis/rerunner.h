#pragma once

#include "grading/diagnosis/explanation.h"
#include "grading/simulation.h"

namespace warpschool::grading {

struct Attempt {
  bool passed = false;
  std::optional<Explanation> explanation;  // Only if it failed in the manner that is sought.
  std::pair<size_t, size_t> place;         // The row and column of the first wrong element.
  uint64_t cost = 0;  // Of following it: its warp instructions, and more for each value they make.
  size_t elements = 0;  // In all its buffers.
};

// Runs the student's code on cases of the caller's choosing, and examines one buffer.
class Rerunner {
 public:
  Rerunner(const SimulationRequest& request, std::string buffer)
      : request_(request), plugin_(request.plugin), buffer_(std::move(buffer)) {}

  Attempt look(const results::Params& params) { return attempt(params, false, {}, {}); }
  // This is slower, and tells where the wrong value came from.
  Attempt follow(const results::Params& params, const std::optional<Manner>& manner) {
    return attempt(params, true, manner, {});
  }

  bool is_sound() const { return is_sound_; }  // No run has crashed or timed out.
  uint64_t work() const { return work_; }      // Warp instructions, over all runs.

 private:
  Attempt attempt(const results::Params& params, bool follows, const std::optional<Manner>& manner,
                  std::optional<size_t> asked_first);

  const SimulationRequest& request_;
  Plugin plugin_;
  std::string buffer_;
  provenance::Tracker tracker_;
  std::unique_ptr<sessions::Session> session_;
  bool is_sound_ = true;
  uint64_t work_ = 0;
};

}  // namespace warpschool::grading
