// What follows from an op's definition for one call of it.

#include <tenrill/base/limits.h>

#include <algorithm>
#include <functional>

#include "base/fail.h"
#include "core/op.h"

namespace tenrill {
namespace {

bool is_vast_and_empty(const Shape& shape) {
  if (std::ranges::find(shape, 0) == shape.end()) return false;
  double extent = 1;
  for (const std::int64_t size : shape)
    extent *= static_cast<double>(std::max<std::int64_t>(size, 1));
  return extent > limits::max_empty_extent;
}

void check_input(const proto::ArgDef& arg, const Operand& input) {
  if (input.is_list() != is_list(arg)) {
    fail("input \"{}\" takes {}", arg.name, is_list(arg) ? "a list of tensors" : "one tensor");
  }
  for (const Tensor& tensor : input.tensors()) {
    if (!tensor.defined()) fail("input \"{}\" is an undefined Tensor", arg.name);
    if (is_vast_and_empty(tensor.shape())) {
      fail("input \"{}\" is {}; the other sizes of an empty tensor can multiply to at most {}",
           arg.name, describe(tensor.dtype(), tensor.shape()), limits::max_empty_extent);
    }
  }
}

void check_ranks(const Op& op, std::span<const Operand> inputs) {
  if (op.adds_axis && inputs[0].tensors()[0].shape().dims().size() >= limits::max_rank)
    fail("the result would have more than {} axes", limits::max_rank);
  for (std::size_t i = 0; i < std::min(inputs.size(), op.ranks.size()); ++i) {
    const Tensor& input = inputs[i].tensors()[0];
    if (input.shape().has_rank() && std::cmp_not_equal(input.rank(), op.ranks[i])) {
      fail("input \"{}\" is {}; expected rank {}", op.def.input_arg[i].name,
           describe(input.dtype(), input.shape()), op.ranks[i]);
    }
  }
}

}  // namespace

void check_call(const Op& op, std::span<const Operand> inputs, const Attributes& attributes) {
  const std::vector<proto::ArgDef>& args = op.def.input_arg;
  if (inputs.size() != args.size()) {
    fail("got {} inputs; expected {}", inputs.size(),
         quoted_list(args, std::mem_fn(&proto::ArgDef::name)));
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    check_input(args[i], inputs[i]);
    if (inputs[i].tensors().empty() && !args[i].number_attr.empty()) {
      if (op.find_attribute(args[i].number_attr)->minimum > 0) {
        fail("input \"{}\" is an empty list", args[i].name);
      }
    }
  }
  check_ranks(op, inputs);
  for (const auto& [name, value] : attributes) {
    // Names that start with an underscore are hints to the runtime, which any op can have.
    if (!name.starts_with('_') && op.find_attribute(name) == nullptr) {
      fail("no attribute \"{}\" in TensorFlow {}. It has: {}.", name, capi::api().version,
           quoted_list(op.def.attr, std::mem_fn(&proto::AttrDef::name)));
    }
    if (value.serialized().empty()) fail("attribute \"{}\" has no value", name);
  }
}

Attributes inferred_attributes(const Op& op, std::span<const Operand> inputs) {
  Attributes all;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const proto::ArgDef& arg = op.def.input_arg[i];
    const std::span<const Tensor> tensors = inputs[i].tensors();
    if (!arg.number_attr.empty()) all.try_emplace(arg.number_attr, tensors.size());
    if (!arg.type_attr.empty() && !tensors.empty())
      all.try_emplace(arg.type_attr, tensors[0].dtype());
    if (!arg.type_list_attr.empty()) {
      std::vector<DType> dtypes(tensors.size());
      std::ranges::transform(tensors, dtypes.begin(), &Tensor::dtype);
      all.try_emplace(arg.type_list_attr, dtypes);
    }
  }
  return all;
}

void explain_dtypes(const Op& op, std::span<const Operand> inputs) {
  proto::Map<std::pair<std::string_view, DType>> firsts;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const proto::ArgDef& arg = op.def.input_arg[i];
    for (const Tensor& tensor : inputs[i].tensors()) {
      const DType dtype = tensor.dtype();
      if (arg.type != DType{} && arg.type != dtype) {
        fail("input \"{}\" is {}; expected {}", arg.name, to_string(dtype), to_string(arg.type));
      }
      if (arg.type_attr.empty()) continue;
      const auto& [name, first] = firsts.try_emplace(arg.type_attr, arg.name, dtype).first->second;
      if (first != dtype) {
        fail(R"(input "{}" is {}, but "{}" is {}. Cast one of them.)", arg.name, to_string(dtype),
             name, to_string(first));
      }
    }
  }
}

std::size_t output_length(const Op& op, const proto::ArgDef& output,
                          std::span<const Operand> inputs, const Attributes& attributes) {
  if (!is_list(output)) return 1;
  const std::string& name = output.number_attr.empty() ? output.type_list_attr : output.number_attr;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const proto::ArgDef& input = op.def.input_arg[i];
    if (input.number_attr == name || input.type_list_attr == name)
      return inputs[i].tensors().size();
  }
  const auto given = attributes.find(name);
  const Attribute value = given != attributes.end()
                              ? given->second
                              : Attribute::from_serialized(op.find_attribute(name)->default_value);
  if (value.serialized().empty()) fail("attribute \"{}\" is missing", name);
  return with_context([&] { return fmt::format("attribute \"{}\"", name); },
                      [&] {
                        if (output.number_attr.empty()) return value.as_list<DType>().size();
                        const auto length = value.as<std::int64_t>();
                        if (length < 0 || length > limits::max_op_outputs) {
                          fail("it is {}; expected 0 to {}", length, limits::max_op_outputs);
                        }
                        return static_cast<std::size_t>(length);
                      });
}

}  // namespace tenrill
