#include "simulator/machine/flow_order.h"

#include <algorithm>
#include <limits>

namespace warpschool::machine {
namespace {

constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();

// Of the instructions that can be reached.
std::vector<uint32_t> reverse_postorder(Graph graph) {
  std::vector<uint32_t> order;
  std::vector<bool> seen(graph.size());
  std::vector<uint32_t> stack{0};
  seen[0] = true;
  while (!stack.empty()) {
    auto& successors = graph[stack.back()];
    if (successors.empty()) {
      order.push_back(stack.back());
      stack.pop_back();
      continue;
    }
    const uint32_t next = successors.back();
    successors.pop_back();
    if (!seen[next]) stack.push_back(next);
    seen[next] = true;
  }
  std::ranges::reverse(order);
  return order;
}

// With instructions numbered in reverse postorder: the head of the innermost loop around each,
// not counting a loop that it heads itself.
std::vector<uint32_t> enclosing_loops(const Graph& predecessors) {
  std::vector<uint32_t> heads(predecessors.size(), kNone);
  for (uint32_t head = predecessors.size(); head-- > 0;) {
    std::vector<uint32_t> body = predecessors[head];
    while (!body.empty()) {
      uint32_t member = body.back();
      body.pop_back();
      while (heads[member] != kNone) member = heads[member];
      if (member <= head) continue;
      heads[member] = head;
      body.insert(body.end(), predecessors[member].begin(), predecessors[member].end());
    }
  }
  return heads;
}

}  // namespace

Graph successors_in(const ptx::Function& function) {
  Graph graph(function.instructions.size() + 1);
  for (uint32_t at = 0; at < function.instructions.size(); ++at) {
    const ptx::Instruction& instruction = function.instructions[at];
    const std::string& opcode = instruction.opcode;
    const bool jumps = opcode == "bra" || opcode == "brx";
    const bool leaves = jumps || opcode == "ret" || opcode == "exit" || opcode == "trap";
    if (!leaves || instruction.guard) graph[at].push_back(at + 1);
    if (!jumps || instruction.operands.empty()) continue;

    const ptx::Symbol target = instruction.operands.back().symbol;
    if (target.kind == ptx::Symbol::Kind::kLabel) {
      graph[at].push_back(function.labels[target.index].instruction);
    } else if (target.kind == ptx::Symbol::Kind::kBranchTargets) {
      for (const uint32_t label : function.branch_targets[target.index]) {
        graph[at].push_back(function.labels[label].instruction);
      }
    }
  }
  return graph;
}

std::vector<uint32_t> flow_order(const ptx::Function& function) {
  const Graph graph = successors_in(function);
  const std::vector<uint32_t> order = reverse_postorder(graph);
  std::vector<uint32_t> numbers(graph.size(), kNone);
  for (uint32_t number = 0; number < order.size(); ++number) numbers[order[number]] = number;
  Graph predecessors(order.size());
  for (const uint32_t at : order) {
    for (const uint32_t next : graph[at]) predecessors[numbers[next]].push_back(numbers[at]);
  }

  const std::vector<uint32_t> heads = enclosing_loops(predecessors);
  std::vector<uint32_t> lengths(order.size(), 1);
  for (uint32_t number = order.size(); number-- > 0;) {
    if (heads[number] != kNone) lengths[heads[number]] += lengths[number];
  }
  // Each loop takes a run of positions from the loop around it.
  std::vector<uint32_t> positions(graph.size(), graph.size() - 1);
  std::vector<uint32_t> next_inside(order.size());
  uint32_t next_outside = 0;
  for (uint32_t number = 0; number < order.size(); ++number) {
    uint32_t& next = heads[number] == kNone ? next_outside : next_inside[heads[number]];
    positions[order[number]] = next;
    next_inside[number] = next + 1;
    next += lengths[number];
  }
  return positions;
}

}  // namespace warpschool::machine
