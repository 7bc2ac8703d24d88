#include "simulator/runtime/graphs/node_lists.h"

namespace warpschool::runtime {
namespace {

void check_count(uint64_t count) {
  constexpr uint64_t kMostNodes = 1 << 20;
  if (count > kMostNodes) throw Refusal(CudaError::kInvalidValue, say<"graph.count(count)">(count));
}

}  // namespace

std::vector<NodeId> read_nodes(Context& context, Address array, uint64_t count) {
  check_count(count);
  std::vector<NodeId> nodes(count);
  if (count != 0) context.read(array, std::as_writable_bytes(std::span(nodes)));
  return nodes;
}

void write_nodes(Context& context, Address array, Out<uint64_t> count, std::vector<NodeId> nodes) {
  if (array == 0) return context.put(count, nodes.size());
  const auto room = context.get<uint64_t>(count.address);
  check_count(room);
  context.put(count, std::min<uint64_t>(room, nodes.size()));
  nodes.resize(room);
  context.write(array, std::as_bytes(std::span(nodes)));
}

}  // namespace warpschool::runtime
