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
    {"overrun.others", "also out of bounds: {others: and }"},
    {"overrun.dynamic_shared",
     "The launch gave {given*byte} of dynamic shared memory, and this line needs {needed}. Does "
     "<<<...>>> have a third value, and is it in bytes?"},
    {"overrun.dynamic_or_index",
     "The launch gave {given*byte} of dynamic shared memory, and this line needs {needed}. Which "
     "is wrong: the index, or the third value in <<<...>>>, which is in bytes?"},
    {"overrun.later_blocks",
     "The first block stays inside the array, and later blocks do not. Each block has its own "
     "shared array. Does the index start from 0 in every block?"},
    {"overrun.small_array",
     "The index reaches {highest}, and must stay below {count}. Should fewer threads run this "
     "line, or is the index or the array's size wrong?"},
    {"overrun.overflow",
     "The index comes from {first} {multiplies?*|+} {second} on line {line}, which overflows a "
     "32-bit int. Compute it in size_t or long long: cast an operand, not the result."},
    {"overrun.askew",
     "This access starts in the middle of an element, so its last bytes lie outside. Does an "
     "offset count bytes where it should count elements?"},
    {"overrun.far_out", "The index is far outside the array. How is it computed?"},
    {"overrun.below_zero",
     "The index is negative. Compute it by hand for that thread. If it is a neighbour's index, "
     "what should a thread with no such neighbour do?"},
    {"overrun.wrapped",
     "The index is near 2^32. An unsigned value wraps around to such a number when it goes below "
     "zero. threadIdx and blockIdx are unsigned. Is something subtracted from them?"},
    {"overrun.straddles",
     "This {width}-byte access starts inside and ends outside. Which code handles the last "
     "elements, which are too few for one such access?"},
    {"overrun.off_by_one",
     "Only the element just past the end is accessed. The last valid index is {last}. Is there a "
     "mask? Does it keep every index on this line below the size, including the index of a "
     "neighbour?"},
    {"overrun.scaled_twice",
     "Each thread moves {group} elements, but neighbouring threads are {step} elements apart. An "
     "index on a pointer to a {width}-byte type counts in steps of {group} elements. If your index "
     "counts single elements, add it before the cast, or divide it by {group}."},
    {"access_shape.overlap",
     "Each thread moves {extent} bytes here, but neighbouring threads are only {stride} "
     "{stride=1?byte|bytes} apart, so they overlap. {is_split?If this copies a structure, what is "
     "its sizeof? A size is rounded up to the alignment (alignas), and that padding is copied "
     "too.|Should the threads be further apart, or the type narrower?}"},
    {"overrun.spare_threads",
     "Some threads have an index past the end. Which of them have no element?"},
    {"overrun.last_block",
     "Only the last block is affected. Which of its threads have no element?"},
    {"overrun.sized_in_elements",
     "The buffer has {bytes*byte} and the kernel uses {bytes*element}. Was its size multiplied by "
     "the size of an element?"},
    {"overrun.no_bound",
     "The index reaches {highest}, and must stay below {count}. {later?Each of these threads has "
     "an index inside the array at first, and outside it later. Does a loop go too far, or is an "
     "index or a mask wrong?|Compute it by hand for that thread. Is the index wrong, or should a "
     "mask have stopped the thread?}"},

    {"misaligned", "misaligned {width}-byte {access/to} {buffer}"},
    {"misaligned.by", "the address is {excess*byte} past a multiple of {width}"},
    {"misaligned.wmma",
     "Every row or column of a wmma tile must start at a multiple of 16 bytes. Is the pointer "
     "aligned to 16 bytes, and is the leading dimension a multiple of 16 bytes?"},
    {"misaligned.buffer",
     "The buffer itself starts {excess*byte} past a multiple of {width}. What should happen when a "
     "pointer is not aligned?"},
    {"misaligned.cast",
     "A cast does not move the data, so this access can start only at an index that is a multiple "
     "of {elements}. Is every offset and every row length a multiple of {elements}?"},
    {"misaligned.layout",
     "What comes before this value in the buffer, and is its size a multiple of {width} bytes?"},

    {"pointer.null", "{access} through a null pointer",
     "{is_argument?The kernel was given null for this pointer. }If this pointer is allowed to be "
     "null, test the pointer before you use it. If not, where should it have been set?"},
    {"pointer.wild", "{access} through an invalid pointer ({pointer:#x})",
     "This address is not in any allocation. Where was the pointer set? Is an index or an offset "
     "used as a pointer?"},
    {"pointer.host", "{access} through a pointer to host memory",
     "{is_argument?A kernel can access only device, managed and pinned memory. Which pointer "
     "points to the copy on the device?|The address is not in any device allocation. Copying a "
     "structure to the device does not copy the data that its pointers point to. Where did this "
     "pointer come from?}"},
    {"pointer.argument", "the pointer is argument {number} of {kernel}"},
    {"pointer.not_from_malloc",
     "free() of a pointer that malloc() did not return, or that is already freed",
     "Memory that a kernel has allocated must be freed only once, by one thread. Which thread "
     "should free it?"},
    {"pointer.freed", "{access/to} {buffer} after it was freed",
     "Which is the last kernel that needs this buffer, and where is it freed?"},
    {"pointer.local_atomic", "atomic on a thread's own local variable",
     "Atomics work on global and shared memory. Should this variable be in shared memory?"},
    {"pointer.read_only", "{access/to} {buffer}, which kernels can only read",
     "Constant memory is written from the host, with cudaMemcpyToSymbol."},

    {"undefined.load", "{access/to} {buffer} where nothing has been written"},
    {"undefined.in_part",
     "{access/to} {buffer} where only {written} of a value's {size} bytes {written=1?has|have} "
     "been written",
     "Sizes in cudaMemset and cudaMemcpy count bytes. Did the call, or a store of a narrower type, "
     "stop in the middle of this element?"},
    {"undefined.early_load", "load from {buffer} before its asynchronous copy was waited for",
     "The data of a cp.async is ready only after the thread that started the copy has committed it "
     "and waited for its group. How many groups may still be pending here?"},
    {"undefined.shuffle", "shuffle reads from a lane that does not take part in it",
     "That lane has exited, is not in the mask, or has no thread. Could every lane take part? A "
     "lane without an element can give a value that does not change the result."},
    {"undefined.variable", "use of a variable that has not been given a value",
     "A local variable is undefined until you set it. What should its first value be?"},
    {"undefined.use", "the undefined value {use} on line {line}"},
    {"use.branch", "decides a branch"},
    {"use.address", "becomes an address"},
    {"use.atomic", "goes into an atomic"},
    {"use.global_store", "is stored to global memory"},
    {"use.printed", "is printed"},
    {"undefined.local_array", "A local array is undefined until you set it. Is every element set?"},
    {"undefined.shared_sum",
     "Shared memory is undefined at the start of every block. Which threads set its first values, "
     "and does a barrier follow?"},
    {"undefined.shared",
     "Shared memory is undefined at the start of every block. Which thread should have written "
     "this element? Did a condition stop that thread?"},
    {"undefined.global_sum",
     "cudaMalloc does not set memory to zero. What should the first value of this element be?"},
    {"undefined.whole_buffer",
     "Nothing in this buffer has been written, and cudaMalloc does not set memory to zero. Should "
     "the kernel read it at all, or is a copy or a cudaMemset missing?"},
    {"undefined.part_of_buffer",
     "Only part of this buffer has been written. Did the copy (its size is in bytes) or the "
     "earlier kernel cover all of it?"},
};

}  // namespace

std::span<const Wording> memory_wordings() { return kRows; }

}  // namespace warpschool::report
