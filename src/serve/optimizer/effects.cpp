#include "serve/optimizer/effects.h"

#include <algorithm>

#include "serve/optimizer/simplify.h"

namespace tenrill::optimizer {
namespace {

bool is_handle(const Value& value) {
  return value.dtype() == DType::resource && value.node->inputs.empty();
}

}  // namespace

Value Effects::frozen(const std::string& name) {
  result_.frozen.insert(name);
  Value& value = values_[name];
  if (value.node == nullptr) value = result_.flow->constant(state_.at(name).values.at(0), name);
  return value;
}

Value Effects::resource(const proto::NodeDef& definition) {
  const auto found = state_.find(definition.name);
  if (found == state_.end()) give_up("loading does not initialise \"{}\"", definition.name);
  if (definition.op.starts_with("Variable")) {
    if (changing_.contains(definition.name)) give_up("\"{}\" has to stay", definition.name);
    return frozen(definition.name);
  }
  Value& handle = handles_[definition.name];
  if (handle.node == nullptr) {
    handle = result_.flow->add(definition.name, definition.op, {}, attributes_of(definition));
  }
  return handle;
}

void Effects::wait(Node& node, Effect effect) const {
  if (effect == Effect::none) return;
  if (order.last_write != nullptr) node.after.push_back(order.last_write);
  if (effect > Effect::reads)
    node.after.insert(node.after.end(), order.reads.begin(), order.reads.end());
}

void Effects::note(Node& node, Effect effect, bool changes_state) {
  if (effect == Effect::reads) order.reads.push_back(&node);
  if (effect > Effect::reads) order = {.last_write = &node};
  for (const Value& input : node.inputs) {
    if (!changes_state || input.dtype() != DType::resource) continue;
    if (is_handle(input)) {
      result_.written.insert(input.node->name);
    } else {
      // A function has handed it on, so it could be any.
      for (const auto& [name, handle] : handles_) result_.written.insert(name);
    }
  }
}

Values Effects::add(Node node, Effect effect) {
  Dataflow& flow = *result_.flow;
  const Node* variable = node.inputs.empty() ? nullptr : node.inputs[0].from("VarHandleOp");
  if (variable != nullptr && !changing_.contains(variable->name) &&
      is_among(node.op, "ReadVariableOp ResourceGather")) {
    const Value value = frozen(variable->name);
    if (value.dtype() != node.get<DType>("dtype")) fail("\"{}\" has another dtype", node.name);
    if (node.op == "ReadVariableOp") return {value};
    const std::int64_t batch = node.integer("batch_dims");
    if (batch < 0) give_up("\"{}\" counts its batch axes from the end", node.name);
    const Value axis = reshaped(flow, node.name, flow.int32_vector(Ints{batch}), {});
    return flow.add({node.name,
                     "GatherV2",
                     {value, node.inputs.at(1), axis},
                     {{"batch_dims", batch}},
                     node.after});
  }
  wait(node, effect);
  Node& added = flow.add_stateful(std::move(node));
  note(added, effect, effect == Effect::writes);
  return added.values();
}

Node& Effects::add_opaque(Node node, Effect effect, bool changes_state) {
  wait(node, effect);
  Node& added = result_.flow->adopt(std::move(node));
  note(added, effect, changes_state);
  return added;
}

}  // namespace tenrill::optimizer
