// The sources that are in memory.

#include <tenrill/data/sources.h>

#include <algorithm>
#include <limits>

#include "core/aliasing.h"
#include "core/thread_state.h"
#include "data/stage.h"
#include "ops/common.h"

namespace tenrill::data {
namespace {

Stage stage_like(const Item& item) {
  if (item.size() == 0) fail("got no tensors; expected one or more");
  Stage stage;
  stage.names = item.names();
  for (const Tensor& tensor : item.tensors())
    stage.spec.push_back({tensor.dtype(), tensor.shape()});
  require_fit(item, stage.spec);
  return stage;
}

Dataset of_tensors(Stage stage, const char* op, const Item& item) {
  const HostScope on_host;
  std::vector<Tensor> kept;
  for (const Tensor& tensor : item.tensors()) kept.push_back(protect(tensor, InputUse::keeps));
  stage.build = [op, kept](const Stage& self, PassState& /*pass*/) {
    return ops::run(op, {kept}, {{"output_shapes", shapes_in(self.spec)}});
  };
  return DatasetAccess::make(std::move(stage));
}

}  // namespace

Dataset from_tensor_slices(const Item& tensors) {
  return with_context("data::from_tensor_slices", [&] {
    Stage stage = stage_like(tensors);
    for (const auto& [dtype, shape] : stage.spec) {
      if (shape.rank() == 0 || shape[0] != stage.spec[0].shape[0]) {
        fail("got {}; expected a first axis of one size", spec_text(stage.spec));
      }
    }
    stage.size = stage.spec[0].shape[0];
    for (TensorSpec& each : stage.spec) each.shape = row_shape(each.shape);
    return of_tensors(std::move(stage), "TensorSliceDataset", tensors);
  });
}

Dataset from_tensors(const Item& item) {
  return with_context("data::from_tensors", [&] {
    Stage stage = stage_like(item);
    stage.size = 1;
    return of_tensors(std::move(stage), "TensorDataset", item);
  });
}

Dataset range(std::int64_t stop) { return range(0, stop); }

Dataset range(std::int64_t start, std::int64_t stop, std::int64_t step) {
  if (step == 0) fail("data::range: the step is 0; expected any other number");
  const bool is_empty = step > 0 ? stop <= start : stop >= start;
  // TensorFlow adds the step once more after the last number, and does not notice an overflow.
  std::int64_t length = 0;
  std::int64_t past = 0;
  if (!is_empty && (__builtin_sub_overflow(stop, start, &length) ||
                    length == std::numeric_limits<std::int64_t>::min() ||
                    __builtin_add_overflow(stop - (step > 0 ? 1 : -1), step, &past))) {
    fail("data::range: {} to {} in steps of {} overflows int64", start, stop, step);
  }
  Stage stage;
  stage.spec = {{DType::int64, {}}};
  stage.size = length / step + (length % step != 0 ? 1 : 0);
  stage.build = [start, stop, step](const Stage& self, PassState& /*pass*/) {
    return dataset_op("RangeDataset",
                      {ops::index_scalar(start), ops::index_scalar(stop), ops::index_scalar(step)},
                      self.spec);
  };
  return DatasetAccess::make(std::move(stage));
}

}  // namespace tenrill::data
