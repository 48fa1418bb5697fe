#include <tenrill/graph/session.h>
#include <tenrill/ops/convolution.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/pooling.h>

#include "support/support.h"

// It also runs under oneDNN, whose kernels give the input's shape for an empty batch.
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

}  // namespace
