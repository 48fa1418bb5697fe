#include "serve/optimizer/dataflow.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "base/fail.h"
#include "core/tracer.h"
#include "serve/optimizer/evaluate.h"

namespace tenrill::optimizer {
namespace {

// Larger constants are weights: no shape depends on their values, and few are equal.
constexpr std::size_t small_bytes = 512;

void append(std::string& key, std::string_view text) {
  key.append(std::to_string(text.size())).append(1, ':').append(text);
}

std::string key_of(const Node& node) {
  std::string key = node.op + ' ';
  for (const Value& input : node.inputs) {
    key += fmt::format("{}:{} ", static_cast<void*>(input.node), input.index);
  }
  for (Node* earlier : node.after) key += fmt::format("^{} ", static_cast<void*>(earlier));
  for (const auto& [name, value] : node.attributes) {
    append(key, name);
    append(key, value.serialized());
  }
  return key;
}

bool is_small(const Tensor& value) {
  return value.dtype() != DType::string && byte_size(value.dtype(), value.shape()) <= small_bytes;
}

// A Reshape can hide known sizes in an unknown one, which later nodes then pass on.
double open_sizes_of(const Node& node, const Shape& result) {
  if (result.is_fully_defined() || !result.has_rank()) return 1;
  if (node.op == "Reshape") return elements_of(node.inputs[0]) / std::max(elements_of(result), 1.0);
  double most = 1;
  for (const Value& input : node.inputs)
    most = std::max(most, input.node->outputs[input.index].open_sizes);
  return most;
}

}  // namespace

DType Value::dtype() const { return node->outputs[index].dtype; }

const Shape& Value::shape() const { return node->outputs[index].shape; }

const Tensor* Value::constant() const {
  return node->constant.defined() ? &node->constant : nullptr;
}

std::optional<Ints> Value::ints() const {
  return constant() != nullptr ? ints_of(*constant()) : std::nullopt;
}

Node* Value::from(std::string_view op) const { return node->op == op ? node : nullptr; }

Values Node::values() {
  Values all(outputs.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = output(i);
  return all;
}

Dataflow::~Dataflow() {
  if (has_folded_) forget_kernels();
}

Node& Dataflow::adopt(Node node) { return nodes_.emplace_back(std::move(node)); }

Value Dataflow::constant(const Tensor& value, const std::string& name) {
  const auto make = [&] {
    return adopt({name, "Const", {}, {}, {}, {{value.dtype(), value.shape()}}, value}).output();
  };
  if (!is_small(value)) return make();
  Values& same = known_[Attribute(value).serialized()];
  if (same.empty()) same = {make()};
  return same[0];
}

Value Dataflow::int32_vector(std::span<const std::int64_t> values) {
  if (!std::ranges::all_of(values, [](std::int64_t n) { return std::in_range<std::int32_t>(n); })) {
    fail(ErrorCode::unimplemented, "it has a size beyond 32 bits");
  }
  return constant(
      Tensor::copy(std::vector<std::int32_t>(values.begin(), values.end()), {values.size()}));
}

capi::Operation Dataflow::add_probe(const std::string& type,
                                    std::vector<capi::NodeSpec::Argument> inputs,
                                    const Attributes& attributes) {
  capi::NodeSpec spec{.type = type, .name = fmt::format("n{}", probe_count_++)};
  spec.inputs = std::move(inputs);
  for (const auto& [name, value] : attributes)
    spec.attributes.emplace_back(&name, value.serialized());
  return probes_.add(spec);
}

capi::Output Dataflow::probe(Value value) {
  Node::Output& output = value.node->outputs[value.index];
  if (output.probe.oper != nullptr) return output.probe;
  const Tensor* known = value.constant();
  output.probe.oper =
      known != nullptr && is_small(*known)
          ? add_probe("Const", {}, {{"dtype", output.dtype}, {"value", *known}})
          : add_probe("Placeholder", {}, {{"dtype", output.dtype}, {"shape", output.shape}});
  return output.probe;
}

void Dataflow::infer(Node& node, const Op& op) {
  std::vector<capi::NodeSpec::Argument> arguments;
  std::span<const Value> rest = node.inputs;
  for (const proto::ArgDef& argument : op.def.input_arg) {
    const std::size_t length = output_length(op, argument, {}, node.attributes);
    if (length > rest.size()) fail("it lacks input \"{}\"", argument.name);
    arguments.push_back({{}, is_list(argument)});
    for (const Value& input : rest.first(length)) arguments.back().tensors.push_back(probe(input));
    rest = rest.subspan(length);
  }
  if (!rest.empty()) fail("it has too many inputs");
  const capi::Operation twin = with_context(
      node.name, [&] { return add_probe(node.op, std::move(arguments), node.attributes); });
  for (int index = 0; index < capi::output_count(twin); ++index) {
    const capi::Output output{twin, index};
    node.outputs.push_back({capi::dtype_of(output), probes_.shape_of(output), output});
    node.outputs.back().open_sizes = open_sizes_of(node, node.outputs.back().shape);
  }
  const auto is_set = [&](const proto::AttrDef& each) {
    return node.attributes.contains(each.name);
  };
  if (std::ranges::all_of(op.def.attr, is_set)) return;
  for (const auto& [name, value] : proto::parse<proto::NodeDef>(capi::node_def_of(twin)).attr) {
    node.attributes.try_emplace(name, AttributeAccess::make(value));
  }
}

std::optional<Values> Dataflow::fold(const Node& node) {
  constexpr std::size_t always_worth_it = std::size_t{4} << 20;
  constexpr std::size_t largest = std::size_t{16} << 20;
  constexpr std::size_t most_growth = 4;  // from quantised bytes to floats
  std::vector<Tensor> inputs;
  std::size_t given = 0;
  for (const Value& input : node.inputs) {
    if (input.constant() == nullptr) return std::nullopt;
    inputs.push_back(*input.constant());
    given += byte_size(input.dtype(), input.shape());
  }
  std::size_t made = 0;
  for (const Node::Output& output : node.outputs) {
    if (output.dtype == DType::variant || output.dtype == DType::resource) return std::nullopt;
    if (output.shape.is_fully_defined()) made += byte_size(output.dtype, output.shape);
  }
  if (inputs.empty() || made > std::max(always_worth_it, most_growth * given)) return std::nullopt;
  // The saved weights stay in memory beside the result, unless that is only another view of them.
  if (made > largest && !is_among(node.op, "Reshape ExpandDims Squeeze")) return std::nullopt;
  has_folded_ = true;
  const std::optional<std::vector<Tensor>> results = evaluate(node, inputs);
  if (!results) return std::nullopt;
  Values values;
  for (const Tensor& result : *results) values.push_back(constant(result, node.name));
  return values;
}

Node& Dataflow::add_stateful(Node node) {
  infer(node, require_op(node.op));
  return adopt(std::move(node));
}

Values Dataflow::add(Node node) {
  const Op& op = require_op(node.op);
  if (op.def.is_stateful) return add_stateful(std::move(node)).values();
  const std::string key = key_of(node);
  if (const auto same = known_.find(key); same != known_.end()) return same->second;
  infer(node, op);
  const std::optional<Values> folded = fold(node);
  return known_[key] = folded ? *folded : adopt(std::move(node)).values();
}

Value Dataflow::add(const std::string& name, const std::string& op, Values inputs,
                    Attributes attributes) {
  return add({name, op, std::move(inputs), std::move(attributes)}).at(0);
}

std::vector<Node*> in_order(std::span<const Entry> entries) {
  std::vector<Node*> order;
  std::unordered_set<const Node*> seen;
  std::vector<std::pair<Node*, std::size_t>> path;
  const auto enter = [&](Node* node) {
    if (seen.insert(node).second) path.emplace_back(node, 0);
  };
  const auto need = [&](Node* root) {
    for (enter(root); !path.empty();) {
      Node& node = *path.back().first;
      const std::size_t next = path.back().second++;
      if (next < node.inputs.size()) {
        enter(node.inputs[next].node);
      } else if (next - node.inputs.size() < node.after.size()) {
        enter(node.after[next - node.inputs.size()]);
      } else {
        order.push_back(&node);
        path.pop_back();
      }
    }
  };
  for (const Entry& entry : entries) {
    for (const Value& input : entry.inputs) need(input.node);
    for (const Value& output : entry.outputs) need(output.node);
    for (Node* effect : entry.effects) need(effect);
  }
  return order;
}

double elements_of(const Node::Output& output) {
  return elements_of(output.shape) * output.open_sizes;
}

double elements_of(Value value) { return elements_of(value.node->outputs[value.index]); }

std::size_t byte_size(DType dtype, const Shape& shape) {
  constexpr std::size_t a_string = 32;
  return shape.num_elements() * (size_of(dtype) == 0 ? a_string : size_of(dtype));
}

std::size_t unknown_count(const Shape& shape) {
  return static_cast<std::size_t>(std::ranges::count(shape, Shape::unknown));
}

bool is_among(std::string_view name, std::string_view list) {
  for (std::size_t start = 0; start < list.size();) {
    const std::size_t end = std::min(list.find(' ', start), list.size());
    if (list.substr(start, end - start) == name) return true;
    start = end + 1;
  }
  return false;
}

}  // namespace tenrill::optimizer
