// Conversions between colour spaces, which have no gradient kernels.

#include <tenrill/ops/operators.h>

#include "autodiff/formula.h"
#include "autodiff/rules/rules.h"

namespace tenrill::rules {
namespace {

using Tensors = std::vector<Tensor>;

Tensors channels(const Tensor& x) { return dispatch("Unpack", {x}, {{"num", 3}, {"axis", -1}}); }

Tensors image(const Tensors& planes) { return dispatch("Pack", {planes}, {{"axis", -1}}); }

// The hue lacks its constant offsets, which have no gradient.
Tensors to_hsv(const Tensors& inputs) {
  const Tensors rgb = channels(inputs[0]);
  const Tensor value = run("Maximum", {rgb[0], run("Maximum", {rgb[1], rgb[2]})});
  const Tensor range = value - run("Minimum", {rgb[0], run("Minimum", {rgb[1], rgb[2]})});
  const Tensor turn =
      run("SelectV2", {rgb[0] == value, rgb[1] - rgb[2],
                       run("SelectV2", {rgb[1] == value, rgb[2] - rgb[0], rgb[0] - rgb[1]})});
  const Tensor saturation = run("DivNoNan", {range, run("Relu", {value})});
  return image({run("DivNoNan", {turn, 6 * range}), saturation, value});
}

Tensors to_rgb(const Tensors& inputs) {
  const Tensors hsv = channels(inputs[0]);
  const auto distance = [&](int sixths) { return run("Abs", {hsv[0] * 6 - sixths}); };
  const auto plane = [&](const Tensor& pure) {
    const Tensor clipped = with_number("Minimum", with_number("Maximum", pure, 0), 1);
    return (1 - hsv[1] * (1 - clipped)) * hsv[2];
  };
  return image({plane(distance(3) - 1), plane(2 - distance(2)), plane(2 - distance(4))});
}

constexpr Rule colours_table[] = {
    {"RGBToHSV", [](Recorded op) { return by_formula(op, to_hsv); }},
    {"HSVToRGB", [](Recorded op) { return by_formula(op, to_rgb); }},
};

}  // namespace

std::span<const Rule> colours_rules() { return colours_table; }

}  // namespace tenrill::rules
