#include <tenrill/ops/reshape.h>

#include <algorithm>

#include "ops/along.h"
#include "ops/elementwise.h"
#include "ops/layout.h"

namespace tenrill {

using namespace ops;

namespace {

Tensor at_least(const Tensor& x, std::int64_t rank) {
  return expand_dims(x, every_axis(std::max<std::int64_t>(rank - rank_of(x), 0)));
}

}  // namespace

Tensor shape(const Tensor& x) { return shape_vector(x); }

Tensor size(const Tensor& x) { return run("Size", {x}, {{"out_type", DType::int64}}); }

Tensor ensure_shape(const Tensor& x, const Shape& shape) {
  return with_context("ensure_shape", [&] {
    require(x.shape().is_compatible_with(shape), x, to_string(shape));
    return x.shape().is_fully_defined() ? x : run("EnsureShape", {x}, {{"shape", shape}});
  });
}

Tensor reshape(const Tensor& x, const Sizes& shape) {
  return with_context("reshape", [&] {
    if (!shape.tensor().defined()) {
      // The kernel would guess the missing size of an empty tensor, and aborts for some shapes.
      Ints known(shape.shape().begin(), shape.shape().end());
      const bool infers = std::erase(known, Shape::unknown) > 0;
      if (Shape(known).num_elements() == 0 && infers) {
        fail("the size -1 cannot be worked out beside a size of 0");
      }
    }
    return run("Reshape", {x, size_vector(shape)});
  });
}

Tensor flatten(const Tensor& x) {
  if (x.shape().has_rank() && x.rank() == 1) return x;
  return run("Reshape", {x, index_vector(Ints{-1})});
}

Tensor ravel(const Tensor& x) { return flatten(x); }

Tensor squeeze(const Tensor& x, const Axes& axis) {
  return with_context("squeeze", [&] {
    if (axis.is_all()) {
      require(x.shape().is_fully_defined(), x, "known sizes, or the axes to remove");
      return run("Squeeze", {x});
    }
    const Ints axes = resolve(axis, rank_of(x));
    for (const std::int64_t each : axes) {
      const std::int64_t own = x.shape()[each];
      if (own != 1 && own != Shape::unknown) fail("axis {} has size {}; expected 1", each, own);
    }
    return axes.empty() ? x : run("Squeeze", {x}, {{"squeeze_dims", axes}});
  });
}

Tensor expand_dims(const Tensor& x, const Axes& axis) {
  return with_context("expand_dims", [&] {
    if (axis.is_all()) fail("no axis was given");
    Ints axes = axis.list();
    if (x.shape().has_rank() || axes.size() > 1) {
      axes = normalize_axes(axes, rank_of(x) + std::ssize(axes));
    }
    std::ranges::sort(axes);
    Tensor result = x;
    for (const std::int64_t each : axes) result = with_axis(result, each);
    return result;
  });
}

Tensor atleast_1d(const Tensor& x) {
  return with_context("atleast_1d", [&] { return at_least(x, 1); });
}

Tensor atleast_2d(const Tensor& x) {
  return with_context("atleast_2d", [&] { return at_least(x, 2); });
}

Tensor broadcast_to(const Tensor& x, const Sizes& shape) {
  return with_context("broadcast_to", [&] { return broadcast(x, resolve(shape)); });
}

Tensor transpose(const Tensor& x, const Axes& order) {
  return with_context("transpose", [&] {
    Ints axes = resolve(order, rank_of(x));
    if (axes.size() != x.rank()) fail("got {} axes for {}", axes.size(), describe(x));
    if (order.is_all()) std::ranges::reverse(axes);
    return permuted(x, axes);
  });
}

Tensor swapaxes(const Tensor& x, std::int64_t a, std::int64_t b) {
  return with_context("swapaxes", [&] { return swapped(x, a, b); });
}

Tensor moveaxis(const Tensor& x, std::int64_t source, std::int64_t destination) {
  return with_context("moveaxis", [&] {
    const std::int64_t rank = rank_of(x);
    const std::int64_t moved = normalize_axis(source, rank);
    Ints order = every_axis(rank);
    std::erase(order, moved);
    order.insert(order.begin() + normalize_axis(destination, rank), moved);
    return permuted(x, order);
  });
}

Tensor flip(const Tensor& x, const Axes& axis) {
  return with_context("flip", [&] {
    const Ints axes = resolve(axis, rank_of(x));
    return axes.empty() ? x : run("ReverseV2", {x, int32_vector(axes)});
  });
}

Tensor reverse(const Tensor& x, const Axes& axis) { return flip(x, axis); }
Tensor fliplr(const Tensor& x) { return flip(x, 1); }
Tensor flipud(const Tensor& x) { return flip(x, 0); }

Tensor rot90(const Tensor& x, std::int64_t k) {
  return with_context("rot90", [&] {
    require(rank_of(x) >= 2, x, "rank 2 or more");
    const std::int64_t turns = (k % 4 + 4) % 4;
    if (turns % 2 == 0) return turns == 0 ? x : flip(x, {0, 1});
    return swapaxes(flip(x, turns == 1 ? 1 : 0), 0, 1);
  });
}

Tensor roll(const Tensor& x, std::int64_t shift, std::optional<std::int64_t> axis) {
  return with_context("roll", [&] {
    // From slices, because the kernel `Roll` counts in 32 bits.
    const auto [values, along] = along_or_flat(x, axis);
    const Dim length = dim(values, along);
    const Dim period = larger(length, 1);
    const Dim seam = length - (shift - shift / period * period);
    const std::vector<Tensor> parts{cut(values, along, seam, length), cut(values, along, 0, seam)};
    return run("Reshape", {run("ConcatV2", {parts, int32_scalar(along)}), shape_vector(x)});
  });
}

}  // namespace tenrill
