#include "function/call.h"

#include <algorithm>

#include "core/thread_state.h"
#include "graph/body.h"

namespace tenrill {

std::vector<Tensor> call(const Function& function, std::vector<Tensor> inputs) {
  const FunctionState& state = state_of(function);
  if (thread_state().tracer == nullptr) {
    return dispatch(state.op(), std::vector<Operand>(inputs.begin(), inputs.end()), {});
  }
  Attributes attributes{{"f", function}, {"Tout", output_dtypes(function)}};
  if (!state.shapes().outputs.empty()) attributes.emplace(shape_hints, state.shapes().outputs);
  if (state.definition().attr.contains("_XlaMustCompile"))
    attributes.emplace("_XlaMustCompile", true);
  return dispatch(state.effect() == Effect::none ? "PartitionedCall" : "StatefulPartitionedCall",
                  {std::move(inputs)}, attributes);
}

Function for_executor(const Function& function, const FunctionBody& body, bool uses_xla) {
  if (uses_xla)
    return function.with_attribute("_XlaMustCompile", true).with_attribute("_noinline", true);
  return body.is_light() ? function.with_attribute(runs_in_turn, true) : function;
}

std::vector<Tensor> joined(std::vector<Tensor> first, std::span<const Tensor> second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Shape common_shape(const Shape& a, const Shape& b) {
  if (!a.has_rank() || !b.has_rank() || a.rank() != b.rank()) return Shape::unknown_rank();
  std::vector<std::int64_t> sizes(a.rank());
  std::ranges::transform(a, b, sizes.begin(), [](std::int64_t x, std::int64_t y) {
    return x == y ? x : Shape::unknown;
  });
  return sizes;
}

std::vector<Shape> shapes_of(std::span<const Tensor> tensors) {
  std::vector<Shape> shapes;
  shapes.reserve(tensors.size());
  for (const Tensor& tensor : tensors) shapes.push_back(tensor.shape());
  return shapes;
}

std::vector<DType> output_dtypes(const Function& function) {
  const std::vector<proto::ArgDef>& outputs = state_of(function).op().def.output_arg;
  std::vector<DType> dtypes(outputs.size());
  std::ranges::transform(outputs, dtypes.begin(), &proto::ArgDef::type);
  return dtypes;
}

}  // namespace tenrill
