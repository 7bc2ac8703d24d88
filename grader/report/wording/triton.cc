// The same findings in Triton's terms: programs, elements and masks. The compiler chooses which
// thread has which element, so threads are named only in a race within one program.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr std::string_view kWhichMask =
    "Some elements of this tile are past the end. Does this line have a mask, and does it test "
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
     "The offset is far outside the tensor. How is it computed? Offsets are 32-bit integers unless "
     "you convert them with .to(tl.int64)."},
    {"overrun.below_zero",
     "The offset is negative. If it is the offset of a neighbour, the mask must also test that it "
     "is not negative."},
    {"overrun.wrapped",
     "The offset is near 2^32. An unsigned value wraps around to such a number when it goes below "
     "zero. Is something subtracted from it?"},
    {"overrun.straddles",
     "This access is {width} bytes wide, and ends outside the tensor. Does this line have a mask? "
     "If so, does a tl.multiple_of or tl.max_contiguous promise too much?"},
    {"overrun.off_by_one",
     "Only the element just past the end is accessed. The last valid offset is {last}. Does the "
     "mask use < and not <=, and does it test the offsets that this line uses?"},
    {"overrun.scaled_twice", kWhichMask},
    {"access_shape.overlap", kWhichMask},
    {"overrun.spare_threads", kWhichMask},
    {"overrun.last_block",
     "Only the last program is affected: its tile reaches past the end. Does this line have a "
     "mask, and does it test every dimension?"},
    {"overrun.sized_in_elements",
     "The offsets go up to the size of the tensor in bytes ({bytes}). Offsets and strides count "
     "elements, not bytes."},
    {"overrun.no_bound",
     "The offset reaches {highest}, and must stay below {count}. Does the mask test every "
     "dimension{later?, in every iteration of a loop}? Do the strides fit this tensor? A view, "
     "such as that of expand(), can have fewer elements in memory than in its shape."},
    {"misaligned.buffer",
     "The tensor starts {excess*byte} past a multiple of {width}. Does a tl.multiple_of promise "
     "more than is true?"},
    {"misaligned.cast",
     "The compiler made one access of {elements} elements, which must start at a multiple of "
     "{elements}. Does a tl.multiple_of or tl.max_contiguous promise more than is true?"},
    {"pointer.null", "{access} through a null pointer",
     "A tensor with no elements has a null pointer. Does the mask stop every program from "
     "accessing it?"},
    {"pointer.host", "{access} through a pointer to memory that is not on the GPU",
     "Where did this pointer come from? data_ptr() must be that of a CUDA tensor that still "
     "exists."},
    {"pointer.freed", "{access/to} {buffer} after it was freed",
     "A tensor is freed when nothing refers to it, even if you still have its data_ptr()."},
    {"undefined.variable", "use of a value that was never set",
     "Does the value come from a load that has a mask but no `other`?"},
    {"undefined.global_sum",
     "A tensor from empty() is not set to zero. What should the first value of this element be?"},
    {"undefined.whole_buffer",
     "Nothing in this tensor has been written, and a tensor from empty() is not set to zero. "
     "Should the kernel read it at all, or should it start as zeros?"},
    {"undefined.part_of_buffer",
     "Only part of this tensor has been written, and a tensor from empty() is not set to zero. Did "
     "the earlier stores cover every element that this load reads?"},

    {"race",
     "{access/to} {buffer} races with the {other} on {same_line?the same line|line {line}}"},
    {"race.same_value", "the same value is stored to one element of {buffer} several times"},
    {"race.first", "first at {element}, where these two can happen in any order"},
    {"race.side", "  {access:<6} on line {line} by program {block} (its thread {thread})"},
    {"race.harmless",
     "This does no harm as long as the values are equal. Would one program be enough?"},
    {"race.lost_update",
     "One element is loaded, changed and stored several times at once, and each store may "
     "overwrite another. Should the update be a tl.atomic_add, or should each program have its own "
     "element?"},
    {"race.blocks_collide",
     "Two programs store to the same element. Do the offsets depend on tl.program_id, and does the "
     "mask end where the next program's elements begin?"},
    {"race.across_blocks",
     "Programs run in any order, and at the same time. Should the update be atomic? Or should the "
     "second step be a separate launch, or write to another tensor?"},
    {"race.threads_collide",
     "Two elements of this tile have the same address. Should they have different offsets, or "
     "should this be an atomic?"},
    {"race.no_barrier",
     "The elements of a tile are spread over threads, which do not always run at the same time. "
     "Keep the value in a variable, or put tl.debug_barrier() between the two lines."},
    {"stop.assert", "assertion failed: {condition}",
     "The kernel stopped here. Which values does this program have, and where do they come from?"},
    {"stop.endless_loop", "this loop does not seem to end",
     "Which value should change in each iteration? Does it change for this program?"},
    {"stop.endless_wait", "this loop waits for something that never happens",
     "{gpu_is_full?The GPU is full of waiting programs, so the others cannot start.|Which program "
     "should change the value that this loop reads? Can that program reach its store?}"},
    {"stop.too_long", "the launch is too long for the simulator's limit",
     "Programs were still finishing, so the launch may be correct and only too large. Try a "
     "smaller size."},
    {"stop.progress", "{finished} of {blocks*program} had finished"},

    {"call.error", "{is_launch?no program ran; the error is|it returned} {error}"},
    {"launch.large_grid",
     "a grid of {grid/size} programs is too large: the maximum is {most/size}"},
    {"launch.not_resident",
     "all {blocks} programs must be resident at once, and this device holds {most}"},
    {"copy.never_written", "Python reads a part of `{buffer}` that nothing has written",
     "Is this the tensor that the kernel writes, and has the kernel run?"},
    {"event.untimed", "the {is_start?start|end} event was made without enable_timing=True"},
    {"event.not_ready", "nothing has waited for the events to complete",
     "record() only adds the event to the stream. Which call waits for it?"},
    {"link.no_entry", "the file has no function `{entry}`",
     "The grader calls it by this name. It is plain Python, without @triton.jit, and launches the "
     "kernel."},
    {"host.exit", "sys.exit() ended Python before the function returned",
     "Return from the function instead. The grader checks its results after it returns."},
    {"host.timeout", "Python code has reached its limit of CPU time, and is still running",
     "If this is a loop, what makes it end?"},
    {"host.waiting", "Python code is waiting, sleeping or looping, and does not return"},
    {"host.endless_calls", "Python code keeps launching or copying, and does not seem to end"},
    {"host.flood", "the code was stopped because it printed more than {bytes} bytes",
     "tl.device_print prints a line for each element, in every program."},

    {"budget.work",
     "This limit rejects code that repeats the same work many times, or\nwhose tiles are mostly "
     "masked off."},
    {"budget.span",
     "This limit rejects code in which a few programs do the whole job, one\nstep after "
     "another.{launches? The spans of all the launches are added.}"},
    {"rerun.by_host",
     "{buffer?`{buffer}`|the result} was computed in Python, and must be computed by kernels",
     "Python code may allocate, copy and launch. Which kernel should do this arithmetic?"},
    {"rerun.blindfolded",
     "The grader ran the case again, so that kernels could see the data and\nPython could not. The "
     "result was then wrong."},
    {"rerun.reordered",
     "this depends on the order of the programs: it appears when they\n{reversed?run from the last "
     "to the first|take turns}"},
    {"rerun.any_order",
     "{reversed?A GPU runs programs in any order. Does one do something that must come before the "
     "others? The host code can do that before the launch.|Another program can run between your "
     "load and your store. Which single atomic operation does both?}"},

    {"pattern.last_rows", "the last {fate}",
     "{unwritten?Do the grid and the mask reach the last rows?|What is different for those rows?}"},
    {"pattern.last_columns", "the last {fate}",
     "{unwritten?Do the grid and the mask reach the last columns?|What is different for those "
     "columns?}"},
    {"pattern.head", "the first {fate}",
     "{unwritten?Which offsets does program 0 get? They start at 0.|What is different for the "
     "first elements?}"},
    {"pattern.block_0", "only program {block} is right"},
    {"pattern.one_share",
     "{blocks*program} ran, and only the elements of the first one are right. Which part of your "
     "offsets is different in each program?"},
    {"pattern.only_head", "only the first {right=1?element is|{right} elements are} right",
     "{unwritten?Compute the offsets of the first two programs by hand. Does the second start "
     "where the first ends, and do all programs together reach the end?|What changes at the first "
     "wrong element: the program, or the iteration of a loop?}"},
    {"tail.wrong", "Only the end is affected. Do the masked-off elements there change the result?"},
    {"tail.short_grid",
     "The grid has {blocks*program}, which {blocks=1?covers|cover} {covered} of the "
     "{total*element}. Does the division that gives the grid size round up?"},
    {"tail.one_short",
     "Exactly one element is missing. Do the offsets reach it, and is the mask true for it?"},
    {"tail.unwritten", "Which program should have stored them, and what stops it?"},
    {"pattern.repeating",
     "{run=1?only one element in every {period} is right|in every {period} elements, only the "
     "first {run} are right}",
     "{unwritten?{run=1?Does a program have a whole tile of neighbouring offsets, from "
     "tl.arange?|Something advances by {period} elements, but handles only {run} of them. Which "
     "two numbers in your code should be equal?}|What repeats every {period} elements in your "
     "kernel?}"},
    {"pattern.sparse", "in every {period} elements, one {fate}",
     "What repeats every {period} elements in your kernel, and what is different for the element "
     "at that place?"},
    {"pattern.by_host", "it was written from Python, not by a kernel",
     "The results must come from your kernel's own tl.store."},
    {"pattern.no_launch", "no kernel was launched",
     "Does your Python code reach its kernel[grid](...) line? Is every size of the grid greater "
     "than 0?"},
    {"pattern.no_store", "no element was ever written",
     "{stores?Does the tl.store use the right pointer?|No program stored anything. Is the mask "
     "true for any element?}"},
    {"pattern.none",
     "{unwritten?Which program should store the first of these elements? What stops it: the grid, "
     "its offsets or its mask?|Compute that element by hand, in the same way as your code. At "
     "which step does it differ from what the lesson asks for?}"},
    {"values.not_finite", "NaN or infinite",
     "Look for an overflow, 0 / 0 or inf - inf, and at the `other` of each masked load."},

    {"outcome.launch", "the grid's size was {grid/size}"},
    {"cause.not_updated", "no program stores the first of these elements",
     "Which program should update it? What stops that program: the grid, its offsets or its mask?"},
    {"cause.misplaced", "a result is stored in the wrong place",
     "That program computes one element and stores it to another. Compare the offsets of the store "
     "with those of the loads. Which of them are wrong?"},
    {"cause.transposed", "a result is transposed",
     "The row and the column are swapped. Which offsets have [:, None] and [None, :] mixed up, or "
     "is a tl.trans missing?"},
    {"cause.row_length", "`{buffer}` is {loads?read|written} with the wrong row length",
     "The index of an element is row * row stride + column. Which stride belongs to `{buffer}`?"},
    {"cause.swapped", "a row and a column of `{buffer}` are swapped",
     "Where do the rows and the columns of that load come from? Check [:, None] and [None, :], and "
     "which of the two is multiplied by the stride."},
    {"cause.shifted", "`{buffer}` is read {distance*element} {later?after|before} the right place",
     "Compute that program's offsets into `{buffer}` by hand. Where does the difference of "
     "{distance} come from?"},
    {"cause.repeated", "a term is counted more than once",
     "Which programs, or which iterations of a loop, use that same element? An element that is "
     "masked off must add zero."},
    {"cause.all_repeated", "every term is counted more than once",
     "Do several programs, elements or launches each add the same total?"},
    {"cause.not_cleared", "the result is added to what the output held before",
     "The output does not start at zero. What sets it, before the first program adds to it?"},
    {"cause.overwritten", "a sum is overwritten instead of added to",
     "Each term must be added to what is there already. Is there a `=` or a tl.store where the sum "
     "needs `+=` or a tl.atomic_add, or is the sum set to zero again between two terms?"},
    {"cause.never_loaded", "an input is missing",
     "Which program should load it? Check the offsets, the bounds of loops and the masks. Check "
     "also that the value is used, because the compiler removes a load whose value is not used."},
    {"evidence.never_loaded", "no program loads {element}"},
    {"cause.not_passed", "an input is missing",
     "It is loaded for another element of the tile, or by another program. Should a reduction or "
     "an atomic bring it here?"},
    {"cause.filler", "the {value:.6g} that masked-off elements hold changes the result",
     "Where its mask is false, a load gives its `other`. That value must not change the result. Is "
     "this true of {value:.6g}, in every step that uses it?"},
    {"cause.filler_stored", "a masked-off element is stored with the wrong value",
     "What should `other` be in that load?"},
};

}  // namespace

std::span<const Wording> triton_wordings() { return kRows; }

}  // namespace warpschool::report
