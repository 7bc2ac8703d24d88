// Instantiating, updating and launching a graph.
#include <algorithm>

#include "simulator/runtime/functions.h"

namespace warpschool::runtime {
namespace {

constexpr uint64_t kStepsPerNode = 100;

// cudaGraphExecUpdateResultInfo
struct UpdateResult {
  enum Result : uint64_t { kSuccess = 0, kTopologyChanged = 2, kNodeTypeChanged = 3 };

  Result result = kSuccess;
  NodeId node{};
  NodeId from{};
};

void instantiate(Context& context, Out<ExecutableId> result, GraphId graph) {
  context.spend(kStepsPerNode * context.graphs.graph(graph).size());
  context.put(result, context.graphs.instantiate(graph));
}

void instantiate_with_parameters(Context& context, Out<ExecutableId> result, GraphId graph,
                                 Address parameters) {
  constexpr uint64_t kOutcome = 24;  // In a cudaGraphInstantiateParams.
  instantiate(context, result, graph);
  context.put(Out<int32_t>{parameters + kOutcome}, 0);
}

void destroy_executable(Context& context, ExecutableId id) {
  for (const StreamId branch : context.graphs.executable(id).branches)
    context.timeline.destroy_stream(branch);
  context.graphs.destroy(id);
}

void upload(Context& context, ExecutableId id, StreamId stream) {
  context.graphs.executable(id);
  context.timeline.stream(stream);
}

UpdateResult compare(const Plan& old, const Plan& fresh) {
  if (old.size() != fresh.size()) return {UpdateResult::kTopologyChanged};
  for (size_t i = 0; i < old.size(); ++i) {
    if (old[i].parents != fresh[i].parents) return {UpdateResult::kTopologyChanged, fresh[i].node};
    if (old[i].task->type != fresh[i].task->type)
      return {UpdateResult::kNodeTypeChanged, fresh[i].node};
  }
  return {};
}

// Programs try an update, and instantiate afresh if it fails, so that is no finding.
void update(Context& context, ExecutableId id, GraphId graph, Out<UpdateResult> result) {
  Plan& plan = context.graphs.executable(id).plan;
  const Plan fresh = plan_of(context.graphs.graph(graph));
  context.spend(kStepsPerNode * fresh.size());
  const UpdateResult outcome = compare(plan, fresh);
  context.put(result, outcome);
  if (outcome.result != UpdateResult::kSuccess)
    throw Refusal(CudaError::kGraphExecUpdateFailure, {});
  for (size_t i = 0; i < plan.size(); ++i) plan[i].task = fresh[i].task;
}

void set_enabled(Context& context, ExecutableId id, NodeId node, uint32_t is_enabled) {
  Step& step = context.graphs.step(id, node);
  if (step.task->type > TaskType::kFill)
    throw Refusal(CudaError::kInvalidValue, say<"graph.node_type">());
  step.is_enabled = is_enabled != 0;
}

void get_enabled(Context& context, ExecutableId id, NodeId node, Out<uint32_t> result) {
  context.put(result, context.graphs.step(id, node).is_enabled);
}

// A step continues the stream of one that it depends on, or else takes a stream of its own. So the
// checks between streams find the races between nodes that no edge orders.
std::vector<StreamId> assign_streams(Timeline& timeline, const Plan& plan, StreamId origin,
                                     std::vector<StreamId>& branches) {
  std::vector<StreamId> streams;
  std::vector<bool> is_continued(plan.size());
  size_t branches_used = 0;
  for (const Step& step : plan) {
    const auto parent =
        std::ranges::find_if(step.parents, [&](size_t place) { return !is_continued[place]; });
    if (parent != step.parents.end()) {
      is_continued[*parent] = true;
      streams.push_back(streams[*parent]);
    } else if (streams.empty()) {
      streams.push_back(origin);
    } else {
      if (branches_used == branches.size()) {
        branches.push_back(timeline.create_stream(Timeline::kNonBlocking, 0));
        timeline.stream(branches.back()).is_branch = true;
      }
      streams.push_back(branches[branches_used++]);
      timeline.make_follow(streams.back(), timeline.stream(origin).clock);
    }
  }
  return streams;
}

// As if the call that made the node were being made now, so that findings name its line.
void run_task(Context& context, const Task& task, StreamId stream) {
  const results::RuntimeCall launch = std::exchange(context.call, {.name = task.call});
  const Stack site = std::exchange(context.site, task.site);
  task.run(context, stream);
  context.call.stream = launch.stream;
  context.journal.add(std::exchange(context.call, launch));
  context.site = site;
}

// Until the end, or until a host node, which the child is then told to call.
void proceed(Context& context, GraphRun run, Out<protocol::Callback> host_node) {
  Timeline& timeline = context.timeline;
  while (run.ends.size() < run.plan.size()) {
    const Step& step = run.plan[run.ends.size()];
    const StreamId stream = run.streams[run.ends.size()];
    context.spend(kStepsPerNode);
    for (const size_t parent : step.parents) timeline.make_follow(stream, run.ends[parent]);
    if (step.is_enabled && step.task->run) run_task(context, *step.task, stream);
    run.ends.push_back(timeline.stream(stream).clock);
    if (step.task->type == TaskType::kHost && context.fault == CudaError::kSuccess) {
      context.put(host_node, step.task->callback);
      context.begin_callback(run.ends.back());
      context.graphs.runs[context.thread] = std::move(run);
      return;
    }
  }
  for (const Timeline::Clock& end : run.ends) timeline.make_follow(run.origin, end);
  timeline.enqueue(run.origin);
  context.graphs.executable(run.executable).last_launch = timeline.stream(run.origin).clock;
}

void launch(Context& context, ExecutableId id, StreamId stream, Out<protocol::Callback> host_node) {
  context.call.stream = static_cast<uint64_t>(stream);
  Executable& executable = context.graphs.executable(id);
  GraphRun run{id, flattened(executable.plan), context.timeline.resolve(stream)};
  context.captures.forbid(stream, say<"capture.graph_launch">());
  context.timeline.make_follow(stream, executable.last_launch);
  context.timeline.enqueue(stream);
  run.streams = assign_streams(context.timeline, run.plan, run.origin, executable.branches);
  proceed(context, std::move(run), host_node);
}

void after_host_node(Context& context, Out<protocol::Callback> host_node) {
  context.in_flight.take_back();
  context.timeline.end_call();
  if (auto stopped = context.graphs.runs.extract(context.thread))
    proceed(context, std::move(stopped.mapped()), host_node);
}

}  // namespace

std::vector<Function> executable_functions() {
  return {
      function<instantiate>("cudaGraphInstantiate"),
      function<instantiate>("cudaGraphInstantiateWithFlags"),
      function<instantiate_with_parameters>("cudaGraphInstantiateWithParams"),
      function<destroy_executable>("cudaGraphExecDestroy"),
      function<upload>("cudaGraphUpload"),
      function<update>("cudaGraphExecUpdate"),
      function<set_enabled>("cudaGraphNodeSetEnabled"),
      function<get_enabled>("cudaGraphNodeGetEnabled"),
      function<launch>("cudaGraphLaunch"),
      function<after_host_node>(protocol::kAfterHostNode, Needs::kBookkeeping),
  };
}

}  // namespace warpschool::runtime
