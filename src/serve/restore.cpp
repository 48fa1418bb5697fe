#include "serve/restore.h"

#include <algorithm>
#include <set>

#include "serve/optimizer/dataflow.h"

namespace tenrill {
namespace {

using optimizer::give_up;

// The optimiser tells resources apart by their nodes.
void require_distinct(const io::State& state) {
  std::set<std::string> names;
  for (const auto& [name, resource] : state) {
    const auto found = resource.node.attr.find("shared_name");
    std::string shared = found == resource.node.attr.end() ? "" : found->second.s.value_or("");
    if (shared.empty() && resource.node.op != "VarHandleOp") shared = name;
    if (shared == anonymous_resource || !names.insert(shared).second) {
      give_up("\"{}\" has no name of its own", name);
    }
    const std::vector<DType> dtypes = io::dtypes_of(resource);
    if (size_of(dtypes.back()) == 0 && dtypes.back() != DType::string) {
      give_up("\"{}\" holds a {}", name, to_string(dtypes.back()));
    }
  }
}

}  // namespace

io::State restored_state(const optimizer::Outline& graph, const io::Restore& restore,
                         const Source& source) {
  if (!restore.variables && restore.init_op.empty()) return {};
  std::vector<std::string> roots{restore.init_op, restore.assign_op};
  if (restore.variables)
    roots.insert(roots.end(), {restore.saver.restore_op_name, restore.saver.filename_tensor_name});
  for (const io::Asset& asset : source.assets) roots.push_back(asset.tensor_name);
  const optimizer::NodeDefs nodes = graph.needed(roots);
  io::State state;
  for (const proto::NodeDef* node : graph.with_callees(nodes)) {
    optimizer::require_understood(*node);
    if (!optimizer::is_resource(*node)) continue;
    if (graph.find(node->name) != node) give_up("a function makes \"{}\"", node->name);
    state[node->name].node = *node;
    state[node->name].node.attr.erase("_class");
    state[node->name].node.device.clear();
  }
  require_distinct(state);

  proto::GraphDef part = graph.extract(nodes);
  std::ranges::move(io::accessors(state).node, std::back_inserter(part.node));
  const SessionState session(std::make_shared<GraphState>(proto::serialize(part), part),
                             source.options, {.grappler = false, .is_final = true});
  io::run_restore(session, restore);
  io::read_state(session, state);
  return state;
}

}  // namespace tenrill
