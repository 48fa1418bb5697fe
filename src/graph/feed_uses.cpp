#include "graph/feed_uses.h"

#include <tenrill/base/limits.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/fail.h"
#include "core/op.h"

namespace tenrill {
namespace {

using proto::NodeDef;

// Ops whose outputs never share an input's memory. Arithmetic is not among them, because the
// optimiser turns `x * 1` into `x`.
bool makes_new_memory(std::string_view op) {
  static constexpr auto prefixes = std::to_array<std::string_view>(
      {"ArgM",          "AvgPool", "BatchMatMul", "Conv2D",         "Conv3D",
       "DepthwiseConv", "Equal",   "FFT",         "FusedBatchNorm", "Gather",
       "Greater",       "IFFT",    "IRFFT",       "Less",           "MatMul",
       "MaxPool",       "OneHot",  "OnesLike",    "RFFT",           "ReadVariableOp",
       "Shape",         "Sigmoid", "Size",        "Softmax",        "Sqrt",
       "Square",        "Tanh",    "ZerosLike"});
  return std::ranges::any_of(prefixes, [op](std::string_view p) { return op.starts_with(p); });
}

std::vector<std::string_view> functions_of(const NodeDef& node) {
  std::vector<std::string_view> names;
  for (const auto& [key, value] : node.attr) {
    for (const auto& function : value.list ? value.list->func : value.func) {
      names.push_back(function.name);
    }
  }
  return names;
}

// XLA compiles any input that decides a shape into the program, and its cache holds on to it.
bool is_compiled_by_xla(const proto::Map<proto::AttrValue>& attributes) {
  const auto compiled = attributes.find("_XlaMustCompile");
  return compiled != attributes.end() && compiled->second.b == true;
}

class Analysis {
 public:
  explicit Analysis(const proto::GraphDef& graph) {
    if (!graph.library) return;
    for (const proto::FunctionDef& function : graph.library->function) {
      functions_[function.signature.name] = &function;
    }
  }

  Analysis(const proto::FunctionDef& function, KnownFunctions known)
      : functions_{{function.signature.name, &function}}, summaries_(std::move(known)) {}

  FeedUses uses_in(const std::vector<NodeDef>& nodes) {
    std::unordered_map<std::string_view, const NodeDef*> by_name;
    std::vector<std::pair<std::string_view, InputUse>> pending;
    for (const NodeDef& node : nodes) {
      by_name[node.name] = &node;
      const std::vector<InputUse> uses = direct_uses(node);
      for (std::size_t i = 0; i < uses.size(); ++i) pending.emplace_back(node.input[i], uses[i]);
    }
    FeedUses found;
    while (!pending.empty()) {
      const auto [input, use] = pending.back();
      pending.pop_back();
      if (use == InputUse::reads || input.starts_with('^')) continue;
      const std::string_view name = proto::source_node(input);
      InputUse& known = found[std::string(name)];
      if (known >= use) continue;
      known = use;
      const auto source = by_name.find(name);
      if (source == by_name.end() || makes_new_memory(source->second->op)) continue;
      for (const std::string& earlier : source->second->input) pending.emplace_back(earlier, use);
    }
    return found;
  }

  // What the node itself does with each of its inputs.
  std::vector<InputUse> direct_uses(const NodeDef& node) {
    const std::vector<std::string_view> called = functions_of(node);
    const bool is_function = functions_.contains(node.op) || summaries_.contains(node.op);
    if (is_function || (node.op.ends_with("PartitionedCall") && called.size() == 1)) {
      std::vector<InputUse> uses = argument_uses(is_function ? node.op : called[0]);
      uses.resize(node.input.size());
      if (is_compiled_by_xla(node.attr)) {
        for (InputUse& use : uses) use = std::max(use, InputUse::keeps);
      }
      return uses;
    }
    const Op* op = control_of(node.op) != Control::none ? nullptr : find_op(node.op);
    InputUse worst = InputUse::reads;
    // A loop can move a value from one argument to another, so all its inputs count alike.
    for (const std::string_view function : called) {
      for (const InputUse use : argument_uses(function)) worst = std::max(worst, use);
    }
    std::vector<InputUse> uses(node.input.size());
    for (std::size_t i = 0; i < uses.size(); ++i) {
      uses[i] = std::max(worst, input_use(node.op, op != nullptr && op->def.is_stateful, i));
    }
    return uses;
  }

  std::vector<InputUse> argument_uses(std::string_view name) {
    if (const auto known = summaries_.find(name); known != summaries_.end()) return known->second;
    const auto function = functions_.find(name);
    if (function == functions_.end()) return {};
    const std::vector<proto::ArgDef>& arguments = function->second->signature.input_arg;
    // What a function that calls itself sees of itself.
    summaries_[name].assign(arguments.size(), InputUse::keeps);
    if (++depth_ > limits::max_call_depth) {
      fail("the graph's functions nest more than {} deep", limits::max_call_depth);
    }
    FeedUses inside = uses_in(function->second->node_def);
    --depth_;
    const InputUse least =
        is_compiled_by_xla(function->second->attr) ? InputUse::keeps : InputUse::reads;
    std::vector<InputUse> uses;
    uses.reserve(arguments.size());
    for (const proto::ArgDef& argument : arguments) {
      uses.push_back(argument.type == DType::resource ? InputUse::reads
                                                      : std::max(least, inside[argument.name]));
    }
    return summaries_[name] = uses;
  }

 private:
  std::unordered_map<std::string_view, const proto::FunctionDef*> functions_;
  KnownFunctions summaries_;
  int depth_ = 0;
};

}  // namespace

std::vector<InputUse> find_argument_uses(const proto::FunctionDef& function, KnownFunctions known) {
  return Analysis(function, std::move(known)).argument_uses(function.signature.name);
}

FeedUses find_feed_uses(const proto::GraphDef& graph) {
  return Analysis(graph).uses_in(graph.node);
}

}  // namespace tenrill
