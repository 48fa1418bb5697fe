#include "serve/optimizer/flatten.h"

#include <tenrill/base/limits.h>

#include <algorithm>

#include "core/tensor_state.h"
#include "core/tracer.h"
#include "serve/optimizer/effects.h"
#include "serve/optimizer/scope.h"
#include "serve/optimizer/simplify.h"

namespace tenrill::optimizer {
namespace {

using proto::FunctionDef;
using proto::NodeDef;

// Unrolling trades load time for speed. These count saved nodes, most of which vanish.
constexpr std::size_t most_steps = 128;
constexpr std::size_t most_nodes_in_loop = 6000;
constexpr std::size_t most_nodes = 1'000'000;

std::optional<bool> truth_of(Value value) {
  const Tensor* known = value.constant();
  if (known == nullptr || known->dtype() != DType::boolean || known->rank() != 0)
    return std::nullopt;
  return known->item<bool>();
}

bool is_compiled(const proto::Map<proto::AttrValue>& attributes) {
  const auto found = attributes.find("_XlaMustCompile");
  return found != attributes.end() && found->second.b == true;
}

bool names_functions(const NodeDef& node) {
  return std::ranges::any_of(node.attr, [](const auto& attribute) {
    const proto::AttrValue& value = attribute.second;
    return !(value.list ? value.list->func : value.func).empty();
  });
}

// Signatures can be the same only if this is. A default belongs to one signature.
std::string kind_of(const SignatureInfo& signature) {
  std::string kind;
  for (const auto* ends : {&signature.inputs, &signature.outputs}) {
    for (const TensorInfo& end : *ends) {
      kind += fmt::format("{}{} {} ", to_string(end.dtype), to_string(end.shape),
                          end.optional ? signature.name : "");
    }
    kind += "-> ";
  }
  return kind;
}

class Flattener {
 public:
  Flattener(const Outline& graph, const State& state, const Names& changing, Flattened& result)
      : graph_(graph), result_(result), flow_(*result.flow), effects_(result, state, changing) {}

  // Signatures that compute the same share their nodes, as the two in a Keras export do. A second
  // entry for one signature keeps its own, since XLA may get them.
  Entry enter(const SignatureInfo& signature) {
    const std::string key = kind_of(signature);
    const auto alike = entered_.find(key);
    if (names_.insert(signature.name).second && alike != entered_.end()) {
      const std::pair counts(result_.calls, result_.loops);
      Entry entry = enter(signature, alike->second.inputs);
      std::tie(result_.calls, result_.loops) = counts;
      if (entry.outputs == alike->second.outputs && entry.effects == alike->second.effects)
        return entry;
    }
    Values inputs;
    for (const TensorInfo& input : signature.inputs) inputs.push_back(placeholder(input));
    return entered_[key] = enter(signature, inputs);
  }

 private:
  Entry enter(const SignatureInfo& signature, const Values& inputs) {
    effects_.order = {};
    Scope scope(graph_, nullptr);
    Entry entry{inputs, {}};
    for (std::size_t i = 0; i < inputs.size(); ++i)
      scope.give(signature.inputs[i].graph_name, inputs[i]);
    run(graph_.needed(roots_of(signature), [&](std::string_view in) { return scope.is_given(in); }),
        scope);
    for (const TensorInfo& output : signature.outputs)
      entry.outputs.push_back(scope.find(output.graph_name).at(0));
    if (effects_.order.last_write != nullptr) entry.effects = {effects_.order.last_write};
    return entry;
  }

  Value placeholder(const TensorInfo& input) {
    const NodeDef* saved = graph_.find(input.graph_name);
    if (saved == nullptr) fail("it has no tensor \"{}\"", input.graph_name);
    Node node{saved->name, "Placeholder", {}, {{"dtype", input.dtype}, {"shape", input.shape}}};
    node.outputs = {{input.dtype, input.shape}};
    if (input.optional && saved->op == "PlaceholderWithDefault") {
      Scope scope(graph_, nullptr);
      run(graph_.needed(saved->input), scope);
      node.op = saved->op;
      node.inputs = scope.inputs_of(*saved).values;
      if (node.inputs.at(0).constant() == nullptr ||
          !input.shape.is_compatible_with(node.inputs[0].shape())) {
        give_up("the default of \"{}\" is not a constant of its shape", input.name);
      }
    }
    return flow_.adopt(std::move(node)).output();
  }

  void run(const NodeDefs& nodes, Scope& scope) {
    for (const NodeDef* node : nodes) {
      if (++visited_ > most_nodes) give_up("it has over {} nodes once inlined", most_nodes);
      scope.record(*node, translate(*node, scope.inputs_of(*node)));
    }
  }

