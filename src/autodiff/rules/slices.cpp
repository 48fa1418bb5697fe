// Ops that cut out, or put in, a regular part of a tensor: slices, borders, diagonals and bands.

#include <tenrill/ops/operators.h>

#include "autodiff/rules/rules.h"
#include "autodiff/sum.h"

namespace tenrill::rules {
namespace {

Attributes slice_masks(Recorded op) {
  return forwarded(
      op, {"begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"});
}

Tensor same_slice(Recorded op, const Tensor& x) {
  return run("StridedSlice", {x, op.input(1), op.input(2), op.input(3)}, slice_masks(op));
}

Tensor strided_slice(Recorded op) {
  const Tensor sizes =
      op.input(1).dtype() == DType::int32 ? int32_shape(op.input(0)) : shape_vector(op.input(0));
  return run("StridedSliceGrad", {sizes, op.input(1), op.input(2), op.input(3), op.grad()},
             slice_masks(op));
}

Tensor slice_update(Recorded op, std::size_t i) {
  if (i == 4) return summed_to(same_slice(op, op.grad()), op.input(4));
  return run("TensorStridedSliceUpdate",
             {op.grad(), op.input(1), op.input(2), op.input(3), zeros_for(op.input(4))},
             slice_masks(op));
}

Tensor slice_rule(Recorded op) {
  const Tensor before = convert(op.input(1), DType::int64);
  const Tensor after = shape_vector(op.input(0)) - shape_vector(op.output()) - before;
  return run("Pad", {op.grad(), run("Pack", {std::vector{before, after}}, {{"axis", 1}})});
}

Tensor pad_rule(Recorded op, std::size_t i) {
  const Tensor& widths = op.input(1);
  if (i == 0)
    return run("Slice", {op.grad(), gather_along(convert(widths, DType::int64), index_scalar(0), 1),
                         shape_vector(op.input(0))});
  const Tensor border =
      run("PadV2", {zeros_for(op.input(0)), widths, scalar(1, op.output().dtype())});
  return summed_to(op.grad() * border, op.input(2));
}

// Hides a shape that is partly unknown, which the diagonal ops' shape inference would reject.
Tensor unless_known(const Tensor& x) {
  if (x.shape().is_fully_defined()) return x;
  return run("PlaceholderWithDefault", {x}, {{"shape", Shape::unknown_rank()}});
}

// The first forms of the matrix ops have only the main diagonal, and the second pack to the left.
struct Diagonals {
  Diagonals(Recorded op, std::size_t k_input)
      : k(op.inputs().size() > k_input ? op.input(k_input) : int32_scalar(0)),
        attributes{{"align", op.type().ends_with("V3") ? text(op, "align") : "LEFT_LEFT"}},
        zero(scalar(0, op.output().dtype())) {}

  [[nodiscard]] Tensor of(const Tensor& matrices) const {
    return run("MatrixDiagPartV3", {unless_known(matrices), k, zero}, attributes);
  }
  [[nodiscard]] Tensor put(const Tensor& diagonals, const Tensor& into) const {
    return run("MatrixSetDiagV3", {unless_known(into), unless_known(diagonals), k}, attributes);
  }
  // `matrices` with zeros on the diagonals.
  [[nodiscard]] Tensor cleared(const Tensor& matrices, const Tensor& like) const {
    return put(zeros_for(like), matrices);
  }

  Tensor k;
  Attributes attributes;
  Tensor zero;
};

Tensor matrix_diag(Recorded op, std::size_t i) {
  const Diagonals diagonals(op, 1);
  if (i == 0) return diagonals.of(op.grad());
  return summed_to(diagonals.cleared(op.grad(), op.input(0)), op.input(i));
}

Tensor matrix_diag_part(Recorded op, std::size_t i) {
  const Diagonals diagonals(op, 1);
  const Tensor zeros = zeros_for(op.input(0));
  if (i == 0) return diagonals.put(op.grad(), zeros);
  const Tensor padding =
      run("MatrixDiagPartV3", {unless_known(zeros), diagonals.k, scalar(1, zeros.dtype())},
          diagonals.attributes);
  return summed_to(op.grad() * padding, op.input(i));
}

Tensor matrix_set_diag(Recorded op, std::size_t i) {
  const Diagonals diagonals(op, 2);
  return i == 0 ? diagonals.cleared(op.grad(), op.input(1)) : diagonals.of(op.grad());
}

constexpr Rule slices_table[] = {
    {"Slice", slice_rule},
    {"StridedSlice", strided_slice},
    {"StridedSliceGrad", [](Recorded op, std::size_t) { return same_slice(op, op.grad()); }},
    {"TensorStridedSliceUpdate", slice_update},
    {"Pad PadV2", pad_rule},
    {"MirrorPad",
     [](Recorded op) {
       return run("MirrorPadGrad", {op.grad(), op.input(1)}, forwarded(op, {"mode"}));
     }},
    {"MirrorPadGrad",
     [](Recorded op) {
       return run("MirrorPad", {op.grad(), op.input(1)}, forwarded(op, {"mode"}));
     }},
    {"Diag", [](Recorded op) { return run("DiagPart", {op.grad()}); }},
    {"DiagPart", [](Recorded op) { return run("Diag", {op.grad()}); }},
    {"MatrixDiag MatrixDiagV2 MatrixDiagV3", matrix_diag},
    {"MatrixDiagPart MatrixDiagPartV2 MatrixDiagPartV3", matrix_diag_part},
    {"MatrixSetDiag MatrixSetDiagV2 MatrixSetDiagV3", matrix_set_diag},
    {"MatrixBandPart",
     [](Recorded op) { return run("MatrixBandPart", {op.grad(), op.input(1), op.input(2)}); }},
};

}  // namespace

std::span<const Rule> slices_rules() { return slices_table; }

}  // namespace tenrill::rules
