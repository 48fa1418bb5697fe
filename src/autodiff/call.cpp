#include "autodiff/call.h"

#include <algorithm>

#include "autodiff/sum.h"
#include "base/fail.h"

namespace tenrill {
namespace {

template <class Range>
auto& element(Range&& all, std::size_t index, const char* what) {
  if (index >= all.size()) {
    fail(ErrorCode::out_of_range, "the op has no {} {}: it has {}", what, index, all.size());
  }
  return all[index];
}

}  // namespace

std::vector<Tensor> flattened(std::span<const Operand> operands) {
  std::vector<Tensor> tensors;
  tensors.reserve(operands.size());
  for (const Operand& operand : operands) {
    tensors.insert(tensors.end(), operand.tensors().begin(), operand.tensors().end());
  }
  return tensors;
}

SharedCall opaque_call(std::string reason, std::span<const Tensor> inputs,
                       std::span<const Tensor> outputs) {
  return std::make_shared<const Call>(
      Call{.inputs = {inputs.begin(), inputs.end()},
           .outputs = {outputs.begin(), outputs.end()},
           .rule = [reason = std::move(reason)](const RecordedOp&) -> std::vector<Gradient> {
             fail(ErrorCode::unimplemented, "{}", reason);
           }});
}

std::string_view RecordedOp::type() const {
  return call_.op != nullptr ? call_.op->def.name : call_.name;
}

const std::vector<Tensor>& RecordedOp::inputs() const { return call_.inputs; }

const std::vector<Tensor>& RecordedOp::outputs() const { return call_.outputs; }

const Tensor& RecordedOp::input(std::size_t index) const {
  return element(call_.inputs, index, "input");
}

const Tensor& RecordedOp::output(std::size_t index) const {
  return element(call_.outputs, index, "output");
}

Attribute RecordedOp::attribute(std::string_view name) const {
  const auto follows = [&](const proto::ArgDef& arg) {
    return arg.type_attr == name || arg.number_attr == name || arg.type_list_attr == name;
  };
  if (std::ranges::any_of(call_.op->def.input_arg, follows)) {
    fail("attribute \"{}\" follows from the inputs: ask them", name);
  }
  if (const auto given = call_.attributes.find(name); given != call_.attributes.end())
    return given->second;
  const proto::AttrDef* definition = call_.op->find_attribute(name);
  if (definition == nullptr) fail(ErrorCode::not_found, "the op has no attribute \"{}\"", name);
  return Attribute::from_serialized(definition->default_value);
}

bool RecordedOp::needs(std::size_t input) const { return element(needs_, input, "input") != 0; }

Tensor RecordedOp::grad(std::size_t output) const {
  Gradient& given = element(grads_, output, "output");
  if (!given.defined()) return zeros_for(call_.outputs[output]);
  if (given.is_sparse()) given = dense_for(given, call_.outputs[output]);
  return given.values();
}

const Gradient& RecordedOp::sparse_grad(std::size_t output) const {
  return element(grads_, output, "output");
}

}  // namespace tenrill
