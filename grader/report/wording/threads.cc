// A kernel's races and divergence, and what ends a launch early.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr Wording kRows[] = {
    {"race",
     "{access/to} {buffer} races with {same_line?another thread's {other} here|the {other} on line "
     "{line}}"},
    {"race.same_value", "several threads store the same value to one element of {buffer}"},
    {"race.first", "first at {element}, where nothing orders these two;\v{threads*thread}"},
    {"race.side",
     "  {access:<6} on line {line}{file? of {file}} by block {block}, thread {thread}"},
    {"race.harmless", "That is harmless while the values are equal. Would one thread be enough?"},
    {"race.lost_update",
     "Many threads update one element, and each may overwrite what another has just written. "
     "Should each have its own, or should the update be atomic?"},
    {"race.blocks_collide",
     "Two blocks write the same element. Does the index depend on the block?"},
    {"race.across_blocks",
     "Blocks run in any order, and __syncthreads() holds only within one. Should the second step "
     "be a launch of its own, or write to another buffer?"},
    {"race.no_fence",
     "The atomic or flag on line {flag} tells this block that the other has gone on, but it does "
     "not order other memory. Put a __threadfence() between line {earlier} and the write that "
     "gives "
     "the signal."},
    {"race.threads_collide", "Two threads write the same element. Should their indices differ?"},
    {"race.volatile",
     "The lanes of a warp need not run in step, and volatile does not make them. Where would "
     "__syncwarp() separate the reads from the writes?"},
    {"race.no_barrier",
     "Either may come first. Where would a __syncthreads() make every thread finish the one before "
     "any starts the other?"},
    {"alias", "store to `{array}` overwrites `{other}`: the two arrays are the same memory",
     "Every extern __shared__ array starts at the same address. Declare one, and give the second a "
     "pointer into it, past the end of the first."},
    {"alias.load", "line {line} then loads the element from `{other}`"},

    {"operation.barrier", "barrier"},
    {"operation.shuffle", "shuffle"},
    {"operation.syncwarp", "__syncwarp"},
    {"operation.reduction", "warp reduction"},
    {"operation.other", "{opcode}"},
    {"divergence.split", "threads of one block wait at different barriers",
     "Every thread that is still running must reach the same __syncthreads(). Does a condition or "
     "a loop around one depend on the thread?"},
    {"divergence.skipped_round",
     "part of a warp skips this barrier, which it came to in an earlier round",
     "These threads then exit, so a recent GPU lets the others go on. With a later barrier, or on "
     "an "
     "older GPU, that would go wrong. Can every thread run every round, with the guard around the "
     "work alone?"},
    {"divergence.waiting", "block {block} has {threads*thread} at the {operation} on line {line}"},
    {"divergence.deadlock", "{operation} waits for threads that never come",
     "{at_barrier?Do as many threads arrive as this barrier was told to expect?|Every live lane of "
     "the mask must come here. Can this be moved out of the branch, or does the mask name too many "
     "lanes?}"},
    {"divergence.outside_mask", "{operation} by lanes that its mask {mask:#x} leaves out",
     "The mask has one bit for each of a warp's 32 lanes, and must name every lane that calls. "
     "Which lanes get here?"},
    {"divergence.mask_picture", "warp {warp}  {lanes}  {in_mask} in the mask, {left_out} left out"},
    {"divergence.partial_warp", "{operation} by only {lanes} of a warp's 32 lanes",
     "The 32 lanes hold a matrix between them. Is the block made of whole warps, and does every "
     "guard around this treat a warp's lanes alike?"},
    {"divergence.warp_picture", "warp {warp}  {lanes}"},

    {"stop.assert", "assertion failed: {condition}",
     "The kernel stopped here. Which values does this thread have, and who gave them?"},
    {"stop.stack_overflow", "the thread's stack overflows",
     "Does the recursion reach its base case, and are the local arrays small?"},
    {"stop.bad_call", "call through a pointer to no device function",
     "An address taken on the host, like an object with virtual functions that was built there, "
     "means nothing on the device."},
    {"stop.unsupported", "the simulator does not support {what}",
     "This is a limit of the simulator, and need not be a mistake."},
    {"stop.endless_loop", "this loop shows no sign of ending",
     "What should change each time round, and does it for this thread?"},
    {"stop.endless_wait", "this loop waits for something that never happens",
     "{gpu_is_full?The GPU is full of waiting blocks, so the others cannot start. Blocks may wait "
     "for each other only in a cooperative launch.|Which thread should change what it reads, and "
     "can that thread get there?}"},
    {"stop.too_long", "the launch is too long for the simulator's limit",
     "Blocks were still finishing, so it may just be large. Try a smaller size."},
    {"stop.long_loop", "this loop is too long for the simulator's limit",
     "It was getting nearer to its end. Does one thread do work that many should share, or is the "
     "bound larger than you meant?"},
    {"stop.trap", "the kernel trapped",
     "{cooperative?|A trap comes from __trap() or from a library that refuses its input, as "
     "grid.sync() does outside a cooperative launch.}"},
    {"stop.limit", "stopped in {who};\vthe limit is {steps} steps"},
    {"stop.progress", "{finished} of {blocks*block} had finished"},
};

}  // namespace

std::span<const Wording> thread_wordings() { return kRows; }

}  // namespace warpschool::report
