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
     "{in_graph?Only an edge orders two nodes. Add a dependency or, in a capture, an event and "
     "cudaStreamWaitEvent.|Only work in the same stream keeps its order. Use one stream for both, "
     "or an event and cudaStreamWaitEvent.}"},
    {"host.callback_is_no_wait",
     "A callback follows that work, but adding a callback does not wait for it. This is safe only "
     "if the callback signals to this thread, and the thread has waited for the signal."},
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
    {"host.overrun", "host code reaches {address}"},
    {"host.needs_host_pointer", "{call} needs a host pointer, and was given {address}",
     "Is each host pointer set, and its buffer as large as the call says?"},
    {"host.bad_argument", "{call} ran into host memory that it may not use",
     "Is each host pointer set, and its buffer as large as the call says?"},
    {"host.stack_overflow", "host code overflowed its stack",
     "Look for endless recursion, or a large local array that could be a std::vector."},
    {"host.null", "host code crashed on a null or invalid pointer"},
    {"host.segmentation_fault",
     "host code crashed on memory that it may not use (segmentation fault)"},
    {"host.exit", "exit() ended the program before the function returned",
     "Return from the function instead: its results are checked afterwards."},
    {"host.timeout", "host code is still running at the end of its processor time",
     "If this is a loop, what makes it end?"},
    {"host.division", "host code crashed on an integer division, by zero or out of range"},
    {"host.abort", "host code aborted",
     "A failed assert, an uncaught exception or a damaged heap does this. The program's output "
     "says which."},
    {"host.bus_error", "host code crashed on memory that it may not use (bus error)"},
    {"host.illegal_instruction", "host code crashed on an illegal instruction",
     "Does a function that should return a value end without one?"},
    {"host.endless_calls", "host code keeps calling the CUDA runtime, with no end in sight"},
    {"host.broken_link", "the program broke its link to the simulator: {error}",
     "Host code that writes out of bounds, or to a descriptor that it did not open, can do this."},
    {"host.endless_work", "launches and copies are still going on after {steps} instructions"},
    {"host.waiting", "host code is waiting, sleeping or looping, and does not return"},
    {"host.flood", "the code was stopped for printing over {bytes} bytes",
     "Is a printf inside a loop, or run by every thread?"},
    {"host.ended", "the program {how}"},
    {"host.unflushed",
     "the program ends without waiting for this launch, so a GPU may never show what it prints",
     "A kernel's output appears at the next cudaDeviceSynchronize."},

    {"unsupported.no_ptx",
     "the simulator needs device code as plain PTX, and this program holds none"},
    {"unsupported.ptx", "the simulator cannot read this program's PTX: {error}"},
    {"unsupported.code_size", "the program has over {mebibytes} MiB of device code"},
    {"unsupported.call",
     "the simulator does not support {feature?{feature} (`{symbol}`)|`{symbol}`}",
     "This is no mistake of yours. With a GPU, use --backend gpu."},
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

    {"gpu.ended", "on the GPU, the program {how}"},
    {"gpu.broken_link", "on the GPU, the program wrote to the grader's own connection"},
    {"gpu.not_loaded", "on the GPU, {error}"},
    {"gpu.overrun",
     "on the GPU, a store {before?before the start|past the end} of `{buffer}` ({extent})"},
    {"gpu.guard_band", "{changed*element} of the guard band changed, from {buffer}[{index}]"},
    {"gpu.error", "on the GPU, {what} in `{entry}`"},
    {"gpu.error_code", "CUDA error {code}: {text}"},
    {"gpu.fault", "a kernel faulted"},
    {"gpu.launch_refused", "a launch was refused"},
    {"gpu.call_failed", "a CUDA call failed"},
    {"gpu.call_refused", "a launch or another CUDA call was refused"},
    {"gpu.illegal_address", "a kernel used an address outside every allocation"},
    {"gpu.watchdog", "the system's watchdog stopped a kernel"},
    {"gpu.assert", "an assertion failed"},
    {"gpu.misaligned", "a kernel used a misaligned address"},
    {"gpu.wrong_space", "a kernel used an address of the wrong space"},
};

}  // namespace

std::span<const Wording> program_wordings() { return kRows; }

}  // namespace warpschool::report
