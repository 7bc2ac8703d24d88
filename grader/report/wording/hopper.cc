// Mistakes with clusters, mbarriers, bulk copies, tensor maps and wgmma.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr Wording kRows[] = {
    {"access.copy_from", "bulk copy"},
    {"access.copy_from/to", "bulk copy from"},
    {"access.copy_to", "bulk copy"},
    {"access.copy_to/to", "bulk copy to"},
    {"access.remote_store", "asynchronous store"},
    {"access.remote_store/to", "asynchronous store to"},
    {"access.wgmma", "wgmma"},
    {"access.wgmma/to", "wgmma's read of"},
    {"race.unfenced",
     "{access/to} {buffer} may not see the {other} on line {line}: there is no proxy fence between "
     "them"},
    {"race.proxy_fence",
     "TMA and wgmma access shared memory through the async proxy, and a barrier alone does not "
     "order them after ordinary stores. Does each thread that writes run fence.proxy.async after "
     "its stores, and before the barrier?"},
    {"race.copy_in",
     "A copy is complete only when the phase of its mbarrier has ended. Has this thread waited for "
     "that barrier and that phase, and does the barrier expect all the bytes of the copy?"},
    {"race.copy_out",
     "A copy to global memory reads its source until cp.async.bulk.wait_group.read, and writes "
     "until cp.async.bulk.wait_group. Has the thread that started it committed it and waited, and "
     "have the others waited for that thread?"},
    {"race.copy_from_cluster",
     "A copy to another block reads its source until the phase of that block's mbarrier has ended, "
     "and a copy to global memory until cp.async.bulk.wait_group.read. Does this thread wait for a "
     "thread that knows that the copy has finished reading?"},
    {"race.unpromised",
     "this wgmma reads what other warps copied to {buffer} on line {line}, with no barrier between "
     "the two"},
    {"race.warpgroup_meets",
     "This works on Hopper, because a wgmma starts only when all four warps have reached it. PTX "
     "does not promise that. Should __syncthreads() follow cp.async.wait_group?"},
    {"race.wgmma_reads",
     "A wgmma may read its operands until wgmma.wait_group has waited for its group. Is the stage "
     "released only after that wait, and is it refilled only after every consumer has released it? "
     "Or did the wgmma not wait for this copy?"},
    {"race.refilled",
     "The tile is refilled while it may still be read. What makes the thread that starts the copy "
     "wait until every reader has finished? Or did the reader not wait for this copy?"},
    {"race.copied_over",
     "The tile is refilled before its last copy is known to be complete. What makes the thread "
     "that starts the copy wait until the tile has been filled and read?"},
    {"race.same_copy",
     "Several threads start a copy to the same place. One thread's instruction moves a whole tile. "
     "Should only one thread run this line?"},
    {"race.started_early",
     "What makes this thread wait until every writer has finished? That needs a barrier, and for "
     "shared memory a fence.proxy.async before it."},
    {"race.across_cluster",
     "__syncthreads() waits only for the threads of one block. Where would a cluster.sync() make "
     "all blocks finish the first access before any block starts the second?"},
    {"wgmma.read_early",
     "an accumulator is read while the wgmma on line {line} may still be writing it",
     "The result is ready only after a wgmma.commit_group, and then a wgmma.wait_group that waits "
     "for that group."},
    {"wgmma.overwritten",
     "an accumulator of the wgmma on line {line} was overwritten before this wait",
     "Until wgmma.wait_group has waited for its group, only another wgmma may use these "
     "accumulators."},
    {"divergence.warpgroup",
     "All 128 threads of a warpgroup must run each wgmma instruction. A warpgroup is four "
     "consecutive warps, and the number of its first warp is a multiple of four. Does a condition, "
     "or the size of the block, leave some threads out?"},

    {"operation.cluster_barrier", "cluster barrier"},
    {"neighbour",
     "{access/to} {buffer} in the block of rank {rank}, which may {late?have exited|not have "
     "started}",
     "{late?A block's shared memory is released when the block exits. Should every block wait in "
     "cluster.sync() before it exits?|Should a cluster.sync() come before the first access to "
     "another block?}"},
    {"overrun.no_such_block",
     "The address is in the block of rank {rank}, and the cluster has {blocks*block}. Was the "
     "kernel launched with the cluster size that it needs?"},

    {"mbarrier", "{is_part?at byte {offset} of }`{variable}`"},
    {"mbarrier.bytes",
     "this wait never ends: the mbarrier {barrier} expects {expected*byte}, and {arrived} arrived",
     "expect_tx must give exactly the number of bytes that the copies of this phase write. A "
     "tensor copy always writes its whole box, even if part of the box is outside the tensor."},
    {"mbarrier.remote", "this mbarrier is in another block, the one of rank {rank}",
     "Only the block that owns an mbarrier may initialise it or wait for it. Other blocks may only "
     "arrive at it and count bytes."},
    {"mbarrier.apart",
     "the destination is in the block of rank {destination}, and the mbarrier in the block of rank "
     "{barrier}",
     "PTX requires both to be in the same block. Hopper uses the destination's mbarrier anyway. "
     "Were both addresses mapped to that rank?"},
    {"mbarrier.announced", "the expected bytes were given on line {line}"},
    {"mbarrier.arrivals",
     "this wait never ends: the mbarrier {barrier} expects {expected*arrival} in this phase, and "
     "has had {arrived}",
     "Each thread that arrives counts once. Does the count in mbarrier.init equal the number of "
     "such threads? Does the wait name the right phase? The parity changes each time that the "
     "barrier is used. A thread that should arrive may also be waiting at another barrier. "
     "Check that barrier's count too: if it is too small, phases end early and a wait can miss "
     "one."},

    {"overrun.bulk",
     "{shared?Is the array large enough for the whole box or operand, and does a descriptor give "
     "the right strides?|Sizes of bulk copies and strides of tensor maps count bytes, and a map's "
     "first size is the length of a row. Do they describe this buffer?}"},
    {"misaligned.bulk",
     "A bulk copy needs addresses that are multiples of 16. For a tensor copy, the address in "
     "shared memory must be a multiple of 128, and the address of the tensor map a multiple of 64. "
     "Is an alignas missing?"},
    {"bulk.size", "bulk copy of {bytes*byte}, which is not a multiple of 16",
     "Which code copies the last bytes, which are fewer than 16?"},
    {"bulk.mask",
     "the multicast mask {mask:#x} names a block that a cluster of {blocks*block} does not have",
     "Bit i of the mask stands for the block of rank i."},
    {"bulk.outlives_block", "the block may exit while this bulk copy still uses its shared memory",
     "Which thread waits for the copy before it exits?"},
    {"box.misaligned",
     "the box of this tensor copy starts at byte {byte} of a row, which is not a multiple of 16",
     "The first coordinate is the position along a row. This coordinate times the size of an "
     "element must be a multiple of 16."},
    {"box.negative", "tensor store at the coordinate {coordinate}",
     "Only a load may have a negative coordinate."},
    {"map.wrong_space", "the tensor map is in local or shared memory, where TMA cannot read it",
     "Declare the kernel's parameter as `const __grid_constant__ CUtensorMap`, and pass it to "
     "other functions by pointer or by reference."},
    {"map.none", "this tensor copy is given something that is not a tensor map",
     "Did cuTensorMapEncodeTiled succeed, and is this the address of the map that it made?"},
    {"map.dimensions", "tensor copy with {given*coordinate}, for a map of {wanted*dimension}"},

    {"map.range", "{name}{indexed?[{index}]} is {value}, and must be from {least} to {most}"},
    {"map.misplaced", "the CUtensorMap itself is not at a multiple of 64 bytes"},
    {"map.address", "the tensor starts {excess*byte} past a multiple of 16"},
    {"map.stride", "globalStrides[{index}] is {bytes}, which is not a multiple of 16",
     "Strides count bytes, and globalStrides[0] is the stride of the second dimension. A row may "
     "need padding."},
    {"map.row", "a row of the box has {bytes*byte}, which is not a multiple of 16",
     "boxDim[0] is the dimension along a row."},
    {"map.size", "the box has {bytes*byte}, and shared memory has {most}"},
    {"map.swizzle", "a row of the box has {bytes*byte}, and this swizzle allows {span}",
     "Copy a wider tile as several boxes."},
    {"map.fill", "only floating-point elements can be filled with NaN"},

    {"launch.no_cluster", "the size of a cluster is needed, and none is given"},
    {"launch.required_cluster",
     "the size of a cluster is {cluster/size}, and the kernel was compiled for exactly "
     "{required/size}"},
    {"launch.large_cluster",
     "a cluster cannot have {cluster/size} blocks: it needs from 1 to {most}"},
    {"launch.partial_cluster",
     "a grid of size {grid/size} is not made of whole clusters of size {cluster/size}",
     "The grid counts blocks, not clusters. Round it up to a multiple of the cluster's size."},
    {"unsupported.needs_hopper",
     "{is_launch?thread block clusters|tensor maps} need compute capability 9.0",
     "Run it with --arch sm_90a."},
    {"unsupported.driver_function", "the simulator does not support the driver's function `{name}`",
     "This is not a mistake in your code. With a GPU, use --backend gpu."},
};

}  // namespace

std::span<const Wording> hopper_wordings() { return kRows; }

}  // namespace warpschool::report
