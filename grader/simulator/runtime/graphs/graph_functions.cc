// Graphs and their edges.
#include <fmt/format.h>

#include <algorithm>

#include "simulator/runtime/functions.h"
#include "simulator/runtime/graphs/node_lists.h"

namespace warpschool::runtime {
namespace {

void create(Context& context, Out<GraphId> result, uint32_t flags) {
  if (flags != 0) throw Refusal(CudaError::kInvalidValue, say<"stream.flags(flags)">(flags));
  context.put(result, context.graphs.create());
}

void destroy(Context& context, GraphId graph) { context.graphs.destroy(graph); }

void clone(Context& context, Out<GraphId> result, GraphId original) {
  context.put(result, context.graphs.clone(original));
}

template <typename Test>
std::vector<NodeId> nodes_where(const Graph& graph, const Test& test) {
  std::vector<NodeId> found;
  for (const auto& [id, node] : graph) {
    if (test(node)) found.push_back(id);
  }
  return found;
}

void find_in_clone(Context& context, Out<NodeId> result, NodeId original, GraphId graph) {
  const auto found = nodes_where(context.graphs.graph(graph),
                                 [&](const Node& node) { return node.original == original; });
  if (found.empty()) throw Refusal(CudaError::kInvalidValue, say<"graph.foreign_node">());
  context.put(result, found.front());
}

void destroy_node(Context& context, NodeId node) { context.graphs.remove(node); }

void get_type(Context& context, NodeId node, Out<TaskType> type) {
  context.put(type, context.graphs.node(node).task->type);
}

template <bool kOnlyRoots>
void get_nodes(Context& context, GraphId graph, Address array, Out<uint64_t> count) {
  write_nodes(context, array, count, nodes_where(context.graphs.graph(graph), [](const Node& node) {
                return !kOnlyRoots || node.parents.empty();
              }));
}

template <bool kLast>
void get_parents(Context& context, NodeId node, Address array, Address third, Address fourth) {
  write_nodes(context, array, {after_edge_data(context, kLast, third, fourth)},
              context.graphs.node(node).parents);
}

template <bool kLast>
void get_children(Context& context, NodeId node, Address array, Address third, Address fourth) {
  write_nodes(context, array, {after_edge_data(context, kLast, third, fourth)},
              nodes_where(context.graphs.home_of(node), [&](const Node& other) {
                return std::ranges::count(other.parents, node) != 0;
              }));
}

template <bool kLast>
void get_edges(Context& context, GraphId graph, Address from, Address to, Address fourth,
               Address fifth) {
  std::vector<NodeId> parents;
  std::vector<NodeId> children;
  for (const auto& [id, node] : context.graphs.graph(graph)) {
    parents.insert(parents.end(), node.parents.begin(), node.parents.end());
    children.resize(parents.size(), id);
  }
  const Out<uint64_t> count{after_edge_data(context, kLast, fourth, fifth)};
  write_nodes(context, from, count, std::move(parents));
  write_nodes(context, to, count, std::move(children));
}

template <bool kAdds, bool kLast>
void change_edges(Context& context, GraphId id, Address from, Address to, uint64_t fourth,
                  uint64_t fifth) {
  Graph& graph = context.graphs.graph(id);
  const std::vector<NodeId> parents =
      read_nodes(context, from, after_edge_data(context, kLast, fourth, fifth));
  const std::vector<NodeId> children = read_nodes(context, to, parents.size());
  for (size_t i = 0; i < parents.size(); ++i) {
    if (parents[i] == children[i]) throw Refusal(CudaError::kInvalidValue, say<"graph.cycle">());
    check_dependencies(graph, {parents[i], children[i]});
    std::vector<NodeId>& known = graph[children[i]].parents;
    if (!kAdds) {
      if (std::erase(known, parents[i]) == 0)
        throw Refusal(CudaError::kInvalidValue, say<"graph.no_edge">());
    } else if (std::ranges::count(known, parents[i]) != 0) {
      throw Refusal(CudaError::kInvalidValue, say<"graph.edge_twice">());
    } else {
      known.push_back(parents[i]);
    }
  }
}

// In Graphviz's language. The child writes the file.
void describe(Context& context, GraphId graph, Address buffer, uint64_t room) {
  std::string text = "digraph dot {\n";
  for (const auto& [id, node] : context.graphs.graph(graph)) {
    const Task& task = *node.task;
    text += fmt::format(
        "  n{:x} [label=\"{}\"];\n", static_cast<uint64_t>(id),
        task.kernel ? context.modules.kernel(task.kernel->function).info->name : task.call);
    for (const NodeId parent : node.parents)
      text += fmt::format("  n{:x} -> n{:x};\n", static_cast<uint64_t>(parent),
                          static_cast<uint64_t>(id));
  }
  text += "}\n";
  context.write(buffer,
                std::as_bytes(std::span(text)).first(std::min<uint64_t>(text.size(), room)));
}

}  // namespace

std::vector<Function> graph_functions() {
  return {
      function<create>("cudaGraphCreate"),
      function<destroy>("cudaGraphDestroy"),
      function<clone>("cudaGraphClone"),
      function<find_in_clone>("cudaGraphNodeFindInClone"),
      function<destroy_node>("cudaGraphDestroyNode"),
      function<get_type>("cudaGraphNodeGetType"),
      function<get_nodes<false>>("cudaGraphGetNodes"),
      function<get_nodes<true>>("cudaGraphGetRootNodes"),
      function<get_parents<false>>("cudaGraphNodeGetDependencies"),
      function<get_parents<true>>("cudaGraphNodeGetDependencies_v2"),
      function<get_children<false>>("cudaGraphNodeGetDependentNodes"),
      function<get_children<true>>("cudaGraphNodeGetDependentNodes_v2"),
      function<get_edges<false>>("cudaGraphGetEdges"),
      function<get_edges<true>>("cudaGraphGetEdges_v2"),
      function<change_edges<true, false>>("cudaGraphAddDependencies"),
      function<change_edges<true, true>>("cudaGraphAddDependencies_v2"),
      function<change_edges<false, false>>("cudaGraphRemoveDependencies"),
      function<change_edges<false, true>>("cudaGraphRemoveDependencies_v2"),
      function<describe>("cudaGraphDebugDotPrint"),
      function<accept_hint>("cudaDeviceGraphMemTrim"),
  };
}

}  // namespace warpschool::runtime
