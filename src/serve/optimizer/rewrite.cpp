#include "serve/optimizer/rewrite.h"

#include <unordered_set>

namespace tenrill::optimizer {

std::size_t Rewriter::apply(const Rule& rule) {
  nodes_ = in_order(entries_);
  uses_.clear();
  std::unordered_set<const Node*> pinned;
  const auto for_each_use = [&](const auto& visit) {
    for (Entry& entry : entries_) {
      for (Value& output : entry.outputs) visit(output);
    }
  };
  const auto count = [&](const Value& value) {
    ++uses_[value.node];
    if (value.index != 0) pinned.insert(value.node);
  };
  for (const Node* node : nodes_) {
    for (const Value& input : node->inputs) count(input);
    pinned.insert(node->after.begin(), node->after.end());
  }
  for_each_use(count);

  std::unordered_map<const Node*, Value> replacements;
  const auto update = [&](Value& value) {
    const auto found = replacements.find(value.node);
    if (found != replacements.end()) value = found->second;
  };
  for (Node* node : nodes_) {
    for (Value& input : node->inputs) update(input);
    if (!node->after.empty() || node->inputs.empty() || node->outputs.empty() ||
        pinned.contains(node))
      continue;
    const std::optional<Value> better = rule(*this, *node);
    if (!better || better->node == node) continue;
    replacements.emplace(node, *better);
    uses_[better->node] += uses_[node];
  }
  for_each_use(update);
  return replacements.size();
}

Node* Rewriter::sole(Value value, std::string_view ops) const {
  const auto found = uses_.find(value.node);
  // A node that this pass made, and that replaced none, has only the user that was made with it.
  const bool is_shared = found != uses_.end() && found->second > 1;
  return !is_shared && value.node->after.empty() && is_among(value.node->op, ops) ? value.node
                                                                                  : nullptr;
}

std::span<const float> floats_of(Value value) {
  const Tensor* known = value.constant();
  if (known == nullptr || known->dtype() != DType::float32) return {};
  return known->view<float>().span();
}

bool has_channels_last(const Node& node) {
  return node.get<std::string>("data_format", "NHWC") == "NHWC";
}

}  // namespace tenrill::optimizer
