#include "distribute/group.h"

#include <tenrill/ops/creation.h>
#include <tenrill/ops/join.h>
#include <tenrill/ops/logic.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/reduce.h>
#include <tenrill/ops/reshape.h>

#include "core/thread_state.h"
#include "ops/along.h"

namespace tenrill::distribute {
namespace {

using ops::Dim;
using ops::Dims;

enum GroupKind : int { float32_reduce, float64_reduce, int64_reduce, int64_gather };

constexpr std::int64_t word_bytes = 8;

// A DeviceScope that hides nothing from tapes, and checks nothing.
class OnDevice {
 public:
  explicit OnDevice(const std::string& device)
      : outer_(std::exchange(thread_state().device, &device)) {}
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { thread_state().device = outer_; }

 private:
  const std::string* outer_;
};

Tensor bitcast_to(const Tensor& x, DType dtype) {
  return ops::run("Bitcast", {x}, {{"type", dtype}});
}

Dim byte_count(const Tensor& x) {
  return ops::product(ops::dims(x)) * static_cast<std::int64_t>(size_of(x.dtype()));
}

// Its bytes as int64s, which every device can gather, and add to zeros without changing a bit.
Tensor words_of(const Tensor& x) {
  ops::require(size_of(x.dtype()) > 0, x, "numbers or bools");
  const Tensor bytes =
      x.dtype() == DType::boolean ? ops::convert(x, DType::uint8) : bitcast_to(x, DType::uint8);
  const Dim size = byte_count(x);
  const Dim count = (size / word_bytes) + 1;
  const Tensor padded =
      ops::pad_along(ops::with_dims(bytes, Dims{size}), 0, 0, (count * word_bytes) - size);
  return bitcast_to(ops::with_dims(padded, Dims{count, word_bytes}), DType::int64);
}

// The reverse, for each row of `words`.
Tensor rows_from_words(const Tensor& words, const Tensor& like) {
  const Dim rows = ops::dim(words, 0);
  const Tensor bytes =
      ops::with_dims(bitcast_to(words, DType::uint8), Dims{rows, ops::dim(words, 1) * word_bytes});
  Dims sizes = ops::dims(like);
  sizes.insert(sizes.begin(), rows);
  const auto width = static_cast<std::int64_t>(size_of(like.dtype()));
  if (width > 1) sizes.emplace_back(width);
  const Tensor cut = ops::with_dims(ops::slice_along(bytes, 1, 0, byte_count(like)), sizes);
  return like.dtype() == DType::boolean ? cut != 0 : bitcast_to(cut, like.dtype());
}

Attributes merging(const char* merge) { return {{"merge_op", merge}, {"final_op", "Id"}}; }

}  // namespace

Group::Group(int size, int first_key, const Watchdog* watchdog, Variable index, Variable share,
             std::string device)
    : size_(size),
      first_key_(first_key),
      watchdog_(watchdog),
      index_(std::move(index)),
      share_(std::move(share)),
      device_(std::move(device)) {}

Tensor Group::share(DType dtype) const { return ops::convert(share_.read(), dtype); }

Tensor Group::launch(const char* op, const Tensor& x, int group_key, const Tensor& instance_key,
                     const Attributes& attributes) const {
  const OnDevice here(device_);
  watchdog_->enter(x);
  const Tensor result = ops::run(op,
                                 {x, ops::int32_scalar(size_), ops::int32_scalar(group_key),
                                  instance_key, std::vector<Tensor>()},
                                 attributes);
  watchdog_->leave();
  return result;
}

// TensorFlow keeps each instance key for good, and ties it to one op, dtype and shape. A key that
// follows from those is the same on all members, however often each has traced the call.
Tensor Group::launch(const char* op, const Tensor& x, int kind,
                     const Attributes& attributes) const {
  const Dim size = ops::dim(x, 0);
  const Tensor key = size.known() ? ops::int32_scalar(size.value()) : ops::run("Size", {x});
  return launch(op, x, first_key_ + kind, key, attributes);
}

Tensor Group::reduce(const Tensor& x, const char* merge) const {
  const DType dtype = x.dtype();
  ops::require(ops::is_floating(dtype) || (ops::is_integer(dtype) && dtype != DType::uint64), x,
               "real numbers other than uint64");
  if (size_ == 1) return x;
  const auto [wide, kind] = ops::is_integer(dtype)    ? std::pair(DType::int64, int64_reduce)
                            : dtype == DType::float64 ? std::pair(dtype, float64_reduce)
                                                      : std::pair(DType::float32, float32_reduce);
  const Tensor merged =
      launch("CollectiveReduceV2", ops::convert(flatten(x), wide), kind, merging(merge));
  return ops::convert(ops::with_dims(merged, ops::dims(x)), dtype);
}

Tensor Group::reduce_with_python(const Tensor& x, const char* merge, int instance_key) const {
  constexpr int first_python_group = 1;
  return launch("CollectiveReduceV2", x, first_python_group, ops::int32_scalar(instance_key),
                merging(merge));
}

Tensor Group::weighted_mean(const Tensor& x) const {
  if (size_ == 1) return x;
  const Tensor wide = x.dtype() == DType::float64 ? x : ops::convert(x, DType::float32);
  return ops::convert(reduce(ops::run("MulNoNan", {wide, share(wide.dtype())})), x.dtype());
}

Tensor Group::stack(const Tensor& x) const {
  const Tensor own = words_of(x);
  if (size_ == 1) return ops::with_axis(x, 0);
  // TensorFlow orders the members by its own rules, so each sends its number along.
  const Tensor sent = concat({ops::with_axis(index(), 0), own});
  const Tensor rows = ops::with_dims(launch("CollectiveGatherV2", sent, int64_gather),
                                     Dims{size_, ops::dim(sent, 0)});
  const Tensor order = ops::run("InvertPermutation", {flatten(ops::slice_along(rows, 1, 0, 1))});
  return rows_from_words(
      ops::slice_along(ops::gather_along(rows, order, 0), 1, 1, ops::dim(own, 0)), x);
}

Tensor Group::concatenate(const Tensor& x, const Tensor& counts) const {
  const Dim most(max(counts));
  const Tensor all = stack(ops::pad_along(x, 0, 0, most - ops::dim(x, 0)));
  const Tensor is_row = ops::with_axis(ops::positions(0, most), 0) < ops::with_axis(counts, 1);
  Dims sizes = ops::dims(x);
  sizes.front() = Dim(sum(counts));
  Dims padded = sizes;
  padded.front() = most * size_;
  const Tensor rows = flatten(ops::run("Where", {flatten(is_row)}));
  return ops::with_dims(ops::gather_along(ops::with_dims(all, padded), rows, 0), sizes);
}

Tensor Group::broadcast(const Tensor& x, int root) const {
  const Tensor own = words_of(x);
  if (size_ == 1) return x;
  const Tensor words = reduce(where(index() == root, own, 0));
  return ops::without_axis(rows_from_words(ops::with_axis(words, 0), x), 0);
}

}  // namespace tenrill::distribute
