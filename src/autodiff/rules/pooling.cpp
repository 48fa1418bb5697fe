// Pooling, and the kernels that give its gradients.

#include "autodiff/rules/rules.h"
#include "autodiff/sum.h"

namespace tenrill::rules {
namespace {

Attributes window(Recorded op) {
  return forwarded(op, {"ksize", "strides", "padding", "explicit_paddings", "data_format",
                        "include_batch_in_index"});
}

// The op's name without its "Grad", "GradGrad" and "V2".
std::string family(Recorded op) {
  return std::string(op.type().substr(0, op.type().find_first_of("GV")));
}

// "Grad" sends `values` to where the maxima of `x` were, and "GradGrad" fetches them from there.
Tensor routed(Recorded op, std::string_view direction, const Tensor& x, const Tensor& y) {
  std::vector<Operand> operands = {x, y, op.grad()};
  std::string kernel = family(op).append(direction);
  if (op.type().ends_with("V2")) {
    operands.insert(operands.end(), op.inputs().end() - 2, op.inputs().end());
    kernel += "V2";
  }
  Attributes attributes = window(op);
  if (direction != "Grad") attributes.erase("explicit_paddings");  // which that kernel lacks
  return dispatch(kernel, operands, attributes)[0];
}

Tensor of_routing(Recorded op, std::size_t i) {
  if (i < 2) return zeros_for(op.input(i));
  if (text(op, "padding") == "EXPLICIT") no_rule_for(op, i);
  const bool fetches = op.type().find("GradGrad") != std::string_view::npos;
  return routed(op, fetches ? "Grad" : "GradGrad", op.input(0), op.input(1));
}

Tensor fractional(Recorded op) {
  const Attributes attributes = forwarded(op, {"overlapping"});
  const std::vector<Tensor>& out = op.outputs();
  if (op.type() == "FractionalMaxPool")
    return run("FractionalMaxPoolGrad", {op.input(), out[0], op.grad(), out[1], out[2]},
               attributes);
  return run("FractionalAvgPoolGrad", {shape_vector(op.input()), op.grad(), out[1], out[2]},
             attributes);
}

constexpr Rule pooling_table[] = {
    {"MaxPool MaxPoolV2 MaxPool3D",
     [](Recorded op) { return routed(op, "Grad", op.input(), op.output()); }},
    {"MaxPoolGrad MaxPoolGradV2 MaxPool3DGrad MaxPoolGradGrad MaxPoolGradGradV2 MaxPool3DGradGrad",
     of_routing},
    {"MaxPoolWithArgmax",
     [](Recorded op) {
       return run("MaxPoolGradWithArgmax", {op.input(), op.grad(), op.output(1)}, window(op));
     }},
    {"AvgPool AvgPool3D",
     [](Recorded op) {
       return run(family(op) + "Grad", {int32_shape(op.input()), op.grad()}, window(op));
     }},
    {"AvgPoolGrad AvgPool3DGrad",
     [](Recorded op, std::size_t) { return run(family(op), {op.grad()}, window(op)); }},
    {"FractionalMaxPool FractionalAvgPool", fractional},
};

}  // namespace

std::span<const Rule> pooling_rules() { return pooling_table; }

}  // namespace tenrill::rules
