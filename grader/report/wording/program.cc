// Mistakes in host code, what the simulator lacks, building, and a real GPU.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

std::string draw_origin(const results::Phrase& phrase) {
  const std::string text = fill("in {file}, line {line}", phrase);
  return text.size() <= kWidestNote ? text : text.substr(0, kWidestNote - 3) + "...";
}

constexpr Wording kRows[] = {
    {"work.kernel", "the kernel `{kernel}`"},
    {"work.call", "{call}"},
    {"host.stream_race",
     "{work} {writes?writes|reads} `{buffer}` while {other} in {in_graph?another branch of the "
     "graph|another stream} may still be {other_writes?writing|reading} it",
     "{in_graph?Two nodes run in a fixed order only if edges connect them. Add a dependency or, in "
     "a capture, an event and cudaStreamWaitEvent.|Work runs in a fixed order only within one "
     "stream. Use one stream for both, or an event and cudaStreamWaitEvent.}"},
    {"host.callback_is_no_wait",
     "A callback runs after that work, but the call that adds the callback does not wait. This is "
     "safe only if the callback signals to this thread, and the thread has waited for the signal."},
    {"host.race",
     "host code {work_writes?uses|overwrites} `{buffer}` while {work} may still be "
     "{work_writes?writing|reading} it",
     "A launch or an Async call returns before its work is done. Which call waits for it?"},
    {"host.other_side", "that work was started at line {line}"},
    {"host.device_pointer", "host code dereferences a device pointer",
     "Only kernels can do that. Copy the data with cudaMemcpy instead."},
    {"host.device_buffer", "host code dereferences `{buffer}`, which is device memory",
     "Only kernels can do that. Copy the data with cudaMemcpy instead."},
    {"host.freed", "host code uses `{buffer}` after it was freed"},
    {"host.overrun", "host code accesses {address}"},
    {"host.needs_host_pointer", "{call} needs a host pointer, and was given {address}",
     "Is each host pointer set? Is its buffer as large as the size given in the call?"},
    {"host.bad_argument", "{call} accessed host memory that it may not use",
     "Is each host pointer set? Is its buffer as large as the size given in the call?"},
    {"host.stack_overflow", "host code overflowed its stack",
     "Look for endless recursion, or a large local array that could be a std::vector."},
    {"host.null", "host code crashed on a null or invalid pointer"},
    {"host.segmentation_fault",
     "host code crashed on memory that it may not use (segmentation fault)"},
    {"host.exit", "exit() ended the process before the function returned",
     "Return from the function instead. The grader checks its results after it returns."},
    {"host.timeout", "host code has reached its limit of CPU time, and is still running",
     "If this is a loop, what makes it end?"},
    {"host.division",
     "host code crashed on an integer division: the divisor is zero, or the result is out of "
     "range"},
    {"host.abort", "host code aborted",
     "The cause can be a failed assert, an uncaught exception or a damaged heap. The output of "
     "your code says which."},
    {"host.bus_error", "host code crashed on memory that it may not use (bus error)"},
    {"host.illegal_instruction", "host code crashed on an illegal instruction",
     "Does a function that should return a value end without a `return`?"},
    {"host.endless_calls", "host code keeps calling the CUDA runtime, and does not seem to end"},
    {"host.broken_link", "host code broke its connection to the simulator: {error}",
     "Host code that writes out of bounds, or to a file descriptor that it did not open, can do "
     "this."},
    {"host.endless_work", "launches and copies are still running after {steps} instructions"},
    {"host.waiting", "host code is waiting, sleeping or looping, and does not return"},
    {"host.flood", "the code was stopped because it printed more than {bytes} bytes",
     "Is a printf inside a loop, or run by every thread?"},
    {"host.ended", "the application {how}"},
    {"host.unflushed",
     "the application ends without waiting for this launch, so on a GPU the kernel's output may "
     "never appear",
     "A kernel's output appears at the next cudaDeviceSynchronize."},

    {"unsupported.no_ptx",
     "the simulator needs device code as plain PTX, and this application has none"},
    {"unsupported.ptx", "the simulator cannot read this application's PTX: {error}"},
    {"unsupported.code_size", "the application has more than {mebibytes} MiB of device code"},
    {"unsupported.call",
     "the simulator does not support {feature?{feature} (`{symbol}`)|`{symbol}`}",
     "This is not a mistake in your code. With a GPU, use --backend gpu."},
    {"unsupported.symbol", "the simulator does not support `{symbol}`"},

    {"link.not_linked", "`{symbol}` is in a library that is not linked",
     "Name the library, as in --nvcc-flag -lcublas."},
    {"link.no_library",
     "the library `{library}` is not available {on_gpu?on this machine|on the simulator}"},
    {"link.not_loaded", "the code could not be loaded: {error}"},
    {"link.undefined", "`{symbol}` is used but never defined"},
    {"link.no_entry", "the file has no extern \"C\" function `{entry}`"},
    {"compiler.ended", "the compiler {how}"},
    {.id = "compiler.origin", .draw = draw_origin},

    {"gpu.ended", "on the GPU, the application {how}"},
    {"gpu.broken_link", "on the GPU, host code wrote to the grader's own connection"},
    {"gpu.not_loaded", "on the GPU, {error}"},
    {"gpu.overrun",
     "on the GPU, a store {before?before the start|past the end} of `{buffer}` ({extent})"},
    {"gpu.guard_band",
     "{changed*element} outside the buffer changed, starting at {buffer}[{index}]"},
    {"gpu.error", "on the GPU, {what} in `{entry}`"},
    {"gpu.error_code", "CUDA error {code}: {text}"},
    {"gpu.fault", "a kernel faulted"},
    {"gpu.launch_refused", "a launch was refused"},
    {"gpu.call_failed", "a CUDA call failed"},
    {"gpu.call_refused", "a launch or another CUDA call was refused"},
    {"gpu.illegal_address", "a kernel used an address outside every allocation"},
    {"gpu.watchdog", "the system's watchdog stopped a kernel that ran too long"},
    {"gpu.assert", "an assertion failed"},
    {"gpu.misaligned", "a kernel used a misaligned address"},
    {"gpu.wrong_space", "a kernel used an address in the wrong address space"},
};

}  // namespace

std::span<const Wording> program_wordings() { return kRows; }

}  // namespace warpschool::report
