#include "serve/optimizer/emit.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "serve/optimizer/scope.h"

namespace tenrill::optimizer {
namespace {

using io::make_node;

// A session holds a constant about five times over, and a variable once.
std::unordered_set<const Node*> too_large_for_constants(std::vector<Node*> nodes) {
  constexpr std::size_t largest = std::size_t{64} << 10;
  constexpr std::size_t budget = std::size_t{4} << 20;
  const auto bytes = [](const Node* node) {
    return byte_size(node->constant.dtype(), node->constant.shape());
  };
  std::erase_if(nodes, [](const Node* node) { return !node->constant.defined(); });
  std::ranges::stable_sort(nodes, {}, bytes);
  std::unordered_set<const Node*> large;
  for (std::size_t total = 0; const Node* node : nodes) {
    total += bytes(node);
    // Shapes and axes are small, and XLA and shape inference need to see them.
    if (bytes(node) > largest || (total > budget && node->constant.size() > 64)) large.insert(node);
  }
  return large;
}

// Compiled, these go on with some value where they should fail.
bool checks_values(std::string_view op) {
  return std::ranges::any_of(
      std::array{"Assert", "CheckNumerics", "Gather", "Scatter", "Segment", "SparseSoftmax"},
      [&](const char* part) { return op.find(part) != std::string_view::npos; });
}

class Emitter {
 public:
  Emitter(const State& state, std::span<const Entry> entries)
      : state_(state), large_(too_large_for_constants(in_order(entries))) {
    for (const auto& [name, resource] : state) taken_[name] = 0;
  }

  void add_entry(const Entry& entry) {
    Emitted::Ends& ends = result_.entries.emplace_back();
    for (const Node* node : in_order({&entry, 1})) add(*node);
    for (const Value& input : entry.inputs) ends.inputs.push_back(tensor(input));
    for (const Value& output : entry.outputs) ends.outputs.push_back(tensor(output));
    for (const Node* effect : entry.effects) ends.targets.push_back(names_.at(effect));
  }

  void add_compiled_entry(const Entry& entry) {
    proto::FunctionDef function;
    function.signature.name = claim("tenrill_compiled");
    std::vector<std::string> arguments;
    std::vector<DType> taken;
    std::vector<DType> given;
    std::unordered_map<const Node*, std::vector<std::string>> inside;
    for (const Node* node : in_order({&entry, 1})) {
      if (is_outside(*node)) {
        for (const Value& input : node->inputs) add(*input.node);
        arguments.push_back(add(*node));
        taken.push_back(node->outputs[0].dtype);
        inside[node] = {add_argument(function.signature.input_arg, "input", taken.back())};
      } else {
        inside[node] = add_to_function(function, *node, inside);
      }
    }
    for (const Value& output : entry.outputs) {
      given.push_back(output.dtype());
      function.ret[add_argument(function.signature.output_arg, "output", given.back())] =
          inside.at(output.node).at(output.index);
    }
    for (const Node* effect : entry.effects) {
      function.signature.control_output.push_back(local_name(*effect));
      function.control_ret[local_name(*effect)] = local_name(*effect);
    }
    function.signature.is_stateful = true;
    function.attr["_XlaMustCompile"].b = function.attr["_noinline"].b = true;

    proto::NodeDef& call = result_.graph.node.emplace_back(
        make_node(claim("compiled"), "StatefulPartitionedCall", arguments,
                  {{"Tin", taken}, {"Tout", given}, {"_XlaMustCompile", true}}));
    call.attr["f"].func.emplace_back().name = function.signature.name;
    functions_.push_back(std::move(function));
    Emitted::Ends& ends = result_.entries.emplace_back();
    for (const Value& input : entry.inputs) ends.inputs.push_back(tensor(input));
    for (std::size_t i = 0; i < given.size(); ++i)
      ends.outputs.push_back(fmt::format("{}:{}", call.name, i));
    ends.targets = {call.name};
  }

  Emitted finish(const Outline& saved) {
    NodeDefs nodes;
    for (const proto::NodeDef& node : result_.graph.node) nodes.push_back(&node);
    NodeDefs compiled;
    for (const proto::FunctionDef& function : functions_) {
      for (const proto::NodeDef& node : function.node_def) compiled.push_back(&node);
    }
    for (const proto::NodeDef* node : saved.with_callees(compiled)) {
      if (checks_values(node->op)) give_up("XLA would drop the checks of {}", node->op);
    }
    nodes.insert(nodes.end(), compiled.begin(), compiled.end());
    const std::vector<const proto::FunctionDef*> callees = saved.functions_of(nodes);
    auto& library = result_.graph.library.emplace().function = std::move(functions_);
    for (const proto::FunctionDef* callee : callees) library.push_back(*callee);
    result_.graph.versions = saved.definition().versions;
    return std::move(result_);
  }

