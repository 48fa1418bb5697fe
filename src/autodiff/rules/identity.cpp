// Ops that pass values on: identities, reads of variables, and those that run functions.

#include "autodiff/control.h"
#include "autodiff/custom_gradient.h"
#include "autodiff/rules/rules.h"
#include "autodiff/sum.h"

namespace tenrill::rules {
namespace {

Gradient unchanged(Recorded op) { return op.sparse_grad(); }

Gradients first_unchanged(Recorded op) { return {op.sparse_grad()}; }

Tensor checked_numerics(Recorded op) {
  return run(op.type(), {op.grad()},
             {{"message", "the gradient has a NaN or an infinity. " + text(op, "message")}});
}

Tensor prevented(Recorded op) { fail("it is prevented: {}", text(op, "message")); }

Tensor variable_sizes(const Tensor& handle) {
  const Shape shape = gradient_type(handle).second;
  if (shape.is_fully_defined()) return index_vector(shape.dims());
  return run("VariableShape", {handle}, {{"out_type", DType::int64}});
}

Gradient resource_gather(Recorded op) {
  const Tensor sizes = variable_sizes(op.input(0));
  Tensor indices = convert(op.input(1), DType::int64);
  const std::int64_t batch = integer(op, "batch_dims");
  const auto part = [&](std::int64_t begin, std::int64_t end) {
    return run("StridedSlice",
               {sizes, index_vector(Ints{begin}), index_vector(Ints{end}), index_vector(Ints{1})});
  };
  const auto count = [&](std::int64_t begin, std::int64_t end) {
    return run("Prod", {part(begin, end), index_scalar(0)});
  };
  const Tensor all =
      run("ConcatV2",
          {std::vector{dim_vector(Dims{Dim(run("Size", {indices}, {{"out_type", DType::int64}}))}),
                       part(batch + 1, std::numeric_limits<int>::max())},
           int32_scalar(0)});
  const Tensor values = run("Reshape", {op.grad(), all});
  if (batch == 0) return {values, run("Reshape", {indices, index_vector(Ints{-1})}), count(0, 1)};
  // Each batch has a run of rows of its own.
  const Dims own = dims(indices);
  const Dim batches = product(std::span(own).first(static_cast<std::size_t>(batch)));
  const Tensor starts = with_axis(run("Mul", {positions(0, batches), count(batch, batch + 1)}), 1);
  indices = run("AddV2", {with_dims(indices, Dims{batches, product(std::span(own).subspan(
                                                               static_cast<std::size_t>(batch)))}),
                          starts});
  const Gradient rows(values, run("Reshape", {indices, index_vector(Ints{-1})}),
                      count(0, batch + 1));
  return run("Reshape", {rows.dense(), sizes});
}

// Two ops where the variable's shape is known, as it is in every step of training an embedding.
Gradient look_up(Recorded op) {
  const Shape shape = gradient_type(op.input(0)).second;
  if (!shape.is_fully_defined() || !op.input(1).shape().has_rank() ||
      integer(op, "batch_dims") != 0)
    return resource_gather(op);
  Dims sizes(shape.begin(), shape.end());
  sizes[0] = product(dims(op.input(1)));
  return {with_dims(op.grad(), sizes), with_dims(op.input(1), Dims{sizes[0]}),
          index_scalar(shape[0])};
}

Tensor resource_gather_nd(Recorded op) {
  return run("ScatterNd",
             {convert(op.input(1), DType::int64), op.grad(), variable_sizes(op.input(0))});
}

constexpr Rule table[] = {
    {"Identity Snapshot DeepCopy EnsureShape GuaranteeConst PlaceholderWithDefault "
     "DebugIdentityV2 ReadVariableOp",
     unchanged},
    {"Print", first_unchanged},
    {"IdentityN", identity_n_gradient},
    {"CheckNumerics CheckNumericsV2", checked_numerics},
    {"PreventGradient", prevented},
    {"ResourceGather", look_up},
    {"ResourceGatherNd", resource_gather_nd},
    {"PartitionedCall StatefulPartitionedCall If StatelessIf Case StatelessCase While "
     "StatelessWhile",
     gradient_by_running_again},
};

}  // namespace

std::span<const Rule> identity_rules() { return table; }

}  // namespace tenrill::rules
