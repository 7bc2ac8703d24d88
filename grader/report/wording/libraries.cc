// Graphs, capture and cuBLAS.
#include "report/wording/table.h"

namespace warpschool::report {
namespace {

constexpr Wording kRows[] = {
    {"graph.unknown", "the graph was never created, or has been destroyed",
     "If it comes from cudaStreamEndCapture, did that call succeed?"},
    {"graph.unknown_node", "the node was never added, or has been destroyed with its graph"},
    {"graph.unknown_executable", "the graph was never instantiated, or has been destroyed",
     "Did cudaGraphInstantiate succeed, and is this its result?"},
    {"graph.foreign_node", "a node that it names is not in this graph"},
    {"graph.foreign_memory",
     "a graph can free only memory that a graph allocates, and this is {address}"},
    {"graph.edge_twice", "the same dependency is given twice"},
    {"graph.no_edge", "there is no such dependency"},
    {"graph.cycle", "the graph's dependencies form a cycle",
     "An edge goes from the node that runs first to the one that waits for it."},
    {"graph.count", "{count} is not a possible number of nodes"},
    {"graph.node_type", "the node has the wrong type for this call"},
    {"graph.element_size", "elementSize must be 1, 2 or 4, and is {size}"},
    {"unsupported.graph_size", "the simulator does not support more than {nodes} nodes in graphs"},
    {"unsupported.node_type",
     "the simulator does not support conditional nodes or semaphores in graphs"},

    {"capture.legacy", "the default stream cannot be captured",
     "Create a stream, or use cudaStreamPerThread."},
    {"capture.twice", "the stream is being captured already"},
    {"capture.none", "the stream is not being captured"},
    {"capture.other_stream", "the capture began in another stream",
     "Make the first stream wait for this one with an event. Then end the capture in the first "
     "stream."},
    {"capture.other_thread", "the capture began in another host thread"},
    {"capture.unjoined", "another stream has captured work that this stream does not wait for",
     "Record an event at the end of each other stream, and make this stream wait for it."},
    {"capture.implicit",
     "it uses the default stream, which would wait for a stream that is being captured",
     "Use the captured stream for every launch, copy and cuBLAS handle, and use the Async calls."},
    {"capture.isolation", "a captured stream cannot wait for an event from outside its capture"},
    {"capture.merge", "the event belongs to another capture"},
    {"capture.event",
     "the event was last recorded in a capture, where it is only an edge of the graph",
     "To time a graph or to wait for it, record events before and after cudaGraphLaunch."},
    {"capture.wait", "the host cannot wait for the GPU during a capture",
     "Captured work does not run until the graph is launched. Wait after cudaGraphLaunch."},
    {"capture.graph_launch", "the launch of a graph cannot be captured",
     "Add it as a child graph node."},
    {"capture.callback", "it cannot be captured", "Use cudaLaunchHostFunc."},
    {"capture.unsafe", "it is not allowed during a capture",
     "It would happen now, and not in the graph. Allocate before the capture and free after it, or "
     "use cudaMallocAsync and cudaFreeAsync."},

    {"unsupported.cublas_here", "cuBLAS (`{call}`) is not available in an exercise",
     "Here your own kernels have to do the work."},
    {"unsupported.cublas_type",
     "the simulator does not support complex or 8-bit float types in cuBLAS"},
    {"unsupported.cublas_repeats",
     "the simulator does not support a count of {count} with a stride of 0",
     "Are the arguments in the right order?"},
    {"blas.no_handle", "the handle was never created, or has been destroyed",
     "Was cublasCreate called first, and did it succeed?"},
    {"blas.argument", "`{name}` cannot be {value}"},
    {"blas.null", "`{name}` is a null pointer"},
    {"blas.leading_dimension", "`{name}` is {value}, and must be at least {least}",
     "cuBLAS stores a matrix column by column, so a leading dimension must be at least the number "
     "of rows as stored. For row-major matrices, compute B times A: swap A with B, and m with n."},
    {"blas.types",
     "cuBLAS has no matrix product for this combination of data types and compute type"},
    {"blas.shape",
     "`{name}` is {is_vector?{columns*element}, {step} apart|{rows} x {columns} as stored, with "
     "leading dimension {step}}, and so covers {bytes*byte}"},
    {"blas.overrun",
     "{call} {writes?writes|reads} past the end of `{buffer}`, which has {room*byte} from the "
     "given "
     "pointer to its end",
     "Compare the sizes, the leading dimension or stride, and the type with the allocation. cuBLAS "
     "stores a matrix column by column."},
    {"blas.pointer", "{call} was given {address} for `{name}`",
     "cuBLAS runs kernels, so its matrices and vectors must be in device or managed memory."},
    {"blas.undefined", "{call} reads `{buffer}` where nothing has been written",
     "{is_result?With a beta other than 0, the old result is read too. Set it first, or pass "
     "0.|Did the copy (its size is in bytes) or the earlier kernel cover all of it?}"},
    {"blas.element",
     "first at {is_vector?element {column}|row {row}, column {column}} of `{name}`"},
};

}  // namespace

std::span<const Wording> library_wordings() { return kRows; }

}  // namespace warpschool::report