 private:
  std::string claim(std::string name) {
    if (name.starts_with('_')) name.insert(0, "node");
    for (std::string candidate = name;; candidate = fmt::format("{}_{}", name, ++taken_[name])) {
      if (taken_.emplace(candidate, 0).second) return candidate;
    }
  }

  [[nodiscard]] std::string tensor(Value value) const {
    return fmt::format("{}:{}", names_.at(value.node), value.index);
  }

  [[nodiscard]] bool is_resource(const Node& node) const {
    return node.inputs.empty() && !node.outputs.empty() && node.outputs[0].dtype == DType::resource;
  }

  [[nodiscard]] bool is_outside(const Node& node) const {
    return node.op.starts_with("Placeholder") || is_resource(node) || large_.contains(&node);
  }

  static proto::NodeDef definition(const Node& node, const std::string& name) {
    if (!node.constant.defined()) return make_node(name, node.op, {}, node.attributes);
    return make_node(name, "Const", {},
                     {{"dtype", node.constant.dtype()}, {"value", node.constant}});
  }

  std::string add_weight(const Node& node) {
    const std::string name = claim("weights/" + node.name);
    const Tensor& value = node.constant;
    const Attributes attributes{
        {"dtype", value.dtype()}, {"shape", value.shape()}, {"shared_name", name}};
    const io::Resource& weight =
        result_.weights[name] = {make_node(name, "VarHandleOp", {}, attributes), {value}};
    result_.graph.node.push_back(weight.node);
    return result_.graph.node.emplace_back(reader_of(weight, claim(name + "/read"))).name;
  }

  const std::string& add(const Node& node) {
    std::string& name = names_[&node];
    if (!name.empty()) return name;
    if (large_.contains(&node)) return name = add_weight(node);
    if (is_resource(node)) {
      result_.graph.node.push_back((result_.resources[node.name] = state_.at(node.name)).node);
      return name = node.name;
    }
    name = claim(node.name);
    proto::NodeDef& added = result_.graph.node.emplace_back(definition(node, name));
    for (const Value& input : node.inputs) added.input.push_back(tensor(input));
    for (const Node* earlier : node.after) added.input.push_back('^' + names_.at(earlier));
    return name;
  }

  static std::string add_argument(std::vector<proto::ArgDef>& arguments, const char* stem,
                                  DType dtype) {
    proto::ArgDef& argument = arguments.emplace_back();
    argument.type = dtype;
    return argument.name = fmt::format("{}{}", stem, arguments.size());
  }

  const std::string& local_name(const Node& node) {
    std::string& name = local_names_[&node];
    return name.empty() ? name = claim("in/" + node.name) : name;
  }

  // Gives the names of its outputs, which in a function are "node:argument:index".
  std::vector<std::string> add_to_function(
      proto::FunctionDef& function, const Node& node,
      const std::unordered_map<const Node*, std::vector<std::string>>& inside) {
    proto::NodeDef& added = function.node_def.emplace_back(definition(node, local_name(node)));
    for (const Value& input : node.inputs)
      added.input.push_back(inside.at(input.node).at(input.index));
    for (const Node* earlier : node.after) added.input.push_back('^' + local_name(*earlier));
    std::vector<std::string> outputs;
    for (const proto::ArgDef& output : require_op(node.op).def.output_arg) {
      for (std::size_t i = 0; i < length_of(output, added); ++i)
        outputs.push_back(fmt::format("{}:{}:{}", added.name, output.name, i));
    }
    return outputs;
  }

  const State& state_;
  std::unordered_set<const Node*> large_;
  std::unordered_map<std::string, std::size_t> taken_;
  std::unordered_map<const Node*, std::string> names_;
  std::unordered_map<const Node*, std::string> local_names_;
  std::vector<proto::FunctionDef> functions_;
  Emitted result_;
};

}  // namespace

Emitted emit(const Outline& saved, const State& state, std::span<const Entry> entries,
             std::size_t first_compiled) {
  Emitter emitter(state, entries);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i < first_compiled) {
      emitter.add_entry(entries[i]);
    } else {
      emitter.add_compiled_entry(entries[i]);
    }
  }
  return emitter.finish(saved);
}

}  // namespace tenrill::optimizer
