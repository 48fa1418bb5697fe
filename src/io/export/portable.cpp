#include "io/export/portable.h"

#include <tenrill/core/literal.h>

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "capi/host_op.h"
#include "core/op.h"
#include "function/loop.h"
#include "graph/function_state.h"
#include "io/resources.h"

namespace tenrill::io {
namespace {

using proto::FunctionDef;
using proto::NodeDef;

// Python's gradient of a While takes its first value for a count of the rounds, and its second for
// their limit. It gives wrong numbers for a loop without them.
constexpr int counters = 2;
constexpr const char* python_loop_mark = "_num_original_outputs";

// A name that nothing in the function starts with.
std::string free_name(const FunctionDef& function, std::string name) {
  const auto is_taken = [&](const auto& all) {
    return std::ranges::any_of(all, [&](const auto& each) { return each.name.starts_with(name); });
  };
  while (is_taken(function.node_def) || is_taken(function.signature.input_arg) ||
         is_taken(function.signature.output_arg)) {
    name += '_';
  }
  return name;
}

std::string add_number(FunctionDef& function, const std::string& name, std::int32_t value) {
  function.node_def.push_back(
      make_node(name, "Const", {}, {{"dtype", DType::int32}, {"value", tensor(value)}}));
  return name + ":output:0";
}

void prepend_counters(std::vector<proto::ArgDef>& arguments, const std::string& stem) {
  arguments.insert(arguments.begin(), counters, {});
  for (std::size_t i = 0; i < counters; ++i) {
    arguments[i].name = stem + std::to_string(i);
    arguments[i].type = DType::int32;
  }
}

// A copy of a loop's condition or body that takes the counters too.
FunctionDef counted(FunctionDef function, bool is_body) {
  const std::string stem = free_name(function, "rounds");
  function.signature.name += "_counted";
  prepend_counters(function.signature.input_arg, stem);
  for (proto::ArgAttrsEntry& entry : function.arg_attr) entry.position += counters;
  if (!is_body) return function;
  prepend_counters(function.signature.output_arg, stem + "_next");
  const std::string one = add_number(function, stem + "/one", 1);
  function.node_def.push_back(
      make_node(stem + "/add", "AddV2", {stem + "0", one}, {{"T", DType::int32}}));
  function.ret[stem + "_next0"] = stem + "/add:z:0";
  function.ret[stem + "_next1"] = stem + "1";
  return function;
}

void shift_outputs(FunctionDef& function, const std::string& loop) {
  const std::string prefix = loop + ":output:";
  const auto shift = [&](std::string& reference) {
    if (!reference.starts_with(prefix)) return;
    reference = prefix + std::to_string(std::stoi(reference.substr(prefix.size())) + counters);
  };
  for (NodeDef& node : function.node_def) std::ranges::for_each(node.input, shift);
  for (auto& [name, source] : function.ret) shift(source);
}

class Library {
 public:
  explicit Library(std::vector<FunctionDef> functions) {
    for (FunctionDef& function : functions) {
      const std::string name = function.signature.name;
      functions_[name] = std::move(function);
    }
  }

  void add_counters() {
    std::vector<std::string> names;
    for (const auto& [name, function] : functions_) names.push_back(name);
    for (const std::string& name : names) add_counters(functions_.at(name));
  }

  // Without the conditions and bodies that were replaced.
  [[nodiscard]] std::vector<FunctionDef> release() {
    for (const auto& [name, function] : functions_) {
      for_each_reference(function.node_def,
                         [&](const std::string& used) { replaced_.erase(used); });
    }
    std::vector<FunctionDef> kept;
    for (auto& [name, function] : functions_) {
      if (!replaced_.contains(name)) kept.push_back(std::move(function));
    }
    return kept;
  }

 private:
  void add_counters(FunctionDef& function) {
    for (std::size_t i = 0; i < function.node_def.size(); ++i) {
      const NodeDef& node = function.node_def[i];
      if (control_of(node.op) != Control::loop || node.attr.contains(python_loop_mark)) continue;
      const std::string stem = free_name(function, node.name + "/rounds");
      const std::vector first{add_number(function, stem + "/first", 0),
                              add_number(function, stem + "/most", -1)};
      rewrite(function.node_def[i], first);
      shift_outputs(function, function.node_def[i].name);
    }
  }

  void rewrite(NodeDef& loop, const std::vector<std::string>& first) {
    loop.input.insert(loop.input.begin(), first.begin(), first.end());
    for (auto& [key, value] : loop.attr) {
      if (key == "T") value.list->type.insert(value.list->type.begin(), counters, DType::int32);
      if ((key == "output_shapes" || key == shape_hints) && !value.list->shape.empty())
        value.list->shape.insert(value.list->shape.begin(), counters, {});
      if (key == loop_bound) *value.i += counters;
      if (key != "cond" && key != "body") continue;
      std::string& name = value.func.at(0).name;
      add_counters(functions_.at(name));  // its own loops first, which the copy then has too
      FunctionDef copy = counted(functions_.at(name), key == "body");
      replaced_.insert(std::exchange(name, copy.signature.name));
      functions_.try_emplace(name, std::move(copy));
    }
    loop.attr[python_loop_mark].i = std::ssize(loop.attr.at("T").list->type);
  }

  proto::Map<FunctionDef> functions_;
  std::set<std::string> replaced_;
};

bool names_a_function(const std::pair<const std::string, proto::AttrValue>& attribute) {
  return !attribute.second.func.empty();
}

// An older runtime refuses attributes that were added after it, even at their defaults.
void strip_defaults(NodeDef& node) {
  const Op* op = find_op(node.op);
  if (op == nullptr) return;
  for (const proto::AttrDef& declared : op->def.attr) {
    const auto found = node.attr.find(declared.name);
    if (found != node.attr.end() && !declared.default_value.empty() &&
        proto::serialize(found->second) == declared.default_value) {
      node.attr.erase(found);
    }
  }
}

}  // namespace

void make_portable(proto::GraphDef& graph) {
  if (!graph.library) return;
  Library library(std::move(graph.library->function));
  library.add_counters();
  graph.library->function = library.release();
  for (FunctionDef& function : graph.library->function) {
    function.attr.erase(
        runs_in_turn);  // Python refuses a function's attribute that it does not know
    for (NodeDef& node : function.node_def) {
      if (node.op.starts_with(capi::host_op_prefix)) {
        fail(ErrorCode::unimplemented,
             "it reads a dataset through C++ code, which cannot be saved");
      }
      // Python then refuses the gradient, and does not take the plain one in its place.
      if (node.op == "IdentityN" && std::ranges::any_of(node.attr, names_a_function))
        node.attr["_gradient_op_type"].s = "TenrillCustomGradient";
      strip_defaults(node);
    }
  }
}

}  // namespace tenrill::io
