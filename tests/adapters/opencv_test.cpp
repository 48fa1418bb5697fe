#include <tenrill/adapters/opencv.h>
#include <tenrill/tenrill.h>

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "support/support.h"

namespace {

using support::same;

cv::Mat counting(int rows, int columns, int channels) {
  cv::Mat matrix(rows, columns, CV_32SC(channels));
  std::iota(matrix.ptr<int>(), matrix.ptr<int>() + (rows * columns * channels), 0);
  return matrix;
}

TEST(OpenCv, SharesEveryDepthBothWays) {
  for (const int depth : {CV_8U, CV_8S, CV_16U, CV_16S, CV_32S, CV_16F, CV_32F, CV_64F}) {
    cv::Mat matrix;
    counting(2, 5, 3).convertTo(matrix, depth);
    const tr::Tensor x = tr::opencv::borrow(matrix);
    EXPECT_EQ(x.bytes().data(), matrix.ptr<std::byte>());
    EXPECT_TRUE(same(tr::cast(x, tr::DType::int32), tr::reshape(tr::arange(30), {2, 5, 3})));
    const cv::Mat back = tr::opencv::view(x);
    EXPECT_EQ(back.data, matrix.data);
    EXPECT_EQ(back.type(), matrix.type());
    EXPECT_EQ(back.size(), matrix.size());
  }
}

TEST(OpenCv, ATensorHoldsItsMatrixUntilItGoes) {
  const cv::Mat matrix = counting(2, 2, 1);
  tr::Tensor x = tr::opencv::borrow(matrix);
  EXPECT_EQ(matrix.u->refcount, 2);
  x = {};
  EXPECT_EQ(matrix.u->refcount, 1);
}

TEST(OpenCv, AnyPartOfAViewHoldsItsTensor) {
  auto owner = std::make_shared<tr::AlignedVector<float>>(6, 2.F);
  const std::weak_ptr<void> watched = owner;
  cv::Mat row = tr::opencv::view(tr::Tensor::borrow(std::span(*owner), {2, 3}, owner)).row(1);
  owner.reset();
  EXPECT_FALSE(watched.expired());
  EXPECT_EQ(cv::sum(row)[0], 6);
  cv::resize(row, row, {9, 9});  // OpenCV allocates the result, and lets go of the view
  EXPECT_TRUE(watched.expired());
}

TEST(OpenCv, WhatCannotBeSharedIsRefusedOrCopied) {
  const cv::Mat whole = counting(3, 3, 1);
  const cv::Mat region = whole(cv::Rect(0, 0, 2, 2));
  const cv::Mat foreign(3, 3, CV_32S, whole.data);
  EXPECT_ERROR(tr::opencv::borrow(region), "gaps", "allow_copy");
  EXPECT_ERROR(tr::opencv::borrow(foreign), "does not own");
  EXPECT_ERROR(tr::opencv::borrow(whole.row(1)), "align");
  EXPECT_ERROR(tr::opencv::borrow(cv::Mat()), "empty");
  const tr::Tensor copied = tr::opencv::borrow(region, {.allow_copy = true});
  EXPECT_FALSE(copied.is_borrowed());
  EXPECT_TRUE(same(copied, tr::tensor({{{0}, {1}}, {{3}, {4}}})));
  EXPECT_EQ(tr::opencv::copy(cv::Mat::zeros(3, std::array{2, 3, 4}.data(), CV_8U)).shape(),
            tr::Shape({2, 3, 4, 1}));
}

TEST(OpenCv, AViewNeedsAnImage) {
  EXPECT_ERROR(tr::opencv::view(tr::zeros({1, 2, 2, 3})), "[1,2,2,3]", "[rows,columns,channels]");
  EXPECT_ERROR(tr::opencv::view(tr::zeros({2, 2}, tr::DType::int64)), "int64");
}

}  // namespace
