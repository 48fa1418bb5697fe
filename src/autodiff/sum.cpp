#include "autodiff/sum.h"

#include "graph/builder.h"
#include "ops/along.h"

namespace tenrill {

using namespace ops;

Gradient::Gradient(Tensor values, const Tensor& indices, const Tensor& rows)
    : values_(std::move(values)) {
  with_context("Gradient", [&] {
    require(is_integer(indices.dtype()) && indices.shape().is_compatible_with({Shape::unknown}),
            indices, "a vector of integer indices");
    require(is_integer(rows.dtype()) && rows.shape().is_compatible_with({}), rows,
            "an integer scalar");
    require(values_.shape() != Shape(), values_, "a slice for each index");
  });
  indices_ = convert(indices, DType::int64);
  rows_ = convert(rows, DType::int64);
}

Tensor Gradient::dense() const {
  return is_sparse() ? run("UnsortedSegmentSum", {values_, indices_, rows_}) : values_;
}

Gradient Gradient::coalesced() const {
  if (!is_sparse()) return *this;
  const std::vector<Tensor> unique = dispatch("Unique", {indices_});
  return {run("UnsortedSegmentSum", {values_, unique[1], dim(unique[0], 0).tensor()}), unique[0],
          rows_};
}

void GradientSum::add(const Gradient& part) {
  if (part.is_sparse()) {
    sparse_.push_back(part);
  } else if (!dense_.defined()) {
    dense_ = part.values();
  } else if (part.defined()) {
    dense_ = dense_.dtype() == DType::variant ? run("AddN", {std::vector{dense_, part.values()}})
                                              : run("AddV2", {dense_, part.values()});
  }
}

Gradient GradientSum::take() {
  const Tensor dense = std::exchange(dense_, {});
  const std::vector<Gradient> parts = std::exchange(sparse_, {});
  if (parts.empty()) return dense;
  Gradient sparse = parts[0];
  if (parts.size() > 1) {
    std::vector<Tensor> values;
    std::vector<Tensor> indices;
    for (const Gradient& part : parts) {
      values.push_back(part.values());
      indices.push_back(part.indices());
    }
    sparse = {run("ConcatV2", {values, int32_scalar(0)}),
              run("ConcatV2", {indices, int32_scalar(0)}), sparse.rows()};
  }
  if (!dense.defined()) return sparse;
  return run("TensorScatterAdd", {dense, with_axis(sparse.indices(), 1), sparse.values()});
}

Tensor with_checked_shape(const Tensor& gradient, const Tensor& primal) {
  if (!gradient.defined() || size_of(primal.dtype()) == 0 ||
      (gradient.shape().is_fully_defined() && primal.shape().is_fully_defined()) ||
      !gradient.shape().is_compatible_with(primal.shape())) {
    return gradient;
  }
  const Tensor sizes = shape_vector(primal);
  const Tensor same = run("All", {run("Equal", {shape_vector(gradient), sizes}), int32_scalar(0)});
  return run("Reshape", {gradient, checked(sizes, same, "a gradient lacks its tensor's shape")});
}

std::pair<DType, Shape> gradient_type(const Tensor& primal) {
  if (primal.dtype() != DType::resource) return {primal.dtype(), primal.shape()};
  const auto& variable = TensorAccess::state(primal).variable;
  return variable ? std::pair(variable->dtype, variable->shape)
                  : std::pair(DType{}, Shape::unknown_rank());
}

Tensor zeros_for(const Tensor& primal) {
  const auto [dtype, shape] = gradient_type(primal);
  if (dtype == DType{}) fail("the dtype of a resource's zero gradient is not known");
  return zeros_for(primal, dtype, shape);
}

// Not by ZerosLike, which would keep a whole tensor alive in a trace for the sake of its shape.
Tensor zeros_for(const Tensor& primal, DType dtype, const Shape& shape) {
  if (size_of(dtype) == 0) return run("ZerosLike", {primal});
  const Tensor zero = scalar(0, dtype);
  if (primal.dtype() != DType::resource) return run("Fill", {shape_vector(primal), zero});
  if (shape.is_fully_defined()) return run("Fill", {index_vector(shape.dims()), zero});
  return with_static_shape(run("Fill", {run("VariableShape", {primal}), zero}), shape);
}

Tensor dense_for(const Gradient& gradient, const Tensor& primal) {
  if (!gradient.is_sparse()) return gradient.values();
  return with_static_shape(gradient.dense(), gradient_type(primal).second);
}

}  // namespace tenrill
