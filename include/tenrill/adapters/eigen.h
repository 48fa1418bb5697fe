#pragma once

/// @file
/// Eigen's matrices and arrays as tensors and back. A type that is a vector has rank 1, and any
/// other is [rows, columns], whatever its storage order. This header is not part of
/// <tenrill/tenrill.h>.

#include <tenrill/base/error.h>
#include <tenrill/core/buffer.h>
#include <tenrill/core/tensor.h>

#include <Eigen/Core>
#include <memory>
#include <string>
#include <utility>

namespace tenrill::eigen {

/// A matrix that is laid out as tensors are.
template <class T>
using RowMatrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

namespace detail {

template <class Derived>
Shape shape_of(const Eigen::DenseBase<Derived>& x) {
  return Derived::IsVectorAtCompileTime ? Shape{x.size()} : Shape{x.rows(), x.cols()};
}

template <class Map, class T>
Map mapped(T* data, const Shape& shape, const char* call) {
  if (shape.rank() != 1 && shape.rank() != 2) {
    throw Error(ErrorCode::invalid_argument, std::string("eigen::") + call + ": the shape is " +
                                                 to_string(shape) + "; expected rank 1 or 2");
  }
  return Map(data, shape[0], shape.rank() == 2 ? shape[1] : 1);
}

}  // namespace detail

/// A buffer of rank 2 as a matrix to write to, or one of rank 1 as a column. What is computed into
/// it becomes a tensor with no copy. The map is valid until the buffer is frozen or destroyed.
template <Element T>
[[nodiscard]] Eigen::Map<RowMatrix<T>> map(Buffer<T>& buffer) {
  return detail::mapped<Eigen::Map<RowMatrix<T>>>(buffer.data(), buffer.shape(), "map");
}

/// A tensor with the values of any dense expression.
template <class Derived>
[[nodiscard]] Tensor copy(const Eigen::DenseBase<Derived>& x) {
  using T = typename Derived::Scalar;
  Buffer<T> buffer(detail::shape_of(x), Fill::none);
  Eigen::Map<RowMatrix<T>>(buffer.data(), x.rows(), x.cols()) = x.derived().matrix();
  return std::move(buffer).freeze();
}

/// A tensor over the memory of a matrix, map or block, as `Tensor::borrow` makes one. It has to be
/// row-major or a vector, without gaps, and aligned to 64 bytes. Eigen aligns its own matrices so
/// if `EIGEN_MAX_ALIGN_BYTES` is 64 in the whole program.
template <class Derived>
  requires((Derived::Flags & Eigen::DirectAccessBit) != 0)
[[nodiscard]] Tensor borrow(const Eigen::DenseBase<Derived>& x, std::shared_ptr<const void> owner,
                            const BorrowOptions& options = {}) {
  const Derived& matrix = x.derived();
  if ((x.cols() <= 1 || matrix.colStride() == 1) &&
      (x.rows() <= 1 || matrix.rowStride() == x.cols())) {
    return Tensor::borrow(std::span(matrix.data(), static_cast<std::size_t>(x.size())),
                          detail::shape_of(x), std::move(owner), options);
  }
  if (options.allow_copy) return copy(x);
  throw Error(ErrorCode::invalid_argument,
              "eigen::borrow: the matrix cannot be shared: it is column-major or has gaps. Use "
              "copy, or pass {.allow_copy = true}.");
}

/// A tensor of rank 2 as a read-only matrix, or one of rank 1 as a column. It keeps the tensor
/// alive; an expression that is made from it does not.
template <Element T>
class MatrixView : public Eigen::Map<const RowMatrix<T>> {
 public:
  /// Throws unless the tensor has that dtype and such a rank.
  explicit MatrixView(const Tensor& tensor) : MatrixView(tensor.view<T>()) {}

 private:
  using Base = Eigen::Map<const RowMatrix<T>>;

  explicit MatrixView(const View<const T>& elements)
      : Base(detail::mapped<Base>(elements.data(), elements.shape(), "view")),
        elements_(elements) {}

  View<const T> elements_;
};

/// The tensor's elements in place.
template <Element T>
[[nodiscard]] MatrixView<T> view(const Tensor& tensor) {
  return MatrixView<T>(tensor);
}

}  // namespace tenrill::eigen
