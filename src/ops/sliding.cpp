#include "ops/sliding.h"

#include <tenrill/base/limits.h>

#include "ops/along.h"

namespace tenrill::ops {
namespace {}  // namespace

Ints per_axis(const char* name, const SpatialSizes& given, std::size_t count,
              const Ints& otherwise) {
  Ints values = given.values.empty() ? otherwise : given.values;
  if (values.size() == 1) values.assign(count, Ints::value_type{values[0]});
  if (values.size() != count) {
    fail("got {} numbers for {}; expected one, or one for each of the {} spatial axes",
         values.size(), name, count);
  }
  for (const std::int64_t value : values) {
    if (value < 1 || value > limits::max_window_size) {
      fail("got {} for {}; expected 1 to {}", value, name, limits::max_window_size);
    }
  }
  return values;
}

Margins::Margins(const SpatialPadding& given, std::size_t count)
    : same_(given.mode == "same" || given.mode == "SAME"), counts_(given.counts) {
  if (counts_.empty()) {
    if (same_ || given.mode == "valid" || given.mode == "VALID") return;
    fail("got the padding \"{}\"; expected \"valid\" or \"same\"", given.mode);
  }
  if (counts_.size() != count) {
    fail("got padding for {} axes; expected it for the {} spatial ones", counts_.size(), count);
  }
  for (const auto& [before, after] : counts_) {
    if (std::min(before, after) < 0 || std::max(before, after) > limits::max_window_size) {
      fail("got padding of {} and {}; expected 0 to {}", before, after, limits::max_window_size);
    }
  }
}

Slide Margins::slide(std::size_t axis, const Dim& size, const Dim& window,
                     std::int64_t stride) const {
  if (same_) {
    const Dim output = ceil_div(size, stride);
    const Dim total = larger((output - 1) * stride + window - size, 0);
    return {total / 2, total - total / 2, output};
  }
  const auto [before, after] = has_counts() ? counts_[axis] : SpatialPadding::Ends(0, 0);
  return {before, after, (size + (before + after) - window) / stride + 1};
}

Tensor with_spatial_rank(const char* name, const Tensor& x, std::size_t count) {
  if (!x.shape().has_rank()) {
    return run("EnsureShape", {x}, {{"shape", Shape(Ints(count + 2, Shape::unknown))}});
  }
  if (x.rank() != count + 2) fail("the {} is {}; expected rank {}", name, describe(x), count + 2);
  return x;
}

Tensor fitting(const Tensor& x, const Dims& window, const Margins& margins,
               const std::optional<Dim>& channels) {
  Dims sizes;
  bool settled = !channels || channels->known();
  for (std::size_t i = 0; i < window.size(); ++i) {
    const Dim size = dim(x, static_cast<std::int64_t>(i) + 1);
    const Dim places = margins.slide(i, size, window[i], 1).output;
    const Dim least = smaller(size, places);
    if (least.known() && least.value() >= 1) {
      sizes.push_back(size);
      continue;
    }
    const std::string span = window[i].known() ? std::to_string(window[i].value()) : "?";
    sizes.push_back(checked_order(
        size, 1, least,
        fmt::format("axis {} of {} is too short for a window of {}", i + 1, describe(x), span)));
    settled = false;
  }
  if (settled) return x;
  sizes.insert(sizes.begin(), dim(x, 0));
  sizes.push_back(channels ? *channels : dim(x, -1));
  return with_dims(x, sizes);
}

Tensor reached_part(Tensor x, const Dims& window, const Ints& strides, const Margins& margins) {
  for (std::size_t i = 0; margins.is_same() && i < window.size(); ++i) {
    if (std::max<std::int64_t>(window[i].value(), 1) + 1 >= strides[i]) continue;
    const auto axis = static_cast<std::int64_t>(i) + 1;
    const Dim size = dim(x, axis);
    const Dim reached = (ceil_div(size, strides[i]) - 1) * strides[i] + window[i];
    x = slice_along(x, axis, 0, smaller(size, reached));
  }
  return x;
}

Tensor every_nth(const Tensor& x, Ints strides) {
  strides.insert(strides.begin(), 1);
  const Tensor zeros = index_vector(Ints(strides.size(), 0));
  return run("StridedSlice", {x, zeros, zeros, index_vector(strides)},
             {{"end_mask", (1 << strides.size()) - 1}});
}

Ints kernel_sizes(const Ints& spatial) {
  Ints sizes = spatial;
  sizes.insert(sizes.begin(), spatial.size() == 1 ? 2 : 1, 1);
  sizes.push_back(1);
  return sizes;
}

Tensor by_groups(const Tensor& x, const Tensor& filter, std::int64_t groups, const Kernel& kernel) {
  if (groups == 1) return kernel(x, filter);
  const Tensor last = int32_scalar(-1);
  std::vector<Tensor> parts = dispatch("Split", {last, x}, {{"num_split", groups}});
  const std::vector<Tensor> filters = dispatch("Split", {last, filter}, {{"num_split", groups}});
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = kernel(parts[i], filters[i]);
  return run("ConcatV2", {std::move(parts), last});
}

}  // namespace tenrill::ops
