// Stacking items, and taking them apart again.

#include <algorithm>

#include "base/sizes.h"
#include "core/aliasing.h"
#include "core/thread_state.h"
#include "data/stage.h"
#include "ops/common.h"

namespace tenrill::data {
namespace {

Stage batches_of(const Dataset& input, std::vector<TensorSpec> spec, std::int64_t batch_size,
                 bool drop_remainder) {
  require_buffer_size("batch_size", batch_size);
  Stage stage = stage_after(input);
  stage.spec = stacked(std::move(spec), drop_remainder ? batch_size : Shape::unknown);
  if (const std::optional<std::int64_t> size = input.size()) {
    stage.size = *size / batch_size + (!drop_remainder && *size % batch_size != 0 ? 1 : 0);
  }
  return stage;
}

void require_one_each(std::string_view what, std::size_t given, const Dataset& input) {
  if (given != 0 && given != input.spec().size()) {
    fail("got {} {}; expected one for each of {}", given, what, spec_text(input.spec()));
  }
}

Shape padded_shape(const TensorSpec& own, const Shape& wanted) {
  if (!wanted.has_rank())
    fail("the rank of {} is unknown; give it in .shapes", spec_text({&own, 1}));
  const auto has_room = [](std::int64_t size, std::int64_t room) {
    return room == Shape::unknown || (room >= 0 && size <= room);
  };
  if (own.shape.has_rank() && !std::ranges::equal(own.shape, wanted, has_room)) {
    fail("{} cannot be padded to {}", spec_text({&own, 1}), to_string(wanted));
  }
  std::vector<std::int64_t> least(wanted.begin(), wanted.end());
  std::ranges::replace(least, Shape::unknown, 1);
  checked_byte_size(1, least);
  return wanted;
}

Tensor padding_value(DType dtype, const Value* given) {
  if (given == nullptr)
    return dtype == DType::string ? Value("").to_tensor() : ops::scalar(0, dtype);
  const Tensor value = given->to_tensor(dtype);
  ops::require(!value.is_symbolic() && value.rank() == 0, value, "a scalar to pad with");
  return protect(value, InputUse::keeps);
}

}  // namespace

Dataset Dataset::batch(std::int64_t batch_size, const BatchOptions& options) const {
  return with_context("Dataset::batch", [&] {
    Stage stage = batches_of(*this, spec(), batch_size, options.drop_remainder);
    stage.build = [input = *this, batch_size, options](const Stage& self, PassState& pass) {
      return dataset_op("BatchDatasetV2",
                        {build(input, pass), ops::index_scalar(batch_size),
                         ops::scalar(options.drop_remainder, DType::boolean)},
                        self.spec);
    };
    return DatasetAccess::make(std::move(stage));
  });
}

Dataset Dataset::padded_batch(std::int64_t batch_size, const PaddedBatchOptions& options) const {
  return with_context("Dataset::padded_batch", [&] {
    const HostScope on_host;
    require_one_each("shapes", options.shapes.size(), *this);
    require_one_each("values", options.values.size(), *this);
    std::vector<TensorSpec> padded = spec();
    std::vector<Tensor> sizes;
    std::vector<Tensor> values;
    for (std::size_t i = 0; TensorSpec & each : padded) {
      each.shape = padded_shape(each, options.shapes.empty() ? each.shape : options.shapes[i]);
      sizes.push_back(ops::index_vector(each.shape.dims()));
      values.push_back(
          padding_value(each.dtype, options.values.empty() ? nullptr : &options.values[i]));
      ++i;
    }
    Stage stage = batches_of(*this, padded, batch_size, options.drop_remainder);
    stage.build = [input = *this, batch_size, sizes, values, drops = options.drop_remainder](
                      const Stage& self, PassState& pass) {
      return ops::run("PaddedBatchDatasetV2",
                      {build(input, pass), ops::index_scalar(batch_size), sizes, values,
                       ops::scalar(drops, DType::boolean)},
                      {{"output_shapes", shapes_in(self.spec)}});
    };
    return DatasetAccess::make(std::move(stage));
  });
}

Dataset Dataset::unbatch() const {
  Stage stage = stage_after(*this);
  std::int64_t rows = Shape::unknown;
  for (auto& [dtype, shape] : stage.spec) {
    if (!shape.has_rank()) continue;
    if (shape.rank() == 0 || (std::min(rows, shape[0]) != Shape::unknown && rows != shape[0])) {
      fail("Dataset::unbatch: items are {}; expected a first axis of one size", spec_text(spec()));
    }
    rows = std::max(rows, shape[0]);
    shape = row_shape(shape);
  }
  if (stage.size &&
      (rows == Shape::unknown || __builtin_mul_overflow(*stage.size, rows, &*stage.size))) {
    stage.size.reset();
  }
  stage.build = [input = *this](const Stage& self, PassState& pass) {
    return dataset_op("UnbatchDataset", {build(input, pass)}, self.spec);
  };
  return DatasetAccess::make(std::move(stage));
}

}  // namespace tenrill::data
