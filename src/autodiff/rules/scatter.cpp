// Reading and writing at the indices in a tensor.

#include <tenrill/ops/operators.h>

#include "autodiff/rules/rules.h"
#include "autodiff/sum.h"
#include "ops/elementwise.h"

namespace tenrill::rules {
namespace {

// The gradient of a look-up along `axis` of a table of these sizes, whose first `batch` axes the
// indices share. It is sparse where whole rows were taken.
Gradient looked_up(const Tensor& grad, const Dims& table, const Tensor& indices, std::int64_t axis,
                   std::int64_t batch) {
  const std::span<const Dim> sizes = table;
  const auto at = static_cast<std::size_t>(axis);
  const auto shared = static_cast<std::size_t>(batch);
  const Dims own = dims(indices);
  const Dim count = product(std::span(own).subspan(shared));
  if (axis == 0) {
    Dims slices = table;
    slices[0] = count;
    return {with_dims(grad, slices), with_dims(indices, Dims{count}), table[0].tensor()};
  }
  const Dim batches = product(sizes.first(shared));
  const Dim outer = product(sizes.subspan(shared, at - shared));
  const Tensor starts =
      with_dims(positions(0, batches * outer) * table[at].tensor(), Dims{batches, outer, 1});
  const Tensor rows = starts + with_dims(convert(indices, DType::int64), Dims{batches, 1, count});
  const Tensor slices =
      with_dims(grad, Dims{batches, outer, count, product(sizes.subspan(at + 1))});
  return with_dims(run("UnsortedSegmentSum", {slices, rows, product(sizes.first(at + 1)).tensor()}),
                   table);
}

std::int64_t batch_axes(Recorded op) {
  const std::int64_t batch = op.type() == "Gather" ? 0 : integer(op, "batch_dims");
  return batch < 0 ? batch + rank_of(op.input(1)) : batch;
}

Gradient gather_rule(Recorded op) {
  const Tensor& table = op.input(0);
  const std::int64_t given =
      op.type() == "Gather" ? 0 : constant_ints(op.input(2), "the axis").at(0);
  const std::int64_t batch = batch_axes(op);
  // The kernel takes axis 0 for the first one after the batch.
  return looked_up(op.grad(), dims(table), op.input(1),
                   std::max(normalize_axis(given, rank_of(table)), batch), batch);
}

Tensor variable_sizes(const Tensor& handle) {
  const Shape shape = gradient_type(handle).second;
  return shape.is_fully_defined() ? index_vector(shape.dims())
                                  : run("VariableShape", {handle}, {{"out_type", DType::int64}});
}

Gradient resource_gather(Recorded op) {
  const std::int64_t batch = batch_axes(op);
  const Tensor sizes = variable_sizes(op.input(0));
  const std::optional<Ints> known = known_ints(sizes);
  Dims table;
  for (std::int64_t axis = 0; axis <= rank_of(op.output()) - rank_of(op.input(1)) + batch; ++axis) {
    table.push_back(known ? known->at(table.size())
                          : Dim(gather_along(sizes, index_scalar(axis), 0)));
  }
  return looked_up(op.grad(), table, op.input(1), batch, batch);
}

Tensor gather_nd_rule(Recorded op) {
  const Tensor& table = op.input(0);
  return run("ScatterNd",
             {convert(op.input(1), DType::int64), op.grad(),
              table.dtype() == DType::resource ? variable_sizes(table) : shape_vector(table)});
}

// `grads` has a slice for each element of `mask`. Those where it is false become zero.
Tensor where_slices(const Tensor& mask, const Tensor& grads) {
  Dims sizes = dims(mask);
  sizes.resize(grads.rank(), 1);
  return choose(with_dims(mask, sizes), grads, 0);
}

// The int64 numbers from `first` on, in these sizes.
Tensor numbered(const Dims& sizes, const Dim& first = 0) {
  return with_dims(positions(first, first + product(sizes)), sizes);
}

Tensor scatter_add(Recorded op, std::size_t i) {
  if (i == 0) return op.grad();
  const Tensor picked = run("GatherNd", {op.grad(), op.input(1)});
  return reshaped_like(op.type() == "TensorScatterSub" ? -picked : picked, op.input(2));
}

// Of the updates with one index, only the one that the kernel keeps has a gradient.
Tensor scatter_update(Recorded op, std::size_t i) {
  const Tensor& indices = op.input(1);
  if (i == 0) return run("TensorScatterUpdate", {op.grad(), indices, zeros_for(op.input(2))});
  Dims sizes = dims(indices);
  const Dim depth = sizes.back();
  sizes.pop_back();
  const Tensor numbers = numbered(sizes);
  const Tensor places = run("Fill", {cut(shape_vector(op.input(0)), 0, 0, depth), index_scalar(0)});
  const Tensor kept =
      run("GatherNd", {run("TensorScatterUpdate", {places, indices, numbers}), indices});
  return where_slices(reshaped_like(kept, numbers) == numbers,
                      reshaped_like(run("GatherNd", {op.grad(), indices}), op.input(2)));
}

// Ties share the gradient equally.
Gradients scatter_extreme(Recorded op) {
  const Tensor& indices = op.input(1);
  const Tensor& result = op.output();
  const Tensor stays = convert(op.input(0) == result, result.dtype());
  const Tensor wins = convert(op.input(2) == run("GatherNd", {result, indices}), result.dtype());
  const Tensor share = op.grad() / run("TensorScatterAdd", {stays, indices, wins});
  return {share * stays, {}, run("GatherNd", {share, indices}) * wins};
}

Tensor partition_rule(Recorded op) {
  const Tensor& labels = op.input(1);
  const Tensor numbers = convert(numbered(dims(labels)), DType::int32);
  const std::vector<Tensor> grads = all_grads(op);
  const std::vector<Tensor> places =
      dispatch("DynamicPartition", {numbers, labels}, {{"num_partitions", grads.size()}});
  return reshaped_like(run("DynamicStitch", {places, grads}), op.input(0));
}

// Where an index repeats, the last slice is the one that stays.
Gradients stitch_rule(Recorded op) {
  const std::size_t count = op.inputs().size() / 2;
  const std::vector<Tensor> indices(op.inputs().begin(),
                                    op.inputs().begin() + static_cast<std::ptrdiff_t>(count));
  std::vector<Tensor> numbers;
  Dim next = 0;
  for (const Tensor& each : indices) {
    const Dims sizes = dims(each);
    numbers.push_back(numbered(sizes, next));
    next = next + product(sizes);
  }
  const Tensor kept = run("DynamicStitch", {indices, numbers});
  Gradients results(count);
  for (std::size_t i = 0; i < count; ++i) {
    results.emplace_back(where_slices(gather_along(kept, indices[i], 0) == numbers[i],
                                      gather_along(op.grad(), indices[i], 0)));
  }
  return results;
}

constexpr Rule scatter_table[] = {
    {"Gather GatherV2", gather_rule},
    {"ResourceGather", resource_gather},
    {"GatherNd ResourceGatherNd", gather_nd_rule},
    {"ScatterNd",
     [](Recorded op, std::size_t i) {
       return reshaped_like(run("GatherNd", {op.grad(), op.input(0)}), op.input(i));
     }},
    {"TensorScatterAdd TensorScatterSub ScatterNdNonAliasingAdd", scatter_add},
    {"TensorScatterUpdate", scatter_update},
    {"TensorScatterMax TensorScatterMin", scatter_extreme},
    {"DynamicPartition", partition_rule},
    {"DynamicStitch ParallelDynamicStitch", stitch_rule},
};

}  // namespace

std::span<const Rule> scatter_rules() { return scatter_table; }

}  // namespace tenrill::rules
