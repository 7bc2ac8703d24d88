#pragma once

#include <memory>
#include <vector>

#include "course/lesson.h"
#include "execution/sessions/session.h"

namespace warpschool::lesson {
class Case;
}

namespace warpschool::grading {

class Witness;

// A lesson's compiled cases.cc. Load it only inside a worker: it runs in this process.
class Plugin {
 public:
  explicit Plugin(const fs::path& shared_object);

  void run(lesson::Case& test_case) const { run_case_(test_case); }

 private:
  std::unique_ptr<void, int (*)(void*)> handle_;
  void (*run_case_)(lesson::Case&) = nullptr;
};

// What the simulator may vary, and right results do not depend on.
struct Conditions {
  results::BlockOrder block_order = results::BlockOrder::kForward;
  // Host code sees no more of the data than a summary needs, and only buffers are judged.
  bool blindfolded = false;
};

struct CaseOptions {
  results::Params params;
  uint64_t seed = course::kDefaultSeed;
  bool simulated = true;
  // For timing sizes: compare about this many elements of each output, and none of the inputs.
  // Zero compares everything.
  size_t sample = 0;
  Witness* witness = nullptr;
  Conditions conditions{};
  bool draws = false;  // Fills CaseRun::pictures.
};

struct CaseBuffer {
  sessions::BufferSpec spec;
  sessions::DeviceAddress address = 0;
  double (*decode)(const void* element) = nullptr;  // Valid while the plugin is loaded.
  bool judged = false;                              // The lesson compared it with `expect`.
  double allowed_error = 0;  // The largest that the lesson allowed any compared element.
};

struct CaseRun {
  results::Execution execution;  // Of all its calls. Wrong results are among the findings.
  std::string output;
  std::vector<sessions::Call> calls;
  std::vector<CaseBuffer> buffers;
  bool has_host_arrays = false;
  uint64_t bytes_host_may_see = 0;  // In a call, if it were blindfolded.
  std::vector<results::Picture> pictures;

  bool passed() const { return !results::has_error(execution.findings); }
};

// Runs one case. Its buffers stay allocated until the session's next case, so that the last call
// can be replayed for timing.
CaseRun run_case(const Plugin& plugin, sessions::Session& session, const CaseOptions& options);

}  // namespace warpschool::grading
