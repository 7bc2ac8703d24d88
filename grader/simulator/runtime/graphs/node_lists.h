#pragma once

#include "simulator/runtime/context.h"

// Arrays of nodes in the program's memory.
namespace warpschool::runtime {

std::vector<NodeId> read_nodes(Context& context, Address array, uint64_t count);

// With no array, gives the count. Otherwise `count` first says how many the array holds.
void write_nodes(Context& context, Address array, Out<uint64_t> count, std::vector<NodeId> nodes);

// CUDA 13, like a function's last version in CUDA 12, has an array of data for the edges before
// some parameter. Returns that parameter. Every edge is taken as a full dependency.
inline uint64_t after_edge_data(const Context& context, bool is_last_version, uint64_t first,
                                uint64_t second) {
  return is_last_version || context.modules.is_from_cuda_13() ? second : first;
}

}  // namespace warpschool::runtime
