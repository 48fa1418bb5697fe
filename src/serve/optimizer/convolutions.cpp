// Reshaping convolutions to what the kernels are good at.

#include <algorithm>
#include <cmath>

#include "serve/optimizer/cost.h"
#include "serve/optimizer/kernels.h"
#include "serve/optimizer/simplify.h"

namespace tenrill::optimizer {
namespace {

std::int64_t rounded_up(std::int64_t count, std::int64_t unit) { return (count + unit - 1) / unit; }

// One of the two axes that a convolution slides along.
struct Slide {
  std::int64_t size;
  std::int64_t window;
  std::int64_t stride;
  std::int64_t results;

  [[nodiscard]] std::int64_t same_padding() const {
    return std::max<std::int64_t>(((results - 1) * stride) + window - size, 0);
  }
};

std::optional<std::array<Slide, 2>> slides_of(const Node& convolution, const Shape& image) {
  const Shape& filter = convolution.inputs[1].shape();
  const Shape& result = convolution.outputs[0].shape;
  const Ints strides = convolution.integers("strides");
  const auto is_known = [](const Shape& shape) {
    return shape.dims().size() == 4 && shape[1] > 0 && shape[2] > 0 && shape[3] > 0;
  };
  if (!has_channels_last(convolution) || convolution.integers("dilations") != Ints{1, 1, 1, 1} ||
      strides.size() != 4 || floats_of(convolution.inputs[1]).empty() || !is_known(image) ||
      !is_known(result) || image[3] != filter[2] || image[0] == 0) {
    return std::nullopt;
  }
  return std::array{Slide{image[1], filter[0], strides[1], result[1]},
                    Slide{image[2], filter[1], strides[2], result[2]}};
}

// The time of a convolution, in multiplications at full speed. Kernels fill their vectors with
// output channels, and start again after each run of input channels.
double effort(double multiplications, std::int64_t inputs, std::int64_t outputs) {
  constexpr std::int64_t lanes = 16;
  constexpr double restart = 6;
  constexpr double load = 16;
  const auto filled = static_cast<double>(rounded_up(outputs, lanes) * lanes);
  return multiplications * (filled + load) / static_cast<double>(outputs) *
         (1 + (restart / static_cast<double>(inputs)));
}

// How many results of a row to compute as one, or 0 to leave the convolution as it is.
std::int64_t best_group(const Node& convolution, const Slide& row) {
  constexpr double least_gain = 1.4;
  constexpr double most_weights = 1 << 18;
  const Shape& filter = convolution.inputs[1].shape();
  double least = effort(static_cast<double>(row.results * row.window * filter[2] * filter[3]),
                        filter[2], filter[3]) /
                 least_gain;
  std::int64_t best = 0;
  for (const std::int64_t group : {1, 2, 4, 8, 16, 32}) {
    const std::int64_t step = group * row.stride;
    const std::int64_t window = rounded_up(row.window + step - row.stride, step);
    const double weights = elements_of(Shape{window, step, filter[2], group, filter[3]});
    const double cost = effort(static_cast<double>(rounded_up(row.results, group)) * weights,
                               step * filter[2], group * filter[3]);
    if (cost < least && weights * static_cast<double>(filter[0]) <= most_weights) {
      least = cost;
      best = group;
    }
  }
  return best;
}

// Each of the group's results has a copy of the filter, moved along by its place in the group.
Tensor widened_filter(Value filter, const Slide& row, std::int64_t group, std::int64_t window) {
  const Shape& shape = filter.shape();
  const std::int64_t width = window * group * row.stride;
  const Shape wide{shape[0], window, group * row.stride * shape[2], group * shape[3]};
  std::vector<float> weights(wide.num_elements());
  const float* next = floats_of(filter).data();
  for (std::int64_t y = 0; y < shape[0]; ++y) {
    for (std::int64_t at = 0; at < shape[1] * shape[2]; ++at, next += shape[3]) {
      for (std::int64_t place = 0; place < group; ++place) {
        const std::int64_t input = (((y * width) + (place * row.stride)) * shape[2]) + at;
        std::copy_n(next, shape[3], weights.begin() + (((input * group) + place) * shape[3]));
      }
    }
  }
  return Tensor::copy(weights, wide);
}

Value first_columns(Dataflow& flow, const std::string& name, Value image, std::int64_t count) {
  if (image.shape()[2] == count) return image;
  return flow.add(
      name, "Slice",
      {image, flow.int32_vector(Ints{0, 0, 0, 0}), flow.int32_vector(Ints{-1, -1, count, -1})});
}

}  // namespace

std::optional<Value> absorb_padding(Rewriter& pass, Node& node) {
  if (!is_among(node.op, "Conv2D DepthwiseConv2dNative") ||
      node.get<std::string>("padding") != "VALID") {
    return std::nullopt;
  }
  const Node* pad = pass.sole(node.inputs[0], "Pad");
  const auto slides = pad != nullptr ? slides_of(node, pad->inputs[0].shape()) : std::nullopt;
  if (!slides) return std::nullopt;
  Ints same{0, 0};
  for (const Slide& slide : *slides) {
    if (slide.results != rounded_up(slide.size, slide.stride)) return std::nullopt;
    same.insert(same.end(), {slide.same_padding() / 2, rounded_up(slide.same_padding(), 2)});
  }
  same.insert(same.end(), {0, 0});
  if (pad->inputs[1].ints() != same) return std::nullopt;
  Attributes attributes = node.attributes;
  attributes["padding"] = "SAME";
  return pass.flow.add(node.name, node.op, {pad->inputs[0], node.inputs[1]}, attributes);
}

std::optional<Value> widen_convolution(Rewriter& pass, Node& node) {
  constexpr double least_multiplications = 200'000;
  if (node.op != "Conv2D" || multiplications_of(node) < least_multiplications) return std::nullopt;
  const Shape& image = node.inputs[0].shape();
  const auto slides = slides_of(node, image);
  const auto padding = node.get<std::string>("padding");
  if (!slides || padding == "EXPLICIT") return std::nullopt;
  const auto& [column, row] = *slides;
  const std::int64_t group = best_group(node, row);
  if (group == 0) return std::nullopt;

  Dataflow& flow = pass.flow;
  const std::int64_t step = group * row.stride;
  const std::int64_t window = rounded_up(row.window + step - row.stride, step);
  const std::int64_t groups = rounded_up(row.results, group);
  const std::int64_t width = (groups - 1 + window) * step;
  const std::int64_t rows = padding == "SAME" ? column.same_padding() : 0;
  const std::int64_t left = padding == "SAME" ? row.same_padding() / 2 : 0;
  const std::int64_t right = std::max<std::int64_t>(width - left - row.size, 0);
  const Value amounts = reshaped(
      flow, node.name,
      flow.int32_vector(Ints{0, 0, rows / 2, rows - (rows / 2), left, right, 0, 0}), {4, 2});
  const Value padded = first_columns(
      flow, node.name, simplified(flow, node.name, "Pad", {node.inputs[0], amounts}), width);
  const Value wide =
      flow.add(node.name, "Conv2D",
               {reshaped(flow, node.name, padded,
                         {image[0], column.size + rows, width / step, step * image[3]}),
                flow.constant(widened_filter(node.inputs[1], row, group, window),
                              node.inputs[1].node->name)},
               {{"strides", Ints{1, column.stride, 1, 1}}, {"padding", "VALID"}});
  const Shape result{image[0], column.results, groups * group, node.outputs[0].shape[3]};
  return first_columns(flow, node.name, reshaped(flow, node.name, wide, result), row.results);
}

}  // namespace tenrill::optimizer
