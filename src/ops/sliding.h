#pragma once

#include <tenrill/ops/window.h>

#include <functional>

#include "ops/common.h"

// The geometry that convolutions and poolings share. oneDNN aborts on sizes that do not fit, so
// they are checked first; in a graph that does not know them, on the way to the kernel.
namespace tenrill::ops {

/// A positive number for each of `count` spatial axes, or `otherwise` if none was given.
Ints per_axis(const char* name, const SpatialSizes& given, std::size_t count,
              const Ints& otherwise);

/// How a window slides along one axis.
struct Slide {
  Dim before = 0;  ///< The zeros at the start.
  Dim after = 0;   ///< The zeros at the end.
  Dim output = 0;  ///< The number of places that it stops at.
};

/// A SpatialPadding that has been checked.
class Margins {
 public:
  Margins(const SpatialPadding& given, std::size_t count);

  [[nodiscard]] bool is_same() const { return same_; }
  [[nodiscard]] bool has_counts() const { return !counts_.empty(); }
  /// The kernels' attribute, for an input to which any counts have been applied.
  [[nodiscard]] const char* attribute() const { return same_ ? "SAME" : "VALID"; }
  [[nodiscard]] Slide slide(std::size_t axis, const Dim& size, const Dim& window,
                            std::int64_t stride) const;

 private:
  bool same_ = false;
  std::vector<SpatialPadding::Ends> counts_;
};

/// `x`, which must have `count` spatial axes between two others.
Tensor with_spatial_rank(const char* name, const Tensor& x, std::size_t count);

/// `x`, once each spatial axis has been found to hold the window, and `channels` has been checked.
Tensor fitting(const Tensor& x, const Dims& window, const Margins& margins,
               const std::optional<Dim>& channels = {});

/// `x` without the ends of its axes that a window with "same" padding stops short of. Without
/// oneDNN, the kernels over three axes would share those out between both ends, and so shift.
Tensor reached_part(Tensor x, const Dims& window, const Ints& strides, const Margins& margins);

/// The places of `x` at which a window of size 1 stops.
Tensor every_nth(const Tensor& x, Ints strides);

/// Spatial sizes as the kernels' attributes have them. One axis becomes the width of an image.
Ints kernel_sizes(const Ints& spatial);

using Kernel = std::function<Tensor(const Tensor& x, const Tensor& filter)>;

/// For the kernels that know nothing of groups: the last axis of both inputs is split among them.
Tensor by_groups(const Tensor& x, const Tensor& filter, std::int64_t groups, const Kernel& kernel);

}  // namespace tenrill::ops
