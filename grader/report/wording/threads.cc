// A kernel's races and divergence, and what ends a launch early.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr Wording kRows[] = {
    {"race",
     "{access/to} {buffer} races with {same_line?another thread's {other} here|the {other} on line "
     "{line}}"},
    {"race.same_value", "several threads store the same value to one element of {buffer}"},
    {"race.first",
     "first at {element}, where these two can happen in any order;\v{threads*thread}"},
    {"race.side",
     "  {access:<6} on line {line}{file? of {file}} by block {block}, thread {thread}"},
    {"race.harmless",
     "This does no harm as long as the values are equal. Would one thread be enough?"},
    {"race.lost_update",
     "Many threads update one element, and each may overwrite what another has just written. "
     "Should each thread have its own element, or should the update be atomic?"},
    {"race.blocks_collide",
     "Two blocks write the same element. Does the index depend on blockIdx?"},
    {"race.across_blocks",
     "Blocks run in any order, and __syncthreads() waits only for the threads of one block. Should "
     "the second step be a separate launch, or should it write to another buffer?"},
    {"race.no_fence",
     "The atomic or flag on line {flag} signals from one block to the other, but it does not order "
     "their accesses to other memory. Put a __threadfence() between line {earlier} and the write "
     "that gives the signal."},
    {"race.threads_collide",
     "Two threads write the same element. Should they have different indices?"},
    {"race.volatile",
     "The threads of a warp do not always run at the same time, and `volatile` does not change "
     "that. Where would a __syncwarp() separate the reads from the writes?"},
    {"race.no_barrier",
     "Either access may happen first. Where would a __syncthreads() make all threads finish the "
     "first access before any thread starts the second?"},
    {"alias", "store to `{array}` overwrites `{other}`: the two arrays are the same memory",
     "Every extern __shared__ array starts at the same address. Declare only one such array. For "
     "the second array, use a pointer into it that starts after the end of the first."},
    {"alias.load", "line {line} then loads the element from `{other}`"},

    {"operation.barrier", "barrier"},
    {"operation.shuffle", "shuffle"},
    {"operation.syncwarp", "__syncwarp"},
    {"operation.reduction", "warp reduction"},
    {"operation.other", "{opcode}"},
    {"divergence.split", "threads of one block wait at different barriers",
     "Every thread that is still running must reach the same __syncthreads(). Is one of them "
     "inside an `if` or a loop whose condition depends on the thread?"},
    {"divergence.skipped_round",
     "some threads of a warp skip this barrier, which they reached in an earlier iteration",
     "These threads then exit, so a recent GPU lets the others continue. This would fail on an "
     "older GPU, or if another barrier came later. Can every thread run every iteration, with the "
     "`if` around the work but not around the barrier?"},
    {"divergence.waiting", "block {block} has {threads*thread} at the {operation} on line {line}"},
    {"divergence.deadlock", "{operation} waits for threads that never arrive",
     "{at_barrier?Does the number of threads that arrive equal the number that this barrier "
     "expects?|Every lane in the mask that has not exited must reach this line. Can you move it "
     "out of the branch, or does the mask have too many lanes?}"},
    {"divergence.outside_mask", "{operation} by lanes that are not in its mask {mask:#x}",
     "The mask has one bit for each of a warp's 32 lanes, and must include every lane that makes "
     "the call. Which lanes reach this line?"},
    {"divergence.mask_picture", "warp {warp}  {lanes}  {in_mask} in the mask, {left_out} left out"},
    {"divergence.partial_warp", "{operation} by only {lanes} of a warp's 32 lanes",
     "Each of the 32 lanes holds a part of the matrix. Is the number of threads in a block a "
     "multiple of 32? Is every condition around this line the same for all lanes of a warp?"},
    {"divergence.warp_picture", "warp {warp}  {lanes}"},

    {"stop.assert", "assertion failed: {condition}",
     "The kernel stopped here. Which values does this thread have, and where do they come from?"},
    {"stop.stack_overflow", "the thread's stack overflows",
     "Does the recursion reach its base case, and are the local arrays small?"},
    {"stop.bad_call", "call through a pointer that does not point to a device function",
     "The address of a function that is taken on the host is not valid on the device. The same is "
     "true for the virtual functions of an object that was constructed on the host."},
    {"stop.unsupported", "the simulator does not support {what}",
     "This is a limit of the simulator. Your code may be correct."},
    {"stop.endless_loop", "this loop does not seem to end",
     "Which value should change in each iteration? Does it change for this thread?"},
    {"stop.endless_wait", "this loop waits for something that never happens",
     "{gpu_is_full?The GPU is full of waiting blocks, so the others cannot start. Blocks may wait "
     "for each other only in a cooperative launch.|Which thread should change the value that this "
     "loop reads? Can that thread reach its store?}"},
    {"stop.too_long", "the launch is too long for the simulator's limit",
     "Blocks were still finishing, so the launch may be correct and only too large. Try a smaller "
     "size."},
    {"stop.long_loop", "this loop is too long for the simulator's limit",
     "The loop was getting nearer to its end. Does one thread do work that many threads should "
     "share, or is the loop's bound larger than you meant?"},
    {"stop.trap", "the kernel trapped",
     "{cooperative?|A trap is an instruction that stops the kernel. It comes from __trap(), or "
     "from a library function that refuses its input. For example, grid.sync() traps outside a "
     "cooperative launch.}"},
    {"stop.limit", "stopped in {who};\vthe limit is {steps*instruction}"},
    {"stop.progress", "{finished} of {blocks*block} had finished"},
};

}  // namespace

std::span<const Wording> thread_wordings() { return kRows; }

}  // namespace warpschool::report
