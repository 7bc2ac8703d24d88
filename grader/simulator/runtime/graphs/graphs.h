#pragma once

#include <map>

#include "simulator/runtime/task.h"

namespace warpschool::runtime {

enum class GraphId : uint64_t {};
enum class NodeId : uint64_t {};
enum class ExecutableId : uint64_t {};

struct Node {
  std::shared_ptr<const Task> task;
  std::vector<NodeId> parents;
  NodeId original{};  // That it is a clone of.
};

using Graph = std::map<NodeId, Node>;  // In the order in which they were added.

struct Step {
  NodeId node{};
  std::shared_ptr<const Task> task;
  std::vector<size_t> parents;
  bool is_enabled = true;
};

// A graph's nodes, each after those that it depends on.
using Plan = std::vector<Step>;

// A cycle is a Refusal.
Plan plan_of(const Graph& graph);
// With the steps of each child graph in its place.
Plan flattened(const Plan& plan);

struct Executable {
  Plan plan;
  std::vector<StreamId> branches;  // For what may run beside the stream of the launch.
  Timeline::Clock last_launch;     // Its end.
};

// A launch that has stopped at a host node.
struct GraphRun {
  ExecutableId executable{};
  Plan plan;
  StreamId origin{};
  std::vector<StreamId> streams;      // By step.
  std::vector<Timeline::Clock> ends;  // Of the steps that are done.
};

// The program's graphs. An unknown handle is a Refusal.
class Graphs {
 public:
  GraphId create();
  GraphId clone(GraphId original);
  void destroy(GraphId id);
  Graph& graph(GraphId id);

  NodeId add(GraphId id, std::vector<NodeId> parents, std::shared_ptr<const Task> task);
  void remove(NodeId id);
  Graph& home_of(NodeId id);
  Node& node(NodeId id) { return home_of(id).at(id); }

  ExecutableId instantiate(GraphId id);
  void destroy(ExecutableId id);
  Executable& executable(ExecutableId id);
  Step& step(ExecutableId id, NodeId node);

  void clear();

  std::map<uint64_t, GraphRun> runs;  // By thread.

 private:
  uint64_t next_handle() { return 0x5'8000'0000 + 16 * ++handles_; }
  void count(size_t nodes);

  std::map<GraphId, Graph> graphs_;
  std::map<NodeId, GraphId> homes_;
  std::map<ExecutableId, Executable> executables_;
  uint64_t handles_ = 0;
  size_t size_ = 0;  // The nodes of all graphs and executables.
};

// Refuses any of `nodes` that is not in the graph, or is named twice.
void check_dependencies(const Graph& graph, const std::vector<NodeId>& nodes);

}  // namespace warpschool::runtime
