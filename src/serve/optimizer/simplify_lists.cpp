// Tensor lists, which an unrolled loop reads and writes at constant places.

#include <algorithm>

#include "serve/optimizer/simplify.h"

namespace tenrill::optimizer {
namespace {

// The value of a scalar constant, if it is from 0 up to but without `end`.
std::optional<std::size_t> position(Value index, std::int64_t end) {
  const std::optional<Ints> known = index.ints();
  if (!known || index.shape() != Shape() || (*known)[0] < 0 || (*known)[0] >= end)
    return std::nullopt;
  return static_cast<std::size_t>((*known)[0]);
}

std::optional<Values> item(Dataflow& flow, const Node& get) {
  const Node* list = get.inputs[0].from("TensorListFromTensor");
  if (list == nullptr) return std::nullopt;
  const Value whole = list->inputs[0];
  if (whole.shape().dims().empty() || whole.dtype() != get.outputs[0].dtype) return std::nullopt;
  const std::optional<std::size_t> at = position(get.inputs[1], whole.shape()[0]);
  if (!at) return std::nullopt;
  const Attributes attributes{{"num", whole.shape()[0]}, {"axis", 0}};
  return Values{simplified(flow, {list->name, "Unpack", {whole}, attributes}).at(*at)};
}

std::optional<Values> stacked(Dataflow& flow, const Node& stack) {
  std::vector<const Node*> writes;
  Value list = stack.inputs[0];
  for (; list.from("TensorListSetItem") != nullptr; list = list.node->inputs[0]) {
    writes.push_back(list.node);
  }
  if (list.from("TensorListReserve") == nullptr) return std::nullopt;
  const auto length = position(list.node->inputs[1], std::ssize(writes) + 1).value_or(0);
  const std::int64_t stated = stack.integer("num_elements");
  if (length == 0 || (stated != -1 && std::cmp_not_equal(stated, length))) return std::nullopt;
  Values items(length);
  for (const Node* write : writes) {  // the latest first
    const auto at = position(write->inputs[1], std::ssize(items));
    if (!at || write->inputs[2].dtype() != stack.outputs[0].dtype) return std::nullopt;
    if (items[*at].node == nullptr) items[*at] = write->inputs[2];
  }
  if (std::ranges::count(items, Value()) > 0) return std::nullopt;
  return Values{simplified(flow, stack.name, "Pack", items, {{"N", length}, {"axis", 0}})};
}

}  // namespace

std::optional<Values> simplify_lists(Dataflow& flow, Node& node) {
  if (node.op == "TensorListGetItem") return item(flow, node);
  if (node.op == "TensorListStack") return stacked(flow, node);
  return std::nullopt;
}

}  // namespace tenrill::optimizer
