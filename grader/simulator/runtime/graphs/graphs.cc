#include "simulator/runtime/graphs/graphs.h"

#include <algorithm>
#include <set>

#include "simulator/runtime/refusal.h"

namespace warpschool::runtime {
namespace {

constexpr size_t kMostNodes = 500'000;

void check_size(size_t nodes) {
  if (nodes <= kMostNodes) return;
  throw Halt(results::FindingKind::kUnsupported, say<"unsupported.graph_size(nodes)">(kMostNodes));
}

}  // namespace

Plan plan_of(const Graph& graph) {
  std::map<NodeId, std::vector<NodeId>> children;
  std::map<NodeId, size_t> waiting_for;
  std::set<NodeId> ready;
  for (const auto& [id, node] : graph) {
    for (const NodeId parent : node.parents) children[parent].push_back(id);
    waiting_for[id] = node.parents.size();
    if (node.parents.empty()) ready.insert(id);
  }
  Plan plan;
  std::map<NodeId, size_t> places;
  while (!ready.empty()) {
    const NodeId id = ready.extract(ready.begin()).value();
    places[id] = plan.size();
    Step& step = plan.emplace_back(Step{id, graph.at(id).task});
    for (const NodeId parent : graph.at(id).parents) step.parents.push_back(places.at(parent));
    for (const NodeId child : children[id]) {
      if (--waiting_for[child] == 0) ready.insert(child);
    }
  }
  if (plan.size() != graph.size()) throw Refusal(CudaError::kInvalidValue, say<"graph.cycle">());
  return plan;
}

Plan flattened(const Plan& plan) {
  Plan flat;
  std::vector<size_t> places;
  for (Step step : plan) {
    for (size_t& parent : step.parents) parent = places[parent];
    if (step.task->child) {
      // The step itself stays, to join the child's steps.
      const std::vector<size_t> before = step.parents;
      const size_t first = flat.size();
      check_size(first + step.task->child->size());
      for (Step inner : *step.task->child) {
        for (size_t& parent : inner.parents) parent += first;
        if (inner.parents.empty()) inner.parents = before;
        step.parents.push_back(flat.size());
        flat.push_back(std::move(inner));
      }
    }
    places.push_back(flat.size());
    flat.push_back(std::move(step));
  }
  return flat;
}

void check_dependencies(const Graph& graph, const std::vector<NodeId>& nodes) {
  std::set<NodeId> seen;
  for (const NodeId node : nodes) {
    if (!graph.contains(node)) throw Refusal(CudaError::kInvalidValue, say<"graph.foreign_node">());
    if (!seen.insert(node).second)
      throw Refusal(CudaError::kInvalidValue, say<"graph.edge_twice">());
  }
}

void Graphs::count(size_t nodes) { check_size(size_ += nodes); }

GraphId Graphs::create() { return graphs_.try_emplace(GraphId{next_handle()}).first->first; }

GraphId Graphs::clone(GraphId original) {
  const Graph& nodes = graph(original);
  const GraphId copy = create();
  std::map<NodeId, NodeId> clones;
  for (const auto& [id, each] : nodes) clones[id] = add(copy, {}, each.task);
  for (const auto& [id, each] : nodes) {
    Node& made = node(clones[id]);
    made.original = id;
    for (const NodeId parent : each.parents) made.parents.push_back(clones[parent]);
  }
  return copy;
}

void Graphs::destroy(GraphId id) {
  for (const auto& [node, contents] : graph(id)) homes_.erase(node);
  size_ -= graph(id).size();
  graphs_.erase(id);
}

Graph& Graphs::graph(GraphId id) {
  const auto found = graphs_.find(id);
  if (found == graphs_.end()) throw Refusal(CudaError::kInvalidValue, say<"graph.unknown">());
  return found->second;
}

NodeId Graphs::add(GraphId id, std::vector<NodeId> parents, std::shared_ptr<const Task> task) {
  check_dependencies(graph(id), parents);
  count(1);
  const NodeId node{next_handle()};
  graph(id)[node] = {std::move(task), std::move(parents)};
  homes_[node] = id;
  return node;
}

void Graphs::remove(NodeId id) {
  Graph& nodes = home_of(id);
  nodes.erase(id);
  for (auto& [other, node] : nodes) std::erase(node.parents, id);
  homes_.erase(id);
  --size_;
}

Graph& Graphs::home_of(NodeId id) {
  const auto found = homes_.find(id);
  if (found == homes_.end()) throw Refusal(CudaError::kInvalidValue, say<"graph.unknown_node">());
  return graph(found->second);
}

ExecutableId Graphs::instantiate(GraphId id) {
  Plan plan = plan_of(graph(id));
  count(plan.size());
  return executables_.emplace(ExecutableId{next_handle()}, Executable{std::move(plan)})
      .first->first;
}

void Graphs::destroy(ExecutableId id) {
  size_ -= executable(id).plan.size();
  executables_.erase(id);
}

Executable& Graphs::executable(ExecutableId id) {
  const auto found = executables_.find(id);
  if (found != executables_.end()) return found->second;
  throw Refusal(CudaError::kInvalidValue, say<"graph.unknown_executable">());
}

Step& Graphs::step(ExecutableId id, NodeId node) {
  Plan& plan = executable(id).plan;
  const auto found = std::ranges::find(plan, node, &Step::node);
  if (found == plan.end()) throw Refusal(CudaError::kInvalidValue, say<"graph.foreign_node">());
  return *found;
}

void Graphs::clear() {
  const uint64_t handles = handles_;
  *this = {};
  handles_ = handles;
}

}  // namespace warpschool::runtime
