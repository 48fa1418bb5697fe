#pragma once

/// @file
/// OpenCV's matrices as tensors and back. A matrix is [rows, columns, channels], with its channels
/// in the order that it has them: OpenCV reads images as BGR, and most models take RGB. This header
/// is not part of <tenrill/tenrill.h>, and a program that includes it links OpenCV's core itself.

#include <tenrill/base/error.h>
#include <tenrill/core/tensor.h>

#include <array>
#include <memory>
#include <opencv2/core.hpp>
#include <string>
#include <utility>
#include <vector>

namespace tenrill::opencv {
namespace detail {

inline constexpr std::array<std::pair<int, DType>, 8> depths{{{CV_8U, DType::uint8},
                                                              {CV_8S, DType::int8},
                                                              {CV_16U, DType::uint16},
                                                              {CV_16S, DType::int16},
                                                              {CV_32S, DType::int32},
                                                              {CV_16F, DType::float16},
                                                              {CV_32F, DType::float32},
                                                              {CV_64F, DType::float64}}};

[[noreturn]] inline void refuse(const char* call, const std::string& why) {
  throw Error(ErrorCode::invalid_argument, std::string("opencv::") + call + ": " + why);
}

inline DType dtype_in(const cv::Mat& matrix, const char* call) {
  if (matrix.empty()) refuse(call, "the matrix is empty, as when imread has failed");
  for (const auto& [depth, dtype] : depths) {
    if (depth == matrix.depth()) return dtype;
  }
  refuse(call, "no dtype has the depth " + std::to_string(matrix.depth()));
}

inline int depth_for(DType wanted) {
  for (const auto& [depth, dtype] : depths) {
    if (dtype == wanted) return depth;
  }
  refuse("view", "a matrix cannot hold " + std::string(to_string(wanted)));
}

inline Shape shape_of(const cv::Mat& matrix) {
  std::vector<std::int64_t> sizes(matrix.size.p, matrix.size.p + matrix.dims);
  sizes.push_back(matrix.channels());
  return sizes;
}

inline std::span<const std::byte> bytes_of(const cv::Mat& continuous) {
  return {continuous.ptr<std::byte>(), continuous.total() * continuous.elemSize()};
}

// Lets go of a tensor when the last matrix over it has gone. It never allocates.
class TensorKeeper final : public cv::MatAllocator {
 public:
  cv::UMatData* allocate(int /*dims*/, const int* /*sizes*/, int /*type*/, void* /*data*/,
                         std::size_t* /*step*/, cv::AccessFlag /*flags*/,
                         cv::UMatUsageFlags /*usage*/) const override {
    return nullptr;
  }
  bool allocate(cv::UMatData* /*data*/, cv::AccessFlag /*flags*/,
                cv::UMatUsageFlags /*usage*/) const override {
    return false;
  }
  void deallocate(cv::UMatData* data) const override {
    delete static_cast<View<const std::byte>*>(data->userdata);
    delete data;
  }
};

}  // namespace detail

/// A tensor with a copy of the elements.
[[nodiscard]] inline Tensor copy(const cv::Mat& matrix) {
  const DType dtype = detail::dtype_in(matrix, "copy");
  const cv::Mat continuous = matrix.isContinuous() ? matrix : matrix.clone();
  return Tensor::copy(dtype, detail::bytes_of(continuous), detail::shape_of(matrix));
}

/// A tensor over the matrix's own memory, which it keeps alive. Any whole matrix that OpenCV has
/// allocated can be shared; for another, it throws and says why. Do not write to the matrix while
/// the tensor is in use. OpenCV does write to a matrix that is used as an output again, as in
/// `camera >> frame`, unless `frame.release()` comes first.
[[nodiscard]] inline Tensor borrow(const cv::Mat& matrix, const BorrowOptions& options = {}) {
  const DType dtype = detail::dtype_in(matrix, "borrow");
  const char* obstacle = nullptr;
  if (!matrix.isContinuous()) obstacle = "there are gaps between its rows, as in a region";
  if (matrix.u == nullptr) obstacle = "it does not own its memory, and so cannot keep it alive";
  if (obstacle == nullptr) {
    return Tensor::borrow(dtype, detail::bytes_of(matrix), detail::shape_of(matrix),
                          std::make_shared<const cv::Mat>(matrix), options);
  }
  if (options.allow_copy) return copy(matrix);
  detail::refuse("borrow", std::string("the matrix cannot be shared: ") + obstacle +
                               ". Use copy, or pass {.allow_copy = true}.");
}

/// A matrix over a tensor of [rows, columns] or [rows, columns, channels], which it keeps alive.
/// Tensors are immutable, and OpenCV cannot enforce that: `clone` the matrix before you draw on it.
[[nodiscard]] inline cv::Mat view(const Tensor& tensor) {
  const Shape& shape = tensor.shape();
  const std::int64_t channels = tensor.rank() == 3 ? shape[2] : 1;
  if (tensor.rank() < 2 || tensor.rank() > 3 || tensor.size() == 0 || channels > CV_CN_MAX ||
      !std::in_range<int>(shape[0]) || !std::in_range<int>(shape[1])) {
    detail::refuse("view", "the tensor is " + to_string(shape) +
                               "; expected [rows,columns] or [rows,columns,channels], not empty");
  }
  const int type = CV_MAKETYPE(detail::depth_for(tensor.dtype()), static_cast<int>(channels));
  auto bytes = std::make_unique<View<const std::byte>>(tensor.bytes());
  cv::Mat matrix(static_cast<int>(shape[0]), static_cast<int>(shape[1]), type,
                 const_cast<std::byte*>(bytes->data()));
  static const auto* const keeper =
      new detail::TensorKeeper;  // a static matrix may need it at exit
  matrix.u = new cv::UMatData(keeper);
  matrix.u->data = matrix.u->origdata = matrix.data;
  matrix.u->size = bytes->size();
  matrix.u->refcount = 1;
  matrix.u->userdata = bytes.release();
  return matrix;
}

}  // namespace tenrill::opencv
