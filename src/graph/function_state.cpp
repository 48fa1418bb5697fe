#include "graph/function_state.h"

#include <algorithm>
#include <unordered_set>

#include "base/fail.h"
#include "core/context.h"

namespace tenrill::detail {
namespace {

void check_signature(const Op& op) {
  if (op.def.name.find_first_not_of('_') == std::string::npos) fail("the function has no name");
  if (find_op(op.def.name) != nullptr) fail("\"{}\" is the name of an op", op.def.name);
  for (const auto* arguments : {&op.def.input_arg, &op.def.output_arg}) {
    for (const proto::ArgDef& arg : *arguments) {
      for (const std::string& name : {arg.type_attr, arg.number_attr, arg.type_list_attr}) {
        if (!name.empty() && op.find_attribute(name) == nullptr) {
          fail(R"(argument "{}" refers to an attribute "{}" that is not declared)", arg.name, name);
        }
      }
    }
  }
}

// Whether a kernel of its own holds state, which would start again after the cache is cleared.
bool has_kernel_state(const proto::NodeDef& node) {
  const auto is_set = [&](const char* name) {
    const auto found = node.attr.find(name);
    return found != node.attr.end() &&
           (found->second.i.value_or(0) != 0 || !found->second.s.value_or("").empty());
  };
  const Op* op = find_op(node.op);
  return op != nullptr && ((op->has_seed && (is_set("seed") || is_set("seed2"))) ||
                           (op->has_shared_name && !is_set("shared_name")));
}

std::vector<Shape> declared_input_shapes(const proto::FunctionDef& definition) {
  std::vector<Shape> shapes(definition.signature.input_arg.size(), Shape::unknown_rank());
  for (const proto::ArgAttrsEntry& entry : definition.arg_attr) {
    const auto position = static_cast<std::size_t>(entry.position);
    const auto hints = entry.value.attr.find(shape_hints);
    if (position >= shapes.size() || hints == entry.value.attr.end()) continue;
    const auto& list = hints->second.list;
    if (list && !list->shape.empty()) shapes[position] = proto::to_shape(list->shape[0]);
  }
  return shapes;
}

// A handle that is passed on, as to a loop, counts as written.
std::vector<bool> arguments_only_read(const proto::FunctionDef& definition) {
  std::unordered_set<std::string_view> others;
  for (const proto::NodeDef& node : definition.node_def) {
    const Op* op = find_op(node.op);
    if (op != nullptr && op->effect == Effect::reads) continue;
    for (const std::string_view input : node.input) others.insert(input.substr(0, input.find(':')));
  }
  std::vector<bool> only_read;
  only_read.reserve(definition.signature.input_arg.size());
  for (const proto::ArgDef& arg : definition.signature.input_arg)
    only_read.push_back(!others.contains(arg.name));
  return only_read;
}

}  // namespace

FunctionState::FunctionState(proto::FunctionDef definition, const Library& library, Shapes shapes)
    : definition_(std::move(definition)), shapes_(std::move(shapes)), op_(definition_.signature) {
  check_signature(op_);
  if (shapes_.inputs.empty()) shapes_.inputs = declared_input_shapes(definition_);
  KnownFunctions known;
  op_.effect = Effect::none;
  for_each_reference(std::as_const(definition_.node_def), [&](const std::string& reference) {
    if (const Op* op = find_op(reference)) {
      op_.effect = std::max(op_.effect, op->effect);
      return;
    }
    if (reference == name() || known.contains(reference)) return;
    const SharedFunction callee = library(reference);
    if (callee == nullptr) {
      fail(ErrorCode::not_found,
           R"("{}" refers to "{}", which is neither an op nor a known function)", name(),
           reference);
    }
    callees_.push_back(callee);
    op_.effect = std::max(op_.effect, callee->effect());
    known[callee->name()] = callee->op().uses;
  });
  if (op_.effect == Effect::writes) op_.only_reads = arguments_only_read(definition_);
  op_.function = this;
  op_.control = Control::call;
  op_.is_run_in_turn = definition_.attr.contains(runs_in_turn);
  op_.uses = find_argument_uses(definition_, std::move(known));
}

FunctionState::~FunctionState() {
  if (is_registered_) context().remove_function(eager_name_);
}

Shape FunctionState::input_shape(std::size_t index) const {
  return index < shapes_.inputs.size() ? shapes_.inputs[index] : Shape::unknown_rank();
}

Shape FunctionState::output_shape(std::size_t index) const {
  return index < shapes_.outputs.size() ? shapes_.outputs[index] : Shape::unknown_rank();
}

const Program& FunctionState::program() const {
  const std::scoped_lock lock(mutex_);
  if (!program_) program_.emplace(*this);
  return *program_;
}

// The context has one namespace for the process, and kernels outlive the functions that they name.
// So each function goes by a name that is never used again.
const std::string& FunctionState::eager_name() const {
  if (is_registered_.load(std::memory_order_acquire)) return eager_name_;
  const std::scoped_lock lock(mutex_);
  if (is_registered_) return eager_name_;
  static std::atomic<std::uint64_t> count{0};
  eager_name_ = fmt::format("{}_{}", name(), ++count);
  proto::FunctionDef renamed = definition_;
  renamed.signature.name = eager_name_;
  for_each_reference(renamed.node_def, [&](std::string& reference) {
    const auto callee = std::ranges::find(callees_, reference, &FunctionState::name);
    if (callee != callees_.end()) {
      reference = (*callee)->eager_name();
    } else if (reference == name()) {
      reference = eager_name_;
    }
  });
  for (proto::NodeDef& node : renamed.node_def) keep_in_own_task(node.device);
  context().add_function(proto::serialize(renamed));
  if (std::ranges::any_of(definition_.node_def, has_kernel_state)) pin_.emplace();
  is_registered_.store(true, std::memory_order_release);
  return eager_name_;
}

}  // namespace tenrill::detail