  Outcome translate(const NodeDef& saved, Outcome given) {
    if (saved.op == "NoOp") return given;
    if (saved.op == "Const") return {{constant(saved)}};
    if (const FunctionDef* callee = graph_.function(saved.op)) return call(*callee, given.values);
    if (saved.op == "Placeholder") give_up("nothing feeds \"{}\"", saved.name);
    if (saved.op == "PlaceholderWithDefault") return given;
    require_understood(saved);
    if (is_resource(saved)) {
      if (graph_.find(saved.name) != &saved) give_up("a function makes \"{}\"", saved.name);
      return {{effects_.resource(saved)}};
    }
    const Op& op = require_op(saved.op);
    if (op.control != Control::none) return control(saved, op.control, std::move(given));
    if (std::ranges::any_of(op.def.input_arg, &proto::ArgDef::is_ref)) {
      give_up("\"{}\" uses a TensorFlow 1 variable in place", saved.name);
    }
    if (names_functions(saved)) give_up("it has the op {}, at \"{}\"", saved.op, saved.name);
    if (saved.op == "Assert" && truth_of(given.values.at(0)) == true) return {{}, given.checks};
    if (op.effect == Effect::none &&
        std::ranges::count(given.values, DType::resource, &Value::dtype) > 0) {
      if (!is_among(saved.op, "Identity IdentityN")) give_up("\"{}\" hides a resource", saved.name);
      return given;
    }
    Node node{saved.name, saved.op, given.values, attributes_of(saved), given.checks};
    if (op.effect == Effect::none) return {simplified(flow_, std::move(node)), given.checks};
    Outcome outcome{effects_.add(std::move(node), op.effect), given.checks};
    if (op.effect == Effect::checks) outcome.checks = {effects_.order.last_write};
    return outcome;
  }

  Value constant(const NodeDef& saved) {
    Value& value = constants_[&saved];
    if (value.node != nullptr) return value;
    const auto found = saved.attr.find("value");
    if (found == saved.attr.end() || !found->second.tensor) fail("\"{}\" has no value", saved.name);
    const Tensor tensor = TensorAccess::make(capi::HostTensor::from_proto(*found->second.tensor));
    return value = flow_.constant(tensor, saved.name);
  }

  const FunctionDef& callee(const NodeDef& node, const char* attribute, std::size_t index = 0) {
    const auto found = node.attr.find(attribute);
    if (found == node.attr.end()) fail(R"("{}" lacks "{}")", node.name, attribute);
    const auto& named = found->second.list ? found->second.list->func : found->second.func;
    const FunctionDef* function =
        named.empty() ? nullptr : graph_.function(named[std::min(index, named.size() - 1)].name);
    if (function == nullptr) give_up("\"{}\" calls something other than a function", node.name);
    return *function;
  }

  const NodeDefs& schedule(const FunctionDef& function) {
    const auto [place, is_new] = schedules_.try_emplace(&function);
    if (!is_new) return place->second;
    std::vector<std::string> roots;
    for (const auto* named : {&function.control_ret, &function.ret}) {
      for (const auto& [name, source] : *named) roots.push_back(source);
    }
    place->second = NodeIndex(function.node_def).needed(roots);
    const std::set<const NodeDef*> needed(place->second.begin(), place->second.end());
    // Whether TensorFlow runs such a node depends on how it comes to call the function.
    for (const NodeDef& node : function.node_def) {
      if (needed.contains(&node)) continue;
      for (const NodeDef* inner : graph_.with_callees({&node})) {
        if (changes_state(*inner) || inner->op == "Assert")
          give_up("nothing waits for \"{}\"", node.name);
      }
    }
    return place->second;
  }

  Outcome call(const FunctionDef& function, std::span<const Value> arguments) {
    const proto::OpDef& signature = function.signature;
    if (!signature.attr.empty() || is_compiled(function.attr))
      give_up("\"{}\" cannot be inlined", signature.name);
    if (arguments.size() != signature.input_arg.size()) fail("a call lacks an argument");
    if (++depth_ > limits::max_call_depth) give_up("\"{}\" calls itself", signature.name);
    Scope scope(graph_, &function);
    for (std::size_t i = 0; i < arguments.size(); ++i)
      scope.give(signature.input_arg[i].name, arguments[i]);
    run(schedule(function), scope);
    --depth_;
    Outcome outcome;
    for (const proto::ArgDef& output : signature.output_arg) {
      const auto source = function.ret.find(output.name);
      if (source == function.ret.end()) fail("nothing gives \"{}\"", output.name);
      outcome.values.push_back(scope.find(source->second).at(0));
    }
    for (const auto& [name, node] : function.control_ret)
      std::ranges::copy(scope.checks_of(node), std::back_inserter(outcome.checks));
    return outcome;
  }

