// Why the CUDA runtime refused a call.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr Wording kRows[] = {
    {"call.failed", "{call} failed: {why}"},
    {"launch.failed", "the launch{kernel? of `{kernel}`} failed: {why}"},
    {"call.error", "{is_launch?no thread ran; the error is|it returned} {error}"},

    {"place.pageable", "host memory"},
    {"place.registered", "registered host memory"},
    {"place.pinned", "pinned host memory"},
    {"place.managed", "managed memory"},
    {"place.device", "device memory"},
    {"address.null", "a null pointer"},
    {"address.unknown", "an address in no allocation"},
    {"address.freed", "`{buffer}`, which has been freed"},
    {"address.inside", "{place} (`{buffer}`)"},
    {"address.outside", "outside `{buffer}`, at byte {offset} of its {bytes}"},
    {"role.variable", "the variable"},
    {"role.argument", "an argument"},
    {"role.buffer", "the buffer"},
    {"role.source", "the source"},
    {"role.destination", "the destination"},

    {"memory.full", "{bytes} bytes do not fit in the simulated device's {mebibytes} MiB",
     "{wrapped?As a signed number, that size is negative. Did an int overflow?|Try a smaller size, "
     "and free what is no longer used.}"},
    {"memory.leak", "this line allocates {count*buffer} that are never freed, {bytes} bytes in all",
     "A program that runs for longer will fill the GPU. Can one buffer be allocated before the "
     "loop "
     "and used again? If not, free each one."},
    {"memory.cannot_register", "{bytes} bytes of {address} cannot be registered"},
    {"memory.registered_twice", "part of it is registered already"},
    {"memory.no_buffer", "{role} is {address}"},
    {"memory.too_small",
     "{role} `{buffer}` has {bytes*byte}, too few for {needed}{offset? from byte {offset} on}",
     "Compare this size with the one that was allocated. Both count bytes."},
    {"memory.null", "it was given a null pointer"},
    {"memory.no_result", "its first argument is a null pointer",
     "It needs the address of the pointer that it is to set. Is an & missing?"},
    {"memory.managed_flags", "its flags must be cudaMemAttachGlobal or cudaMemAttachHost"},
    {"memory.no_device_pointer", "it was given {address}",
     "Only memory from cudaHostAlloc or cudaHostRegister has a device pointer."},
    {"memory.not_managed", "it needs managed memory, and was given {address}"},
    {"free.unknown", "it was given {address}",
     "{was_reset?cudaDeviceReset frees everything, so call it last.|Free each of your own "
     "allocations once, and nothing else.}"},
    {"free.not_a_base", "it was given {address}, but not a pointer that an allocation returned"},
    {"free.wrong_call", "it was given {address}", "{remedy}"},
    {"free.pageable", "Memory from malloc or new goes back through free or delete."},
    {"free.registered", "Registered memory is given back by cudaHostUnregister."},
    {"free.pinned", "Pinned memory is freed by cudaFreeHost."},
    {"free.device", "Device and managed memory are freed by cudaFree."},

    {"copy.pitch", "rows of {width} bytes do not fit a pitch of {pitch}",
     "Widths and pitches count bytes, not elements."},
    {"copy.arrays", "srcArray and dstArray must be null",
     "Start from `cudaMemcpy3DParms parameters = {};`."},
    {"copy.small_symbol",
     "`{buffer}` has {bytes} bytes, too few for {needed} from byte {offset} on"},
    {"copy.wrong_direction", "the direction does not fit this function"},
    {"copy.no_direction", "the direction is not a cudaMemcpyKind"},
    {"copy.null", "{role} is a null pointer", "Was it allocated, and did the allocation succeed?"},
    {"copy.small_slice", "{role} has {rows} rows in a slice, too few for {needed}"},
    {"copy.not_on_device", "{role} should be on the device, but it is host memory",
     "{is_variable?Host code reaches a __device__ or __constant__ variable through "
     "cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress.|The destination comes "
     "first. Do the pointers match the call?}"},
    {"copy.host_overrun",
     "{call} {writes?writes|reads} {bytes} bytes of a host buffer that has at most {room}",
     "malloc and cudaMemcpy count bytes; new and std::vector count elements."},
    {"copy.variable_overrun",
     "{call} {writes?writes|reads} {bytes} bytes of the host variable `{variable}`, which has room "
     "for {room}",
     "Is the size that of this variable, in bytes? The sizeof of a pointer is not that of what it "
     "points to."},
    {"fill.no_byte", "{call} sets every byte to {byte:#x}, and no element to {value}",
     "It takes only the lowest byte of its value. To fill a buffer with any other int or float, "
     "use a kernel."},
    {"copy.never_written", "nothing has written the part of `{buffer}` that {call} brings back",
     "Is this the buffer that the kernel writes, and has the kernel run?"},

    {"device.no_attribute", "there is no attribute {attribute}"},
    {"device.no_limit", "there is no limit {limit}"},
    {"device.no_peer", "the simulator has only one device"},
    {"device.unknown", "there is no device {device}; the simulator has only device 0"},
    {"kernel.shared_limit",
     "`{kernel}` can have at most {most} bytes of dynamic shared memory, not {bytes}"},
    {"kernel.attribute", "attribute {attribute} cannot be {value} on this device"},
    {"kernel.no_threads", "a block needs at least one thread"},
    {"kernel.unknown", "the function is not a __global__ function"},
    {"kernel.not_compiled", "the kernel was not compiled for the device"},
    {"symbol.unknown", "that is not a __device__ or __constant__ variable",
     "Pass the variable itself, with no & before it and no quotes around it."},
    {"symbol.too_large", "the variable is too large"},

    {"launch.null_arguments", "the array of its arguments is a null pointer"},
    {"launch.unconfigured", "it was called without <<<blocks, threads>>>"},
    {"launch.empty_grid", "a grid of {grid/size} blocks is empty",
     "Does the division round up, and is there any work to launch?"},
    {"launch.empty_block", "a block of {block/size} threads is empty"},
    {"launch.large_block",
     "a block of {block/size} threads is too large: the most is {most} in all, and {most_in_z} in "
     "z",
     "The order is <<<blocks, threads>>>. More work needs more blocks, not larger ones."},
    {"launch.large_grid", "a grid of {grid/size} blocks is too large: the most is {most/size}"},
    {"launch.shared", "it asks for {bytes} bytes of dynamic shared memory, and may have {most}",
     "{could_fit?For more, raise cudaFuncAttributeMaxDynamicSharedMemorySize with "
     "cudaFuncSetAttribute first.|Each block gets this much. How much does one block need?}"},
    {"launch.bounds", "a block has {threads} threads, and its __launch_bounds__ allow {most}"},
    {"launch.required_block",
     "a block has {block/size} threads, and the kernel was compiled for exactly {required/size}"},
    {"launch.registers",
     "at {registers} registers a thread, a block can have {most} threads, not {threads}",
     "Use smaller blocks, or tell the compiler their size with __launch_bounds__."},
    {"launch.not_resident",
     "all {blocks} blocks must be resident at once, and this device holds {most}",
     "Size the grid from cudaOccupancyMaxActiveBlocksPerMultiprocessor."},

    {"stream.default", "the default stream cannot be destroyed"},
    {"stream.unknown", "the stream was never created, or has been destroyed"},
    {"event.unknown", "the event was never created, or has been destroyed",
     "Was cudaEventCreate called on it first?"},
    {"handle.reset", "cudaDeviceReset has destroyed the {is_stream?stream|event}",
     "A reset destroys every stream, event and allocation. Call it last, or create them again."},
    {"stream.large_window", "a window of {bytes} bytes is over the device's limit of {most}",
     "The limit is accessPolicyMaxWindowSize, in the device's properties."},
    {"stream.window", "hitRatio must be from 0 to 1, and missProp must be normal or streaming"},
    {"stream.flags", "{flags:#x} is not a valid set of flags"},
    {"event.untimed", "the {is_start?start|end} event was created with cudaEventDisableTiming"},
    {"event.unrecorded", "the {is_start?start|end} event has not been recorded"},
    {"event.not_ready", "nothing has waited for the events to happen",
     "cudaEventRecord only puts an event in the queue. Which call waits for it?"},
};

}  // namespace

std::span<const Wording> runtime_wordings() { return kRows; }

}  // namespace warpschool::report
