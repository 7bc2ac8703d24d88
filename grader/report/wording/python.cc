// Mistakes in Python, and what Triton's compiler and launcher refuse.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr Wording kRows[] = {
    {"python.syntax", "Python cannot read this line: {error}"},
    {"python.indentation", "the indentation is wrong: {error}",
     "Statements at the same level must start in the same column. Each level is four spaces."},
    {"python.tabs", "this line and the lines before it mix tabs and spaces in their indentation",
     "Set your editor to insert spaces, and use four spaces for each level."},
    {"python.exception", "Python raised {type}{text?: {text}}"},
    {"python.called_from", "called from line {line}{file? of {file}}"},
    {"python.no_module", "there is no module `{module}`{in_exercise? in an exercise}",
     "{in_exercise?An exercise can import Triton and Python's standard library. For temporary "
     "memory, use x.new_empty(n).|Install it in the Python that `doctor --triton` shows, or set "
     "GRADER_PYTHON to one that has it.}"},
    {"python.parameters", "`{entry}` must take {count*argument}",
     "The grader calls it with the parameters that it has in the starter."},
    {"python.result", "`{entry}` must return a number of type {type}",
     "Does every path through it end with `return`?"},
    {"python.arithmetic",
     "Python code computes with a tensor, and the result must come from a kernel",
     "Python code may allocate, copy and launch. Which @triton.jit function should do this "
     "arithmetic?"},
    {"python.device", "{call} failed with CUDA error {code}"},

    {"triton.compile", "Triton cannot compile this{error?: {error}}"},
    {"triton.static_assert", "a static assertion failed{text?: {text}}"},
    {"triton.compile_timeout", "Triton's compiler does not finish with this kernel",
     "Is a tile very large, or a tl.static_range very long? The compiler unrolls both."},
    {"triton.compiler_crashed", "Triton's compiler {how}, on the kernel of this launch",
     "This is a bug in Triton. Your code may be correct. Try to write the kernel in another way."},
    {"triton.wrong_device",
     "the tensor for `{argument}` is on the device \"{device}\", not on the GPU",
     "A kernel can access only the GPU's memory. Make the tensor with device=\"cuda\", or pass "
     "tensor.cuda()."},
    {"triton.grid", "the grid is {grid}, and its sizes must be integers from 0 to 2^31 - 1",
     "In Python, / gives a float. triton.cdiv divides and rounds up."},
    {"triton.launch", "the launch failed: {error}"},
    {"triton.scalar_update",
     "Each thread of a program loads this scalar for itself, and one thread writes it. A thread "
     "that loads after that write gets the new value. That is rare on a GPU, and "
     "tl.debug_barrier() after the load prevents it."},
    {"triton.trial", "in the autotuner's trial of {settings}"},
    {"torch.unwritten",
     "PyTorch uses {count*element} of a kernel's `{buffer}` that nothing has written, first at "
     "[{first}]",
     "A tensor from empty() is not set to zero. Do the grid and the mask of the store reach all of "
     "it?"},
    {"torch.needs_cuda", "the simulator does not support this part of PyTorch ({error})",
     "This is not a mistake in your code. With a GPU, use --backend gpu."},
};

}  // namespace

std::span<const Wording> python_wordings() { return kRows; }

}  // namespace warpschool::report
