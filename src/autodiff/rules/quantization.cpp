// Simulated quantisation. As in Python, the gradient passes the rounding as if it were not there.

#include "autodiff/rules/rules.h"

namespace tenrill::rules {
namespace {

Gradients by_quantization_kernel(Recorded op, std::string_view suffix,
                                 const Attributes& attributes) {
  std::vector<Operand> operands = {op.grad()};
  operands.insert(operands.end(), op.inputs().begin(), op.inputs().end());
  const std::vector<Tensor> found =
      dispatch(std::string(op.type()).append(suffix), operands, attributes);
  return {found.begin(), found.end()};
}

constexpr Rule quantization_table[] = {
    {"FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel",
     [](Recorded op) {
       return by_quantization_kernel(op, "Gradient",
                                     forwarded(op, {"min", "max", "num_bits", "narrow_range"}));
     }},
    {"QuantizeAndDequantizeV2 QuantizeAndDequantizeV3",
     [](Recorded op) { return Gradients{op.grad()}; }},
    {"QuantizeAndDequantizeV4",
     [](Recorded op) { return by_quantization_kernel(op, "Grad", forwarded(op, {"axis"})); }},
};

}  // namespace

std::span<const Rule> quantization_rules() { return quantization_table; }

}  // namespace tenrill::rules
