#include <tenrill/graph/session.h>

#include <algorithm>

#include "base/fail.h"
#include "core/context.h"
#include "graph/access.h"
#include "graph/session_state.h"
#include "proto/config.h"

namespace tenrill {
namespace {

RunMetadata read_metadata(std::string serialized) {
  auto message = proto::parse<proto::RunMetadata>(serialized);
  RunMetadata metadata{{}, std::move(message.partition_graphs), std::move(serialized)};
  for (const proto::DeviceStepStats& device : message.step_stats.dev_stats) {
    for (const proto::NodeExecStats& node : device.node_stats) {
      metadata.nodes.push_back({node.node_name, short_device_names({device.device})[0],
                                std::chrono::nanoseconds(node.all_start_nanos),
                                std::chrono::nanoseconds(node.all_end_rel_nanos)});
    }
  }
  std::ranges::stable_sort(metadata.nodes, {}, &NodeTiming::start);
  const auto first = metadata.nodes.empty() ? std::chrono::nanoseconds() : metadata.nodes[0].start;
  for (NodeTiming& node : metadata.nodes) node.start -= first;
  return metadata;
}

}  // namespace

Target::Target(const std::optional<Operation>& operation) : operation_(operation) {
  if (!operation) fail("a target is missing: its op ran eagerly, outside the graph's GraphScope");
}

Session::Session(const Graph& graph, const SessionOptions& options)
    : state_(with_context("Session", [&] {
        return std::make_shared<const SessionState>(GraphAccess::state(graph), options);
      })) {}

std::vector<Tensor> Session::run(const std::vector<Feed>& feeds,
                                 const std::vector<Endpoint>& fetches,
                                 const std::vector<Target>& targets,
                                 const RunOptions& options) const {
  return with_context("Session::run", [&] {
    const GraphState& graph = state_->graph();
    const std::vector<FedValue> fed = resolve_feeds(graph, feeds);
    const std::vector<capi::Output> fetched = resolve_endpoints(graph, fetches);
    std::vector<capi::Operation> operations;
    operations.reserve(targets.size());
    for (const Target& target : targets) operations.push_back(GraphAccess::node_in(graph, target));

    std::vector<Tensor> results(fetches.size());
    std::string metadata;
    state_->run(fed, fetched, results, operations,
                {options.timeout, options.metadata != nullptr ? &metadata : nullptr});
    if (options.metadata != nullptr) *options.metadata = read_metadata(std::move(metadata));
    return results;
  });
}

Graph Session::graph() const { return GraphAccess::graph(state_->shared_graph()); }

std::vector<std::string> Session::devices() const { return state_->devices(); }

}  // namespace tenrill
