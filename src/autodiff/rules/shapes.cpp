// Ops that rearrange, join, split or repeat elements.

#include <tenrill/ops/operators.h>

#include "autodiff/rules/rules.h"

namespace tenrill::rules {
namespace {

Tensor total(const Tensor& x) {
  return run("Sum", {run("Reshape", {x, index_vector(Ints{-1})}), index_scalar(0)});
}

Tensor transposed_back(Recorded op) {
  const std::optional<Ints> order = known_ints(op.input(1));
  return run(op.type(), {op.grad(), order ? index_vector(inverse(*order))
                                          : run("InvertPermutation", {op.input(1)})});
}

// One axis at a time, so that no tensor has twice the rank.
Tensor tile_rule(Recorded op) {
  const Tensor& x = op.input(0);
  const std::optional<Ints> known = known_ints(op.input(1));
  Tensor grad = op.grad();
  Dims sizes = dims(grad);
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    const auto at = static_cast<std::int64_t>(axis);
    const Dim repeats =
        known ? (*known)[axis]
              : Dim(gather_along(convert(op.input(1), DType::int64), index_scalar(at), 0));
    if (repeats.is(1)) continue;
    sizes[axis] = dim(x, at);
    const std::span<const Dim> all = sizes;
    grad =
        run("Sum",
            {with_dims(grad, Dims{product(all.first(axis)), repeats, product(all.subspan(axis))}),
             index_scalar(1)});
  }
  return reshaped_like(grad, x);
}

Gradients concat_rule(Recorded op) {
  const bool axis_is_first = op.type() == "Concat";
  const std::span<const Tensor> parts =
      std::span(op.inputs()).subspan(axis_is_first, op.inputs().size() - 1);
  const Tensor& axis = axis_is_first ? op.inputs().front() : op.inputs().back();
  const std::optional<Ints> known = known_ints(axis);
  Dims sizes;
  for (const Tensor& part : parts) {
    if (known && part.shape().has_rank()) {
      sizes.push_back(dim(part, known->at(0)));
    } else {
      const Tensor place = run("FloorMod", {convert(axis, DType::int32), run("Rank", {part})});
      sizes.emplace_back(gather_along(shape_vector(part), place, 0));
    }
  }
  const Tensor along = known ? int32_scalar(known->at(0)) : convert(axis, DType::int32);
  const std::vector<Tensor> pieces =
      dispatch("SplitV", {op.grad(), dim_vector(sizes), along}, {{"num_split", parts.size()}});
  Gradients results(pieces.begin(), pieces.end());
  if (axis_is_first) results.emplace(results.begin());
  return results;
}

Gradients pack_rule(Recorded op) {
  const std::vector<Tensor> pieces =
      dispatch("Unpack", {op.grad()}, {{"num", op.inputs().size()}, {"axis", integer(op, "axis")}});
  return {pieces.begin(), pieces.end()};
}

Tensor split_rule(Recorded op, std::size_t /*input*/) {
  std::vector<Tensor> grads = all_grads(op);
  if (grads.size() == 1) return grads[0];
  return run("ConcatV2", {std::move(grads), op.input(op.type() == "Split" ? 0 : 2)});
}

// An op that is undone by another with the same further inputs and attributes.
Tensor undone_by(std::string_view other, Recorded op) {
  std::vector<Operand> inputs(op.inputs().begin(), op.inputs().end());
  inputs[0] = op.grad();
  return dispatch(other, inputs,
                  forwarded(op, {"block_size", "data_format", "seq_dim", "batch_dim"}))[0];
}

Tensor one_hot_rule(Recorded op, std::size_t i) {
  const DType dtype = op.output().dtype();
  const Tensor mask =
      run("OneHot", {op.input(0), op.input(1), scalar(i == 2, dtype), scalar(i == 3, dtype)},
          forwarded(op, {"axis"}));
  return total(op.grad() * mask);
}

// The limit only decides how many there are.
Gradient range_rule(Recorded op, std::size_t i) {
  const Tensor grad = op.grad();
  if (i == 1) return {};
  return total(i == 0 ? grad : grad * convert(positions(0, dim(grad, 0)), grad.dtype()));
}

constexpr Rule shapes_table[] = {
    {"Reshape Squeeze ExpandDims",
     [](Recorded op) { return reshaped_like(op.grad(), op.input()); }},
    {"Transpose ConjugateTranspose", transposed_back},
    {"BroadcastTo", [](Recorded op) { return summed_to(op.grad(), op.input()); }},
    {"Fill",
     [](Recorded op, std::size_t i) { return reshaped_like(total(op.grad()), op.input(i)); }},
    {"Tile", tile_rule},
    {"Concat ConcatV2", concat_rule},
    {"Pack", pack_rule},
    {"Unpack", [](Recorded op) { return run("Pack", {all_grads(op)}, forwarded(op, {"axis"})); }},
    {"Split SplitV", split_rule},
    {"Reverse ReverseV2 ReverseSequence", [](Recorded op) { return undone_by(op.type(), op); }},
    {"Roll",
     [](Recorded op) { return run("Roll", {op.grad(), run("Neg", {op.input(1)}), op.input(2)}); }},
    {"SpaceToBatch", [](Recorded op) { return undone_by("BatchToSpace", op); }},
    {"BatchToSpace", [](Recorded op) { return undone_by("SpaceToBatch", op); }},
    {"SpaceToBatchND", [](Recorded op) { return undone_by("BatchToSpaceND", op); }},
    {"BatchToSpaceND", [](Recorded op) { return undone_by("SpaceToBatchND", op); }},
    {"SpaceToDepth", [](Recorded op) { return undone_by("DepthToSpace", op); }},
    {"DepthToSpace", [](Recorded op) { return undone_by("SpaceToDepth", op); }},
    {"OneHot", one_hot_rule},
    {"Range", range_rule},
};

}  // namespace

std::span<const Rule> shapes_rules() { return shapes_table; }

}  // namespace tenrill::rules