  std::optional<Outcome> unroll(const NodeDef& loop, Values values) {
    const Effects::Order before = effects_.order;
    const std::size_t limit = visited_ + most_nodes_in_loop;
    const std::size_t loops = result_.loops;
    for (std::size_t step = 0; step <= most_steps && visited_ < limit; ++step) {
      const std::optional<bool> goes_on = truth_of(call(callee(loop, "cond"), values).values.at(0));
      if (!goes_on) break;
      if (!*goes_on) {
        ++result_.loops;
        return Outcome{values};
      }
      values = call(callee(loop, "body"), values).values;
    }
    effects_.order = before;
    result_.loops = loops;
    return std::nullopt;
  }

  std::optional<Outcome> take_branch(const NodeDef& node, std::span<const Value> inputs) {
    if (inputs.empty()) fail("\"{}\" lacks its condition", node.name);
    if (node.op.ends_with("If")) {
      const std::optional<bool> holds = truth_of(inputs[0]);
      if (!holds) return std::nullopt;
      return call(callee(node, *holds ? "then_branch" : "else_branch"), inputs.subspan(1));
    }
    const std::optional<Ints> index = inputs[0].ints();
    if (!index || inputs[0].shape() != Shape()) return std::nullopt;
    // An index out of range takes the last branch.
    return call(callee(node, "branches", static_cast<std::size_t>((*index)[0])), inputs.subspan(1));
  }

  Outcome control(const NodeDef& saved, Control kind, Outcome given) {
    std::optional<Outcome> inlined;
    if (kind == Control::loop) inlined = unroll(saved, given.values);
    if (kind == Control::branch) inlined = take_branch(saved, given.values);
    if (kind == Control::call && !is_compiled(saved.attr) &&
        !is_compiled(callee(saved, "f").attr)) {
      inlined = call(callee(saved, "f"), given.values);
      ++result_.calls;
    }
    return inlined ? *inlined : opaque(saved, kind, std::move(given));
  }

  // The node stays, with its functions as they were saved.
  Outcome opaque(const NodeDef& saved, Control kind, Outcome given) {
    Effect effect = Effect::none;
    bool writes = false;
    for (const NodeDef* inner : graph_.with_callees({&saved})) {
      require_understood(*inner);
      if (is_resource(*inner)) give_up("a function makes \"{}\"", inner->name);
      if (const Op* op = find_op(inner->op)) effect = std::max(effect, op->effect);
      writes = writes || changes_state(*inner);
    }
    Node node{saved.name, saved.op, std::move(given.values), {}, std::move(given.checks)};
    for (const auto& [name, value] : saved.attr) {
      if (name != "_class" && name != shape_hints)
        node.attributes.emplace(name, AttributeAccess::make(value));
    }
    const auto shapes = node.list<Shape>("output_shapes");
    const auto dtypes = node.list<DType>(kind == Control::loop ? "T" : "Tout");
    for (std::size_t i = 0; i < dtypes.size(); ++i) {
      node.outputs.push_back(
          {dtypes[i], shapes.size() == dtypes.size() ? shapes[i] : Shape::unknown_rank()});
    }
    Node& added = effects_.add_opaque(std::move(node), effect, writes);
    return {added.values(), effect == Effect::checks ? std::vector{&added} : std::vector<Node*>()};
  }

  const Outline& graph_;
  Flattened& result_;
  Dataflow& flow_;
  Effects effects_;
  Names names_;
  std::unordered_map<std::string, Entry> entered_;
  std::unordered_map<const NodeDef*, Value> constants_;
  std::unordered_map<const FunctionDef*, NodeDefs> schedules_;
  std::size_t visited_ = 0;
  int depth_ = 0;
};

}  // namespace

// It takes every variable for a constant, and starts again without those that it then saw written.
Flattened flatten(const Outline& graph, const State& state,
                  std::span<const SignatureInfo> signatures, const Names& kept) {
  for (Names changing = kept;;) {
    Flattened result;
    Flattener flattener(graph, state, changing, result);
    for (const SignatureInfo& signature : signatures)
      result.entries.push_back(flattener.enter(signature));
    const bool holds = std::ranges::none_of(
        result.written, [&](const std::string& name) { return result.frozen.contains(name); });
    if (holds) return result;
    changing.insert(result.written.begin(), result.written.end());
  }
}

}  // namespace tenrill::optimizer
