// A kernel's mistakes with addresses and undefined values.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr Wording kRows[] = {
    {"overrun", "{access} {before?before the start|past the end} of {buffer} ({extent})"},
    {"overrun.stray", "{access} outside {shared?every shared array|the thread's local arrays}"},
    {"overrun.totals", "{first};\v{threads*thread}, {bytes*byte} in all"},
    {"overrun.picture", "block {block}  {lanes}  {inside} inside, {outside} outside"},
    {"overrun.other", "the {access/to} {buffer}"},
    {"overrun.others", "also outside: {others: and }"},
    {"overrun.dynamic_shared",
     "The launch gave {given*byte} of dynamic shared memory, and this line needs {needed}. Is the "
     "third value in <<<...>>> there, and in bytes?"},
    {"overrun.dynamic_or_index",
     "The launch gave {given*byte} of dynamic shared memory, and this line needs {needed}. Which "
     "is wrong: the index, or the third value in <<<...>>>, which is in bytes?"},
    {"overrun.later_blocks",
     "The first block stays inside and later ones do not. Each block has a shared array of its "
     "own: does the index count from the start of the block?"},
    {"overrun.small_array",
     "The index reaches {highest}, and must stay below {count}. Should fewer threads come here, or "
     "is the index or the array's size wrong?"},
    {"overrun.overflow",
     "The index comes from {first} {multiplies?*|+} {second} on line {line}, which overflows a "
     "32-bit int. Compute it in size_t or long long: cast an operand, not the result."},
    {"overrun.askew",
     "This access starts in the middle of an element, so its last bytes lie outside. Is an offset "
     "in bytes where elements are meant?"},
    {"overrun.far_out", "The index is far out. How is it computed?"},
    {"overrun.below_zero",
     "The index falls below zero. Work it out for that thread. If it is a neighbour's index, what "
     "should a thread with no such neighbour do?"},
    {"overrun.wrapped",
     "The index is near 2^32, where an unsigned value below zero wraps to. threadIdx and blockIdx "
     "are unsigned: is something subtracted from them?"},
    {"overrun.straddles",
     "This {width}-byte access starts inside and ends outside. Who handles the last, incomplete "
     "group of elements?"},
    {"overrun.off_by_one",
     "Only the element just past the end is touched; the last one is at {last}. Is there a mask, "
     "and "
     "does it keep every index on this line below the size, a neighbour's too?"},
    {"overrun.scaled_twice",
     "Each thread moves {group} elements, but neighbouring threads are {step} apart. An index on a "
     "pointer to a {width}-byte type counts in steps of {group} elements. Does yours count single "
     "elements? Then add it before the cast, or divide it by {group}."},
    {"access_shape.overlap",
     "Each thread moves {extent} bytes here, but neighbouring threads are only {stride} bytes "
     "apart, "
     "so they overlap. {is_split?If this copies a structure, what is its sizeof? A size is rounded "
     "up to the alignment (alignas), and that padding is copied too.|Should the threads be further "
     "apart, or the type narrower?}"},
    {"overrun.spare_threads", "Some threads run past the end. Which of them have no element?"},
    {"overrun.last_block",
     "Only the last block is affected. Which of its threads have no element?"},
    {"overrun.sized_in_elements",
     "The buffer has {bytes} bytes and the kernel uses {bytes} elements. Was its size multiplied "
     "by the size of an element?"},
    {"overrun.no_bound",
     "The index reaches {highest}, and must stay below {count}. {later?Each of these "
     "threads is inside at first, and outside later. Does a loop go too far, or is an index or a "
     "mask wrong?|Work it out for that thread. Is it computed wrongly, or should a mask have "
     "stopped "
     "the thread?}"},

    {"misaligned", "misaligned {width}-byte {access/to} {buffer}"},
    {"misaligned.by", "the address is {excess*byte} past a multiple of {width}"},
    {"misaligned.wmma",
     "Every row or column of a wmma tile must start on a 16-byte boundary. Do the pointer and the "
     "leading dimension both keep to that?"},
    {"misaligned.buffer",
     "The buffer itself starts {excess*byte} past a multiple of {width}. What should happen when a "
     "pointer is not aligned?"},
    {"misaligned.cast",
     "A cast does not move the data: this access can start only at an index that is a multiple of "
     "{elements}. Is every offset and row length one?"},
    {"misaligned.layout",
     "What comes before this value in the buffer, and is its size a multiple of {width} bytes?"},

    {"pointer.null", "{access} through a null pointer",
     "{is_argument?The kernel was given null for this pointer. }If null may "
     "stand for \"there is none\", test the pointer before you use it. If not, where should it "
     "have "
     "been set?"},
    {"pointer.wild", "{access} through a pointer to no memory ({pointer:#x})",
     "This is no address that an allocation gave. Where was the pointer set, or is it an index or "
     "an offset that was taken for one?"},
    {"pointer.host", "{access} through a pointer to host memory",
     "{is_argument?A kernel can reach only device, managed and pinned memory. Which pointer holds "
     "the device's copy?|The address is in no device allocation. Copying a structure to the device "
     "does not copy what its pointers point to: where did this one come from?}"},
    {"pointer.argument", "the pointer is argument {number} of {kernel}"},
    {"pointer.not_from_malloc",
     "free() of a pointer that malloc() did not give, or that is freed already",
     "Exactly one thread may free what a kernel has allocated. Which one?"},
    {"pointer.freed", "{access/to} {buffer} after it was freed",
     "Which is the last kernel that needs this buffer, and where is it freed?"},
    {"pointer.local_atomic", "atomic on a thread's own local variable",
     "Atomics work on global and shared memory. Should this variable be shared?"},
    {"pointer.read_only", "{access/to} {buffer}, which kernels can only read",
     "Constant memory is written from the host, with cudaMemcpyToSymbol."},

    {"undefined.load", "{access/to} {buffer} where nothing has been written"},
    {"undefined.in_part",
     "{access/to} {buffer} where only {written} of a value's {size} bytes {written=1?has|have} "
     "been "
     "written",
     "Sizes in cudaMemset and cudaMemcpy count bytes. Did the call, or a store of a narrower type, "
     "stop in the middle of this element?"},
    {"undefined.early_load", "load from {buffer} before its asynchronous copy was waited for",
     "The data of a cp.async is there only after the thread that started it has committed it and "
     "waited for its group. How many groups may still be pending here?"},
    {"undefined.shuffle", "shuffle reads from a lane that does not take part in it",
     "That lane has exited, is outside the mask or has no thread. Could every lane take part, with "
     "a neutral value where it has no element?"},
    {"undefined.variable", "use of a variable that has not been given a value",
     "A local variable starts undefined. What should this one start from?"},
    {"undefined.use", "the undefined value {use} on line {line}"},
    {"use.branch", "decides a branch"},
    {"use.address", "becomes an address"},
    {"use.atomic", "goes into an atomic"},
    {"use.global_store", "is stored to global memory"},
    {"use.printed", "is printed"},
    {"undefined.local_array", "A local array starts undefined. Is every element set?"},
    {"undefined.shared_sum",
     "Shared memory starts undefined in every block. Who clears it, and does a barrier follow?"},
    {"undefined.shared",
     "Shared memory starts undefined in every block. Which thread should have written this "
     "element, and did its guard let it?"},
    {"undefined.global_sum", "cudaMalloc does not clear memory. What should this start from?"},
    {"undefined.whole_buffer",
     "Nothing in this buffer has been written, and cudaMalloc does not clear memory. Should the "
     "kernel read it at all, or is a copy or a cudaMemset missing?"},
    {"undefined.part_of_buffer",
     "Only part of this buffer has been written. Did the copy (its size is in bytes) or the "
     "earlier kernel cover all of it?"},
};

}  // namespace

std::span<const Wording> memory_wordings() { return kRows; }

}  // namespace warpschool::report
