#include <tenrill/adapters/eigen.h>
#include <tenrill/tenrill.h>

#include "support/support.h"

namespace {

const Eigen::MatrixXf by_columns{{1, 2, 3}, {4, 5, 6}};

tr::Tensor one_to_six() { return tr::tensor({{1.F, 2.F, 3.F}, {4.F, 5.F, 6.F}}); }

TEST(Eigen, CopiesAnyExpressionByRows) {
  EXPECT_TRUE(support::same(tr::eigen::copy(by_columns), one_to_six()));
  EXPECT_TRUE(
      support::same(tr::eigen::copy(by_columns.row(1).array() + 1), tr::tensor({5.F, 6.F, 7.F})));
  EXPECT_TRUE(support::same(tr::eigen::copy(Eigen::Vector2i(1, 2)), tr::tensor({1, 2})));
  EXPECT_EQ(tr::eigen::copy(Eigen::MatrixXd(0, 4)).shape(), tr::Shape({0, 4}));
}

TEST(Eigen, ComputesIntoABuffer) {
  tr::Buffer<float> buffer({2, 2});
  const float* memory = buffer.data();
  tr::eigen::map(buffer) = by_columns * by_columns.transpose();
  const tr::Tensor product = std::move(buffer).freeze();
  EXPECT_EQ(product.view<float>().data(), memory);
  EXPECT_TRUE(support::same(product, tr::tensor({{14.F, 32.F}, {32.F, 77.F}})));
}

TEST(Eigen, SharesAlignedRowsAndHoldsTheirOwner) {
  const auto owner = std::make_shared<tr::AlignedVector<float>>(6);
  Eigen::Map<tr::eigen::RowMatrix<float>> rows(owner->data(), 2, 3);
  rows = by_columns;
  {
    const auto view = tr::eigen::view<float>(tr::eigen::borrow(rows, owner));
    EXPECT_EQ(view.data(), owner->data());
    EXPECT_EQ(view, by_columns);
    EXPECT_EQ(owner.use_count(), 2);
  }
  EXPECT_EQ(owner.use_count(), 1);
  EXPECT_TRUE(
      tr::eigen::borrow(Eigen::Map<Eigen::VectorXf>(owner->data(), 6), owner).is_borrowed());
  EXPECT_ERROR(tr::eigen::borrow(rows.leftCols(2), owner), "gaps");
  EXPECT_ERROR(tr::eigen::borrow(rows.col(0), owner), "gaps");
  EXPECT_ERROR(tr::eigen::borrow(rows.row(1), owner), "align");
}

TEST(Eigen, AColumnMajorMatrixIsRefusedOrCopied) {
  EXPECT_ERROR(tr::eigen::borrow(by_columns, nullptr), "column-major");
  EXPECT_TRUE(
      support::same(tr::eigen::borrow(by_columns, nullptr, {.allow_copy = true}), one_to_six()));
}

TEST(Eigen, AViewNeedsItsDTypeAndAMatrixOrVector) {
  EXPECT_EQ(tr::eigen::view<int>(tr::tensor({1, 2})), Eigen::Vector2i(1, 2));
  EXPECT_ERROR(tr::eigen::view<double>(one_to_six()), "float32");
  EXPECT_ERROR(tr::eigen::view<float>(tr::zeros({1, 2, 3})), "[1,2,3]", "rank 1 or 2");
}

}  // namespace
