// The same findings in Triton's terms: programs, elements and masks. The compiler chooses which
// thread has which element, so threads are named only in a race within one program.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr std::string_view kWhichMask =
    "Some elements of this block are past the end. Does this line have a mask, and does it test "
    "every dimension?";

constexpr Wording kRows[] = {
    {"who", "program {block}"},
    {"warp.name", "warp {warp} of program {block}"},
    {"with_threads", "{note}"},

    {"overrun.totals", "{first}"},
    {"overrun.picture", ""},
    {"overrun.small_array",
     "The offset reaches {highest}, and must stay below {count}. Is it wrong, or is a mask "
     "missing?"},
    {"overrun.far_out",
     "The offset is far out. How is it computed? Offsets are 32-bit integers unless you convert "
     "them with .to(tl.int64)."},
    {"overrun.below_zero",
     "The offset falls below zero. If it is a neighbour's, the mask must also test that it is not "
     "negative."},
    {"overrun.wrapped",
     "The offset is near 2^32, where an unsigned value below zero wraps to. Is something "
     "subtracted from it?"},
    {"overrun.straddles",
     "This access is {width} bytes wide, and ends outside. Does this line have a mask? If so, does "
     "a tl.multiple_of or tl.max_contiguous promise too much?"},
    {"overrun.off_by_one",
     "Only the element just past the end is touched; the last one is at {last}. Does the mask use "
     "< and not <=, and does it test the offsets that this line uses?"},
    {"overrun.scaled_twice", kWhichMask},
    {"access_shape.overlap", kWhichMask},
    {"overrun.spare_threads", kWhichMask},
    {"overrun.last_block",
     "Only the last program is affected: its block reaches past the end. Does this line have a "
     "mask, and does it test every dimension?"},
    {"overrun.sized_in_elements",
     "The offsets reach as far as the tensor has bytes ({bytes}). Offsets and strides count "
     "elements."},
    {"overrun.no_bound",
     "The offset reaches {highest}, and must stay below {count}. Does the mask test every "
     "dimension{later?, in every trip of a loop}? Do the strides fit this tensor? A view, such as "
     "that of expand(), can have fewer elements in memory than in its shape."},
    {"misaligned.buffer",
     "The tensor starts {excess*byte} past a multiple of {width}. Does a tl.multiple_of promise "
     "more than is true?"},
    {"misaligned.cast",
     "The compiler made one access of {elements} elements, which must start at a multiple of "
     "{elements}. Does a tl.multiple_of or tl.max_contiguous promise more than is true?"},
    {"pointer.null", "{access} through a null pointer",
     "An empty tensor has one. Does the mask keep every program away from it?"},
    {"pointer.host", "{access} through a pointer to memory that is not on the GPU",
     "Where did this pointer come from? data_ptr() must be that of a CUDA tensor that still "
     "exists."},
    {"pointer.freed", "{access/to} {buffer} after it was freed",
     "A tensor is freed when nothing refers to it, and its data_ptr() does not keep it."},
    {"undefined.variable", "use of a value that was never set",
     "Does a masked load on the way lack its `other`?"},
    {"undefined.global_sum", "An empty tensor is not cleared. What should this start from?"},
    {"undefined.whole_buffer",
     "Nothing in this tensor has been written, and an empty tensor is not cleared. Should the "
     "kernel read it at all, or should it start as zeros?"},
    {"undefined.part_of_buffer",
     "Only part of this tensor has been written, and an empty tensor is not cleared. Did the "
     "earlier stores cover all that this load's mask lets through?"},

    {"race",
     "{access/to} {buffer} races with the {other} on {same_line?the same line|line {line}}"},
    {"race.same_value", "the same value is stored to one element of {buffer} several times"},
    {"race.first", "first at {element}, where nothing orders these two"},
    {"race.side", "  {access:<6} on line {line} by program {block} (its thread {thread})"},
    {"race.harmless", "That is harmless while the values are equal. Would one program be enough?"},
    {"race.lost_update",
     "One element is loaded, changed and stored several times at once, and each store may "
     "overwrite another. Should the update be a tl.atomic_add, or each program have its own?"},
    {"race.blocks_collide",
     "Two programs store to the same element. Do the offsets depend on tl.program_id, and does the "
     "mask end where the next program's elements begin?"},
    {"race.across_blocks",
     "Programs run in any order, and at the same time. Should the update be atomic, or the second "
     "step be a launch of its own, or write to another tensor?"},
    {"race.threads_collide",
     "Two elements of this block have the same address. Should their offsets differ, or should "
     "this be an atomic?"},
    {"race.no_barrier",
     "A program's elements are spread over threads, which need not run in step. Keep the value in "
     "a variable, or put tl.debug_barrier() between the two lines."},
    {"stop.assert", "assertion failed: {condition}",
     "The kernel stopped here. Which values does this program have, and who gave them?"},
    {"stop.endless_loop", "this loop shows no sign of ending",
     "What should change each time round, and does it for this program?"},
    {"stop.endless_wait", "this loop waits for something that never happens",
     "{gpu_is_full?The GPU is full of waiting programs, so the others cannot start.|Which program "
     "should change what it reads, and can that program get there?}"},
    {"stop.too_long", "the launch is too long for the simulator's limit",
     "Programs were still finishing, so it may just be large. Try a smaller size."},
    {"stop.progress", "{finished} of {blocks*program} had finished"},

    {"call.error", "{is_launch?no program ran; the error is|it returned} {error}"},
    {"launch.large_grid", "a grid of {grid/size} programs is too large: the most is {most/size}"},
    {"launch.not_resident",
     "all {blocks} programs must be resident at once, and this device holds {most}"},
    {"copy.never_written", "Python reads a part of `{buffer}` that nothing has written",
     "Is this the tensor that the kernel writes, and has the kernel run?"},
    {"event.untimed", "the {is_start?start|end} event was made without enable_timing=True"},
    {"event.not_ready", "nothing has waited for the events to happen",
     "record() only puts an event in the queue. Which call waits for it?"},
    {"link.no_entry", "the file has no function `{entry}`",
     "The grader calls it by this name. It is plain Python, without @triton.jit, and launches the "
     "kernel."},
    {"host.exit", "sys.exit() ended the program before the function returned",
     "Return from the function instead: its results are checked afterwards."},
    {"host.timeout", "Python code is still running at the end of its processor time",
     "If this is a loop, what makes it end?"},
    {"host.waiting", "Python code is waiting, sleeping or looping, and does not return"},
    {"host.endless_calls", "Python code keeps launching or copying, with no end in sight"},
    {"host.flood", "the code was stopped for printing over {bytes} bytes",
     "tl.device_print prints a line for each element, in every program."},

    {"budget.work",
     "This ceiling stops code that does the same job many times over, or\nwhose blocks are mostly "
     "masked off."},
    {"budget.span",
     "This ceiling stops code that leaves the job to a few programs, one\nstep after "
     "another.{launches? The spans of launches in a row add up.}"},
    {"rerun.by_host",
     "{buffer?`{buffer}`|the result} was computed in Python, and must be computed by kernels",
     "The launcher may allocate, copy and launch. Which kernel should do this arithmetic?"},
    {"rerun.blindfolded",
     "The case ran again, with the data hidden from Python but not from the\nkernels, and then the "
     "result was wrong."},
    {"rerun.reordered",
     "this depends on the order of the programs: it shows when they\n{reversed?run from the last "
     "to the first|take turns}"},
    {"rerun.any_order",
     "{reversed?A GPU runs programs in any order. Does one do something that must come before the "
     "others? The launcher can do that first.|Another program can come between your load and your "
     "store. Which single atomic operation does both?}"},

    {"pattern.last_rows", "the last {fate}",
     "{unwritten?Do the grid and the mask reach the last rows?|What is different for those rows?}"},
    {"pattern.last_columns", "the last {fate}",
     "{unwritten?Do the grid and the mask reach the last columns?|What is different for those "
     "columns?}"},
    {"pattern.head", "the first {fate}",
     "{unwritten?Which offsets does program 0 get? They start at 0.|What is different for the "
     "first elements?}"},
    {"pattern.block_0", "only program 0 is right"},
    {"pattern.one_share",
     "{blocks} programs ran, and only the first one's share is done. What tells one program from "
     "another in your offsets?"},
    {"pattern.only_head", "only the first {right=1?element is|{right} elements are} right",
     "{unwritten?Work out the offsets of programs 0 and 1. Does the second start where the first "
     "ends, and do all programs together reach the end?|What changes from there on: the program, "
     "or the trip of a loop?}"},
    {"tail.wrong", "Only the end is affected. What do the masked-off elements there contribute?"},
    {"tail.short_grid",
     "The grid has {blocks*program}, which {blocks=1?covers|cover} {covered} of the {total} "
     "elements. Which way does "
     "its division round?"},
    {"tail.one_short",
     "Exactly one short. Do the offsets reach it, and does the mask let it through?"},
    {"tail.unwritten", "Which program should have stored them, and what stops it?"},
    {"pattern.repeating",
     "{run=1?only one element in every {period} is right|in every {period} elements, only the "
     "first {run} are right}",
     "{unwritten?{run=1?Does a program have a whole block of neighbouring offsets, from "
     "tl.arange?|Something steps by {period} and covers only {run}. Which two numbers should be "
     "equal?}|What repeats every {period} elements in your kernel?}"},
    {"pattern.sparse", "in every {period} elements, one {fate}",
     "What repeats every {period} elements in your kernel, and what is different for the element "
     "at that place?"},
    {"pattern.by_host", "it was written from Python, not by a kernel",
     "The results must come from your kernel's own tl.store."},
    {"pattern.no_launch", "no kernel was launched",
     "Does the launcher reach its kernel[grid](...) line, and is no size of the grid 0?"},
    {"pattern.no_store", "no element was ever written",
     "{stores?Does the tl.store go through the right pointer?|No program stored anything. Is the "
     "mask true for any element?}"},
    {"pattern.none",
     "{unwritten?Which program should store the first of them, and what keeps it from doing so: "
     "the grid, its offsets or its mask?|Work out that element by hand, as your code does it. At "
     "which step does it differ from what the lesson asks for?}"},
    {"values.not_finite", "NaN or infinite",
     "Look for an overflow, 0 / 0 or inf - inf, and at the `other` of each masked load."},

    {"outcome.launch", "the grid's size was {grid/size}"},
    {"cause.not_updated", "no program stores the first of them",
     "Which program should update it, and what keeps it from doing so: the grid, its offsets or "
     "its mask?"},
    {"cause.misplaced", "a result is in another's place",
     "That program computes one element and stores it to another. Compare the offsets of the "
     "store with those of the loads. Which of them are not as they should be?"},
    {"cause.transposed", "a result is transposed",
     "Row and column have changed places. Which offsets have [:, None] and [None, :] mixed up, or "
     "is a tl.trans missing?"},
    {"cause.row_length", "`{buffer}` is {loads?read|written} with the wrong row length",
     "An element lies at row * row stride + column. Which stride belongs to `{buffer}`?"},
    {"cause.swapped", "a row and a column of `{buffer}` are swapped",
     "Where do the rows and the columns of that load come from? Check [:, None] and [None, :], and "
     "which of the two has the stride."},
    {"cause.shifted", "`{buffer}` is read {distance*element} too {later?late|early}",
     "Work out that program's offsets into `{buffer}`. Where does the extra {distance} come from?"},
    {"cause.repeated", "a term is counted more than once",
     "Which programs or trips of a loop take that same element? One that is masked off must add "
     "zero."},
    {"cause.all_repeated", "every term is counted more than once",
     "Do several programs, elements or launches each add the same total?"},
    {"cause.not_cleared", "the result is added to what the output held before",
     "The output does not start at zero. What sets it, before the first program adds to it?"},
    {"cause.overwritten", "a sum is overwritten instead of added to",
     "Each term must be added to what is there already. Is there a `=` or a tl.store where the sum "
     "needs `+=` or a tl.atomic_add, or is the sum set to zero again on the way?"},
    {"cause.never_loaded", "an input is missing",
     "Which program should load it? Check the offsets, the bounds of loops and the masks, and that "
     "the value is used: the compiler removes a load whose value is not."},
    {"evidence.never_loaded", "no program loads {element}"},
    {"cause.not_passed", "an input is missing",
     "It is loaded for another element of a block, or by another program. Should a reduction or an "
     "atomic bring it here?"},
    {"cause.filler", "the {value:.6g} that masked-off elements hold changes the result",
     "A masked load gives its `other`, which must leave the result as it is. Does {value:.6g} do "
     "that, in every step that it goes into?"},
    {"cause.filler_stored", "a masked-off element is stored with the wrong value",
     "What should `other` be in that load?"},
};

}  // namespace

std::span<const Wording> triton_wordings() { return kRows; }

}  // namespace warpschool::report
