#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "execution/sessions/conclusion.h"
#include "execution/sessions/sim_child.h"
#include "execution/sessions/triton_kernel.h"

namespace warpschool::sessions {

// The trusted side of guest/python. Besides runtime calls, that guest sends notes: the kernels that
// Triton has compiled, the names of buffers, and exceptions. None of them can make code pass.
class PythonListener {
 public:
  struct Options {
    // As findings show it. An exercise has no other file, whatever the guest says.
    std::string file;
    std::optional<std::string> exercise;  // Its text. Nothing for the user's own script.
    const target::Target* arch = &target::kDefault;
    std::chrono::milliseconds host_cpu_time{0};
    std::chrono::milliseconds waiting_time{0};
    std::function<void(const TritonKernel&)> on_kernel;
  };

  // Tells the guest to begin.
  PythonListener(SimChild& child, Options options);

  // As SimChild::serve, for the first message that is no note either.
  std::optional<protocol::Message> serve();
  // The finding for a guest that ended without saying why.
  runtime::HostFinding explain_ending(const sandbox::Ending& ending) const;
  // As sessions::conclude.
  results::Execution conclude(const SourceReader& read_source, bool succeeded);
  // For the user's own script: what in its output is not as on a GPU.
  std::vector<std::string> notices() const;

 private:
  void take(protocol::Reader note);
  void take_kernel(protocol::Reader& note);
  void take_name(protocol::Reader& note);
  void take_undefined(protocol::Reader& note);
  void take_mistake(protocol::Reader& note);
  void take_trial(std::string settings);
  std::string shown(std::string_view file) const;

  SimChild& child_;
  Options options_;
  SourceMap map_{{}, {}};
  std::optional<protocol::Stack> compiling_;  // The launch that waits for Triton's compiler.
  std::string trial_;                         // The configuration that @triton.autotune is trying.
  size_t findings_before_trial_ = 0;
  bool autotuned_ = false;
  bool left_untimed_ = false;
  bool cut_sweep_ = false;
};

}  // namespace warpschool::sessions
