// Ops that resample images: resizing, cropping, warping and cutting out patches.

#include <tenrill/core/literal.h>

#include "autodiff/rules/steps.h"
#include "autodiff/sum.h"

namespace tenrill::rules {
namespace {

Attributes sampling(Recorded op) {
  return forwarded(op, {"align_corners", "half_pixel_centers", "kernel_type", "antialias"});
}

Tensor height_and_width(const Tensor& images) {
  return int32_sizes({dim(images, 1), dim(images, 2)});
}

// The kernels work in float32, and all but the nearest take the images only for their size.
Tensor resized(Recorded op) {
  const Tensor& x = op.input();
  std::vector<Operand> operands = {op.grad(), op.type() == "ResizeNearestNeighbor"
                                                  ? height_and_width(x)
                                                  : convert(x, DType::float32)};
  operands.insert(operands.end(), op.inputs().begin() + 2, op.inputs().end());
  return convert(dispatch(std::string(op.type()) + "Grad", operands, sampling(op))[0], x.dtype());
}

Gradient of_resize_gradient(Recorded op, std::size_t i) {
  if (i == 1) return {};
  if (i > 1) no_rule_for(op, i);
  std::vector<Operand> operands = {op.grad(), height_and_width(op.input())};
  operands.insert(operands.end(), op.inputs().begin() + 2, op.inputs().end());
  const std::string_view forward = op.type().substr(0, op.type().rfind("Grad"));
  return dispatch(forward, operands, sampling(op))[0];
}

// It has no gradient kernel. Resizing an identity matrix gives the weights along one axis.
Tensor area_averaged(Recorded op) {
  const auto weights = [&](std::int64_t axis) {
    const Dim from = dim(op.input(), axis);
    const Dim to = dim(op.output(), axis);
    const Tensor places = positions(0, from);
    const Tensor identity = convert(with_axis(places, 1) == places, DType::float32);
    return with_dims(
        run("ResizeArea", {with_dims(identity, Dims{1, from, 1, from}), int32_sizes({to, 1})},
            sampling(op)),
        Dims{to, from});
  };
  const auto contracted = [](const char* equation, const Tensor& a, const Tensor& b) {
    return run("Einsum", {std::vector{a, b}}, {{"equation", equation}});
  };
  const Tensor tall = contracted("nywc,yh->nhwc", op.grad(), weights(1));
  return convert(contracted("nhxc,xw->nhwc", tall, weights(2)), op.input().dtype());
}

Tensor cropped(Recorded op, std::size_t i) {
  const std::vector<Tensor>& in = op.inputs();
  if (i == 0) {
    return run("CropAndResizeGradImage", {op.grad(), in[1], in[2], int32_shape(in[0])},
               {{"T", in[0].dtype()}, {"method", text(op, "method")}});
  }
  if (text(op, "method") == "nearest") return zeros_for(in[1]);
  return run("CropAndResizeGradBoxes", {op.grad(), in[0], in[1], in[2]});
}

// The patches of an image of positions say where each element came from. Padding gives 0.
Tensor patches(Recorded op) {
  Dims one = dims(op.input());
  one[0] = 1;
  const Dim count = product(one);
  const Tensor origins = run(op.type(), {with_dims(positions(1, count + 1), one)},
                             forwarded(op, {"ksizes", "strides", "rates", "padding"}));
  const Dim taken = element_count(origins);
  const Tensor columns = swapped(with_dims(op.grad(), Dims{dim(op.input(), 0), taken}), 0, 1);
  const Tensor sums = segment_sums(columns, with_dims(origins, Dims{taken}) - 1, count);
  return reshaped_like(swapped(sums, 0, 1), op.input());
}

// Python warps the gradient back, which is only near it. A pixel reads at most one source from
// each of the four classes of odd and even rows and columns, so warping each class's mask, and
// that times the row and the column, gives the exact weights and sources.
Tensor warped(Recorded op, std::size_t i) {
  if (i == 1) no_rule_for(op, i);
  const Tensor& x = op.input();
  const Dims sizes = dims(x);
  const auto along = [&](std::size_t axis, const Tensor& parities) {
    const Tensor places =
        with_dims(positions(0, sizes[axis]), axis == 1 ? Dims{sizes[1], 1, 1} : Dims{sizes[2], 1});
    const Tensor is_in_class =
        with_number("FloorMod", places, 2) == convert(parities, DType::int64);
    return std::pair(convert(is_in_class, DType::float32), convert(places, DType::float32));
  };
  const auto [by_row, rows] = along(1, tensor({0, 0, 1, 1}));
  const auto [by_column, columns] = along(2, tensor({0, 1, 0, 1}));
  const Tensor masks = by_row * by_column;
  const auto warp = [&](const Tensor& image) {
    const Tensor batch =
        run("BroadcastTo", {image, dim_vector(Dims{sizes[0], sizes[1], sizes[2], 4})});
    return run("ImageProjectiveTransformV2", {batch, op.input(1), op.input(2)},
               forwarded(op, {"interpolation", "fill_mode"}));
  };
  const Tensor weights = warp(masks);
  const Tensor shares = with_axis(convert(weights, x.dtype()), -1);
  if (i == 3) {
    const Tensor filled = op.grad() * (1 - run("Sum", {shares, int32_scalar(-2)}));
    return convert(summed_to(filled, op.input(3)), op.input(3).dtype());
  }
  const auto source = [&](const Tensor& places) {
    return convert(run("Round", {run("DivNoNan", {warp(masks * places), weights})}), DType::int64);
  };
  const Tensor images = with_dims(positions(0, sizes[0]), Dims{sizes[0], 1, 1, 1});
  const Tensor origins =
      (images * sizes[1].tensor() + source(rows)) * sizes[2].tensor() + source(columns);
  return with_dims(
      segment_sums(shares * with_axis(op.grad(), -2), origins, sizes[0] * sizes[1] * sizes[2]),
      sizes);
}

constexpr Rule image_table[] = {
    {"ResizeBilinear ResizeBicubic ResizeNearestNeighbor ScaleAndTranslate", resized},
    {"ResizeBilinearGrad ResizeBicubicGrad ResizeNearestNeighborGrad ScaleAndTranslateGrad",
     of_resize_gradient},
    {"ResizeArea", area_averaged},
    {"CropAndResize", cropped},
    {"ExtractImagePatches ExtractVolumePatches", patches},
    {"ImageProjectiveTransformV2 ImageProjectiveTransformV3", warped},
};

}  // namespace

std::span<const Rule> image_rules() { return image_table; }

}  // namespace tenrill::rules
