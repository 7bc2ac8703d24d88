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
    {"address.wild", "an address at which there is no memory"},
    {"address.unknown", "an address that is not in any allocation"},
    {"address.freed", "`{buffer}`, which has been freed"},
    {"address.inside", "{place} (`{buffer}`)"},
    {"address.outside", "outside `{buffer}`, at byte {offset}, although its size is {bytes*byte}"},
    {"role.variable", "the variable"},
    {"role.argument", "an argument"},
    {"role.buffer", "the buffer"},
    {"role.source", "the source"},
    {"role.destination", "the destination"},

    {"memory.full", "{bytes} bytes do not fit in the simulated device's {mebibytes} MiB",
     "{wrapped?As a signed number, that size is negative. Did an int overflow?|Try a smaller size, "
     "and free what is no longer used.}"},
    {"memory.leak",
     "this line allocates {count*buffer} that {count=1?is|are} never freed, {bytes*byte} in all",
     "If the application runs for longer, it will fill the GPU's memory. Can one buffer be "
     "allocated before the loop and used again? If not, free each one."},
    {"memory.cannot_register", "{bytes*byte} of {address} cannot be registered"},
    {"memory.registered_twice", "part of it is registered already"},
    {"memory.no_buffer", "{role} is {address}"},
    {"memory.too_small",
     "{role} `{buffer}` has {bytes*byte}, but the call needs {needed}{offset?, starting at byte "
     "{offset}}",
     "Compare this size with the one that was allocated. Both count bytes."},
    {"memory.null", "it was given a null pointer"},
    {"memory.no_result", "its first argument is a null pointer",
     "It needs the address of the pointer that it should set. Is an & missing?"},
    {"memory.managed_flags", "its flags must be cudaMemAttachGlobal or cudaMemAttachHost"},
    {"memory.no_device_pointer", "it was given {address}",
     "Only memory from cudaHostAlloc or cudaHostRegister has a device pointer."},
    {"memory.not_managed", "it needs managed memory, and was given {address}"},
    {"free.unknown", "it was given {address}",
     "{was_reset?cudaDeviceReset frees everything, so call it last.|Free each of your own "
     "allocations once, and nothing else.}"},
    {"free.not_a_base", "it was given {address}, but not a pointer that an allocation returned"},
    {"free.wrong_call", "it was given {address}", "{remedy}"},
    {"free.pageable", "Memory from malloc is freed by free, and memory from new by delete."},
    {"free.registered", "Registered memory is unregistered by cudaHostUnregister."},
    {"free.pinned", "Pinned memory is freed by cudaFreeHost."},
    {"free.device", "Device and managed memory are freed by cudaFree."},

    {"copy.pitch", "rows of {width*byte} do not fit a pitch of {pitch}",
     "Widths and pitches count bytes, not elements."},
    {"copy.arrays", "srcArray and dstArray must be null",
     "Start from `cudaMemcpy3DParms parameters = {};`."},
    {"copy.small_symbol",
     "`{buffer}` has {bytes*byte}, but the call needs {needed}, starting at byte {offset}"},
    {"copy.wrong_direction", "this function does not accept that direction"},
    {"copy.no_direction", "the direction is not a cudaMemcpyKind"},
    {"copy.null", "{role} is a null pointer", "Was it allocated, and did the allocation succeed?"},
    {"copy.small_slice", "{role} has {rows*row} in a slice, but the call needs {needed}"},
    {"copy.wild", "{role} is an invalid pointer ({pointer:#x})",
     "This address is not in any allocation. Was the pointer set, and did that call succeed?"},
    {"copy.not_on_device", "{role} should be on the device, but it is host memory",
     "{is_variable?Host code accesses a __device__ or __constant__ variable through "
     "cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress.|The destination is the "
     "first argument. Do the pointers match the call?}"},
    {"copy.host_overrun",
     "{call} {writes?writes|reads} {bytes*byte} of a host buffer that has at most {room}",
     "malloc and cudaMemcpy count bytes; new and std::vector count elements."},
    {"copy.variable_overrun",
     "{call} {writes?writes|reads} {bytes*byte} of the host variable `{variable}`, which has room "
     "for {room}",
     "Does the call give the size of this variable, in bytes? sizeof on a pointer gives the size "
     "of the pointer, not the size of the data."},
    {"fill.misaligned", "the destination is not at a multiple of {size} bytes"},
    {"fill.no_byte", "{call} sets every byte to {byte:#x}; it does not set the elements to {value}",
     "It uses only the lowest byte of its value. To fill a buffer with any other int or float, use "
     "a kernel."},
    {"copy.never_written",
     "nothing has written the part of `{buffer}` that {call} copies to the host",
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
     "a block of {block/size} threads is too large: the maximum is {most} in all, and {most_in_z} "
     "in z",
     "The order is <<<blocks, threads>>>. More work needs more blocks, not larger ones."},
    {"launch.large_grid", "a grid of {grid/size} blocks is too large: the maximum is {most/size}"},
    {"launch.shared", "it asks for {bytes} bytes of dynamic shared memory, and its limit is {most}",
     "{could_fit?For more, raise cudaFuncAttributeMaxDynamicSharedMemorySize with "
     "cudaFuncSetAttribute first.|This size is for each block, not for the whole grid. How much "
     "does one block need?}"},
    {"launch.bounds", "a block has {threads} threads, and its __launch_bounds__ allow {most}"},
    {"launch.required_block",
     "the size of a block is {block/size}, and the kernel was compiled for exactly "
     "{required/size}"},
    {"launch.registers",
     "with {registers} registers per thread, a block can have at most {most} threads, not "
     "{threads}",
     "Use smaller blocks, or tell the compiler their size with __launch_bounds__."},
    {"launch.not_resident",
     "all {blocks} blocks must be resident at once, and this device holds {most}",
     "Compute the size of the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor."},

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
    {"event.not_ready", "nothing has waited for the events to complete",
     "cudaEventRecord only adds the event to the stream. Which call waits for it?"},
};

}  // namespace

std::span<const Wording> runtime_wordings() { return kRows; }

}  // namespace warpschool::report
