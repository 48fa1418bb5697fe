// Reading a FunctionDef into a Program.

#include "graph/program.h"

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "base/fail.h"
#include "core/tensor_state.h"
#include "graph/function_state.h"

namespace tenrill {
namespace {

using proto::NodeDef;

class Reader {
 public:
  Reader(const FunctionState& function, Program& program) : function_(function), program_(program) {
    for (const proto::ArgDef& argument : function.definition().signature.input_arg) {
      if (argument.type == DType{})
        fail("its attributes decide the dtype of \"{}\"", argument.name);
      values_[argument.name] = {new_values(1), 1};
    }
    for (const NodeDef& node : function.definition().node_def) nodes_[node.name].definition = &node;
  }

  // Adds a node after all that it needs. A long chain of them must not use up the stack.
  void need(std::string_view reference) {
    std::vector<std::pair<Node*, std::size_t>> path;
    const auto enter = [&](std::string_view input) {
      const auto found = nodes_.find(proto::source_node(input));
      if (found == nodes_.end() || found->second.is_added) return;
      if (std::exchange(found->second.is_entered, true)) fail("its nodes form a cycle");
      path.emplace_back(&found->second, 0);
    };
    enter(reference);
    while (!path.empty()) {
      Node& node = *path.back().first;
      const std::size_t next = path.back().second++;
      if (next < node.definition->input.size()) {
        enter(node.definition->input[next]);
      } else {
        with_context(node.definition->name, [&] { add(*node.definition); });
        node.is_added = true;
        path.pop_back();
      }
    }
  }

  [[nodiscard]] bool has_effect(const NodeDef& node) const {
    const Op& op = op_of(node);
    return op.effect > Effect::reads || (op.control != Control::none && op.def.is_stateful);
  }

  // What "argument", "node:output" or "node:output:index" refers to.
  void resolve(std::string_view reference, std::vector<std::size_t>& values) const {
    std::string_view name = reference;
    std::optional<std::size_t> index;
    if (std::ranges::count(reference, ':') == 2) {
      name = reference.substr(0, reference.rfind(':'));
      std::from_chars(reference.begin() + name.size() + 1, reference.end(), index.emplace(-1));
    }
    const auto found = values_.find(std::string(name));
    if (found == values_.end() || (index && *index >= found->second.count)) {
      fail("it has no tensor \"{}\"", reference);
    }
    for (std::size_t i = 0; i < (index ? 1 : found->second.count); ++i) {
      values.push_back(found->second.first + index.value_or(i));
    }
  }

 private:
  struct Node {
    const NodeDef* definition = nullptr;
    bool is_entered = false;
    bool is_added = false;
  };

  struct Range {
    std::size_t first;
    std::size_t count;
  };

  std::size_t new_values(std::size_t count) {
    program_.constants.resize(program_.constants.size() + count);
    return program_.constants.size() - count;
  }

  [[nodiscard]] const detail::SharedFunction& callee(std::string_view name) const {
    const auto found = std::ranges::find(function_.callees(), name, &FunctionState::name);
    if (found == function_.callees().end()) fail("it calls itself");
    return *found;
  }

  [[nodiscard]] const Op& op_of(const NodeDef& node) const {
    const Op* op = find_op(node.op);
    return op != nullptr ? *op : callee(node.op)->op();
  }

  [[nodiscard]] Attributes attributes_of(const NodeDef& node) const {
    Attributes all;
    for (const auto& [name, value] : node.attr) {
      if (value.placeholder) fail("attribute \"{}\" is left to its caller", name);
      if (name == "_class") continue;  // it names nodes, and a replay gives them other names
      AttributeAccess::Functions functions;
      for (const proto::NameAttrList& named : value.list ? value.list->func : value.func) {
        functions.push_back(callee(named.name));
      }
      all.emplace(name, AttributeAccess::make(value, std::move(functions)));
    }
    return all;
  }

  void add(const NodeDef& node) {
    if (node.op == "NoOp") return;
    Program::Step step{
        &op_of(node), {}, attributes_of(node), node.device, program_.constants.size()};
    const auto length = [&](const proto::ArgDef& arg) {
      return output_length(*step.op, arg, {}, step.attributes);
    };
    for (const proto::ArgDef& output : step.op->def.output_arg) {
      values_[node.name + ':' + output.name] = {new_values(length(output)), length(output)};
    }
    if (node.op == "Const" && step.attributes["dtype"].as<DType>() != DType::variant) {
      program_.constants.back() = step.attributes["value"].as<Tensor>();
      TensorAccess::state(program_.constants.back()).make_constant_everywhere();
      return;
    }
    std::vector<std::size_t> given;
    for (const std::string& input : node.input) {
      if (!input.starts_with('^')) resolve(input, given);
    }
    std::span<const std::size_t> rest = given;
    for (const proto::ArgDef& input : step.op->def.input_arg) {
      if (length(input) > rest.size()) fail("it lacks input \"{}\"", input.name);
      const auto taken = rest.first(length(input));
      step.inputs.push_back({{taken.begin(), taken.end()}, is_list(input)});
      rest = rest.subspan(taken.size());
    }
    program_.steps.push_back(std::move(step));
  }

  const FunctionState& function_;
  Program& program_;
  std::unordered_map<std::string_view, Node> nodes_;
  std::unordered_map<std::string, Range> values_;
};

void find_last_uses(Program& program) {
  std::vector<bool> is_used_later(program.constants.size());
  for (const std::size_t output : program.outputs) is_used_later[output] = true;
  std::for_each(program.steps.rbegin(), program.steps.rend(), [&](Program::Step& step) {
    for (const Program::Input& input : step.inputs) {
      for (const std::size_t value : input.values) {
        if (!is_used_later[value]) step.last_uses.push_back(value);
        is_used_later[value] = true;
      }
    }
  });
}

}  // namespace

Program::Program(const FunctionState& function) {
  with_context(
      [&] { return fmt::format("function \"{}\" cannot be run op by op", function.name()); },
      [&] {
        const proto::FunctionDef& definition = function.definition();
        Reader reader(function, *this);
        for (const NodeDef& node : definition.node_def) {
          if (reader.has_effect(node)) reader.need(node.name);
        }
        for (const proto::ArgDef& output : definition.signature.output_arg) {
          const auto source = definition.ret.find(output.name);
          if (source == definition.ret.end()) fail("nothing gives its output \"{}\"", output.name);
          reader.need(source->second);
          reader.resolve(source->second, outputs);
        }
      });
  find_last_uses(*this);
}

bool Program::passes_on(std::size_t position) const {
  std::size_t value = outputs[position];
  while (value != position) {
    const auto after = std::ranges::upper_bound(steps, value, {}, &Step::first_output);
    if (after == steps.begin()) return false;
    const Step& step = *std::prev(after);
    if (step.first_output != value || step.op->def.name != "Identity") return false;
    value = step.inputs[0].values[0];
  }
  return true;
}

}  // namespace tenrill
