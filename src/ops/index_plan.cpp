#include "ops/index_plan.h"

#include <tenrill/base/limits.h>
#include <tenrill/ops/reshape.h>
#include <tenrill/ops/sort.h>

#include <algorithm>

namespace tenrill {

using namespace ops;

// Walks an expression's indices over a tensor's axes.
struct detail::IndexAccess {
  using Kind = Index::Kind;

  static IndexPlan plan(const Tensor& x, const std::vector<Index>& given) {
    std::vector<Index> indices;
    indices.reserve(given.size());
    for (const Index& index : given) {
      if (index.kind_ != Kind::notation) {
        indices.push_back(index);
      } else {
        for (Index& part : parse_indices(index.notation_)) indices.push_back(std::move(part));
      }
    }
    if (std::ranges::count(indices, Kind::rest, &Index::kind_) > 1) {
      fail("an index can have only one ellipsis");
    }
    std::int64_t used = 0;
    for (const Index& index : indices) used += axes_used(index);
    if (used > rank_of(x)) fail("too many indices: {} for {}", used, describe(x));

    IndexAccess walk{x};
    for (const Index& index : indices) walk.take(index, rank_of(x) - used);
    while (walk.axis < rank_of(x)) walk.slice({});
    return std::move(walk.result);
  }

  static std::int64_t axes_used(const Index& index) {
    if (index.kind_ != Kind::tensor)
      return index.kind_ == Kind::integer || index.kind_ == Kind::slice ? 1 : 0;
    const Tensor& tensor = index.tensor_;
    if (tensor.dtype() == DType::boolean) return rank_of(tensor);
    require(is_integer(tensor.dtype()), tensor, "integers or bools as an index");
    return 1;
  }

  void take(const Index& index, std::int64_t spare_axes) {
    // Beside an index tensor, NumPy takes an integer for one more.
    const bool looks_up = index.kind_ == Kind::integer || index.kind_ == Kind::tensor;
    if (looks_up && after_gap) result.adjacent = false;
    after_gap = !looks_up && after_lookup;
    after_lookup = after_lookup || looks_up;
    if (index.kind_ == Kind::integer) {
      integer(index.position_);
    } else if (index.kind_ == Kind::slice) {
      slice(index.slice_);
    } else if (index.kind_ == Kind::new_axis) {
      new_axis();
    } else if (index.kind_ == Kind::rest) {
      for (std::int64_t i = 0; i < spare_axes; ++i) slice({});
    } else if (index.tensor_.dtype() == DType::boolean) {
      mask(index.tensor_);
    } else {
      lookup(index.tensor_);
      slice({});
    }
  }

  // Returns the entry's bit in the masks.
  std::int64_t entry(std::int64_t begin, std::int64_t end, std::int64_t step) {
    constexpr std::size_t most = limits::max_index_axes;
    Strided& strided = result.strided;
    if (strided.begin.size() == most) fail("an index can span up to {} axes", most);
    strided.begin.push_back(begin);
    strided.end.push_back(end);
    strided.step.push_back(step);
    return std::int64_t{1} << (strided.begin.size() - 1);
  }

  void integer(std::int64_t position) {
    const std::int64_t length = x.shape()[axis];
    if (length != Shape::unknown && (position < -length || position >= length)) {
      fail("index {} is out of range for axis {} with size {}", position, axis, length);
    }
    position = std::clamp(position, -far, far);
    result.strided.shrink_axis_mask |= entry(position, position + 1, 1);
    result.strided.takes_all = false;
    ++axis;
  }

  void slice(const Slice& range) {
    if (range.step == 0) fail("the step of the slice of axis {} is 0", axis);
    // The kernel multiplies steps by strides, and must not overflow.
    const std::int64_t length = x.shape()[axis];
    const std::int64_t longest = length == Shape::unknown ? INT32_MAX : length + 1;
    const std::int64_t bit = entry(std::clamp(range.start.value_or(0), -far, far),
                                   std::clamp(range.stop.value_or(0), -far, far),
                                   std::clamp(range.step, -longest, longest));
    if (!range.start) result.strided.begin_mask |= bit;
    if (!range.stop) result.strided.end_mask |= bit;
    if (range.start || range.stop || range.step != 1) result.strided.takes_all = false;
    ++axis;
    ++sliced_axis;
  }

  void new_axis() {
    result.strided.new_axis_mask |= entry(0, 0, 1);
    ++sliced_axis;
  }

  void lookup(const Tensor& indices) {
    result.lookups.push_back(indices);
    result.lookup_axes.push_back(sliced_axis);
    result.given_axes.push_back(axis);
  }

  void mask(const Tensor& chosen) {
    if (chosen.rank() == 0) {
      lookup(nonzero(flatten(chosen))[0]);
      return new_axis();
    }
    Dims sizes = dims(chosen);
    for (std::int64_t i = 0; i < std::ssize(sizes); ++i) {
      Dim& own = sizes[static_cast<std::size_t>(i)];
      const Dim length = dim(x, axis + i);
      std::string message =
          fmt::format("the mask {} does not match axis {}", describe(chosen), axis + i);
      if (length.known()) message += fmt::format(" with size {}", length.value());
      own = checked_order(own, larger(own, length), smaller(own, length), message);
    }
    for (const Tensor& indices : nonzero(with_dims(chosen, sizes))) {
      lookup(indices);
      slice({});
    }
  }

  // Beyond any size, and safe to add one to.
  static constexpr std::int64_t far = std::int64_t{1} << 62;

  const Tensor& x;
  IndexPlan result = {};
  std::int64_t axis = 0;         // the next one of `x`
  std::int64_t sliced_axis = 0;  // the next one of the strided slice
  bool after_lookup = false;
  bool after_gap = false;
};

IndexPlan ops::plan_index(const Tensor& x, const std::vector<Index>& indices) {
  return detail::IndexAccess::plan(x, indices);
}

}  // namespace tenrill
