#include <tenrill/autodiff/tape.h>
#include <tenrill/graph/session.h>
#include <tenrill/ops/convolution.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/pooling.h>
#include <tenrill/ops/products.h>
#include <tenrill/ops/random.h>
#include <tenrill/ops/reduce.h>
#include <tenrill/ops/reshape.h>

#include <random>

#include "support/support.h"

// What oneDNN's kernels get wrong. It runs with them on and off, as well as by default.
namespace {

// A batch of none must give what a batch of one does, less that one.
void check(const tr::Shape& one, tr::Tensor (*layer)(const tr::Tensor&)) {
  std::vector<std::int64_t> sizes(one.begin(), one.end());
  const tr::Shape full = layer(tr::ones(one)).shape();
  std::vector<std::int64_t> expected(full.begin(), full.end());
  sizes[0] = expected[0] = 0;
  const tr::Tensor none = tr::ones(sizes);
  EXPECT_EQ(layer(none).shape(), tr::Shape(expected)) << "eagerly";

  sizes[0] = tr::Shape::unknown;
  for (const tr::Shape declared : {sizes, std::vector(sizes.size(), tr::Shape::unknown)}) {
    const tr::Graph graph;
    tr::Tensor x;
    tr::Tensor y;
    {
      const tr::GraphScope scope(graph);
      x = graph.placeholder(tr::DType::float32, declared);
      y = layer(x);
    }
    const tr::Session session(graph);
    EXPECT_EQ(session.run({{x, none}}, {y})[0].shape(), tr::Shape(expected)) << declared;
    EXPECT_EQ(session.run({{x, tr::ones(one)}}, {y})[0].shape(), full) << declared;
  }
}

#define LAYER(name, shape, ...)                                    \
  TEST(EmptyBatch, name) {                                         \
    check(shape, [](const tr::Tensor& x) { return __VA_ARGS__; }); \
  }

const tr::Shape line{1, 6, 2};
const tr::Shape image{1, 6, 6, 2};
const tr::Shape volume{1, 6, 6, 6, 2};

LAYER(Conv1d, line, tr::conv1d(x, tr::ones({2, 2, 5})))
LAYER(Conv2d, image, tr::conv2d(x, tr::ones({2, 2, 2, 5})))
LAYER(Conv2dTwice, image, tr::conv2d(tr::conv2d(x, tr::ones({2, 2, 2, 5})), tr::ones({2, 2, 5, 3})))
LAYER(Conv2dInGroups, image, tr::conv2d(x, tr::ones({2, 2, 1, 6}), {.strides = 2, .groups = 2}))
LAYER(Conv2dInWideGroups, image,
      tr::conv2d(tr::conv2d(x, tr::ones({1, 1, 2, 4})), tr::ones({2, 2, 2, 6}), {.groups = 2}))
LAYER(Conv3d, volume, tr::conv3d(x, tr::ones({2, 2, 2, 2, 5})))
LAYER(Conv3dDilated, volume, tr::conv3d(x, tr::ones({2, 2, 2, 2, 5}), {.dilations = 2}))
LAYER(Depthwise, image, tr::depthwise_conv2d(x, tr::ones({2, 2, 2, 3})))
LAYER(DepthwiseDilated, image, tr::depthwise_conv2d(x, tr::ones({2, 2, 2, 3}), {.dilations = 2}))
LAYER(Transposed2d, image, tr::conv2d_transpose(x, tr::ones({2, 2, 5, 2}), {.strides = 2}))
LAYER(Transposed3d, volume, tr::conv3d_transpose(x, tr::ones({2, 2, 2, 5, 2})))
LAYER(MaxPool2d, image, tr::max_pool2d(x, 2))
LAYER(MaxPool3d, volume, tr::max_pool3d(x, 2))
LAYER(AvgPool2d, image, tr::avg_pool2d(x, 2))
LAYER(AvgPool3d, volume, tr::avg_pool3d(x, 2))

TEST(OneTapWithStrides, HasTheGradientOfThePlacesThatItMeets) {
  for (const std::int64_t channels : {1, 3, 9, 15}) {
    for (const bool is_depthwise : {false, true}) {
      const tr::Tensor x =
          tr::cast(tr::random::randint({3, 34, 28, channels}, -2, 3), tr::DType::float32);
      const tr::Tensor filter = tr::ones({1, 1, channels, 1});
      tr::GradientTape tape;
      tape.watch(filter);
      const tr::Tensor y = is_depthwise ? tr::depthwise_conv2d(x, filter, {.strides = 2})
                                        : tr::conv2d(x, filter, {.strides = 2});
      EXPECT_TRUE(support::same(tr::flatten(tape.gradient(y, filter)),
                                tr::sum(x(":, ::2, ::2"), {.axis = {0, 1, 2}})));
    }
  }
}

// This one is wrong without oneDNN, and in float64.
TEST(SamePadding, StartsAtTheFirstPlaceOfAVolume) {
  const tr::Tensor x = tr::random::normal({1, 6, 8, 5, 1});
  const tr::Tensor expected = x(":, ::3, ::4, ::5");
  const tr::PoolOptions pooling{.strides = {3, 4, 5}, .padding = "same"};
  EXPECT_TRUE(support::same(tr::max_pool3d(x, 1, pooling), expected));
  EXPECT_TRUE(support::same(tr::avg_pool3d(x, 1, pooling), expected));
  for (const tr::DType dtype : {tr::DType::float32, tr::DType::float64}) {
    EXPECT_TRUE(support::same(tr::conv3d(tr::cast(x, dtype), tr::ones({1, 1, 1, 1, 1}, dtype),
                                         {.strides = {3, 4, 5}, .padding = "same"}),
                              tr::cast(expected, dtype)));
  }
}

using Product = std::function<tr::Tensor(const tr::Tensor&, const tr::Tensor&)>;

// oneDNN has no kernels for float64.
void check_product(const Product& product, const tr::Shape& left, const tr::Shape& right) {
  const auto with_gradient = [&](tr::DType dtype) {
    const tr::Tensor a = tr::cast(tr::random::normal(left, {.seed = {1, 0}}), dtype);
    const tr::Tensor b = tr::cast(tr::random::normal(right, {.seed = {2, 0}}), dtype);
    tr::GradientTape tape;
    tape.watch(a);
    const tr::Tensor y = product(a, b);
    const tr::Tensor slope = tape.gradient(
        y, a,
        {.output_gradients = {tr::cast(tr::random::normal(y.shape(), {.seed = {3, 0}}), dtype)}});
    return tr::TensorMap{{"y", tr::cast(y, tr::DType::float32)},
                         {"slope", tr::cast(slope, tr::DType::float32)}};
  };
  EXPECT_TRUE(
      support::same(with_gradient(tr::DType::float32), with_gradient(tr::DType::float64), 1e-5))
      << left << right;
}

TEST(Products, OfABatchWithOneMatrix) {
  std::mt19937 engine(6);
  const auto size = [&] { return std::array<std::int64_t, 5>{1, 1, 2, 3, 5}.at(engine() % 5); };
  for (int round = 0; round < 200; ++round) {
    std::vector<std::int64_t> left(4 + (engine() % 3));
    std::ranges::generate(left, size);
    std::vector<std::int64_t> right(engine() % 5, 1);
    right.insert(right.end(), {size(), left.back()});
    check_product([](auto& a, auto& b) { return tr::matmul(a, b, {.transpose_b = true}); }, left,
                  right);
    check_product([](auto& a, auto& b) { return tr::einsum("...k,...nk->...n", a, b); }, left,
                  right);
  }
}

}  // namespace
