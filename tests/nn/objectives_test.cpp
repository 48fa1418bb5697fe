// Losses and metrics beside Keras's, and the labels that they refuse.
#include <tenrill/tenrill.h>

#include "nn/described.h"

namespace {

namespace nn = tr::nn;
using described::agree;
using described::Json;

tr::TensorSpec of_any_batch(const tr::Tensor& x) {
  std::vector<std::int64_t> sizes(x.shape().begin(), x.shape().end());
  sizes.front() = -1;
  return {x.dtype(), sizes};
}

TEST(Losses, AgreeWithKeras) {
  described::for_each_case(described::suite("losses"), "loss", [](const Json& test) {
    const auto eager = [&, loss = described::loss(test["loss"])](const tr::Tensor& y_true,
                                                                 const tr::Tensor& y_pred) {
      tr::GradientTape tape;
      tape.watch(y_pred);
      const tr::Tensor value = loss(y_true, nn::with_mask(y_pred, described::tensor(test["mask"])),
                                    described::tensor(test["weights"]));
      return std::pair(value, tape.gradient(value, y_pred));
    };
    const tr::Tensor labels = described::tensor(test["labels"]);
    const tr::Tensor predictions = described::tensor(test["predictions"]);
    const auto traced =
        tr::jit(eager, {.input_signature = {of_any_batch(labels), of_any_batch(predictions)}});
    for (const auto& [value, gradient] :
         {eager(labels, predictions), traced(labels, predictions)}) {
      EXPECT_TRUE(agree(value, test["value"]));
      EXPECT_TRUE(agree(gradient, test["gradient"]));
    }
  });
}

TEST(Metrics, AgreeWithKerasOverSeveralBatches) {
  described::for_each_case(described::suite("metrics"), "metric", [](const Json& test) {
    const nn::Metric metric = described::metric(test["metric"]);
    EXPECT_EQ(metric.definition().name, test["name"].get<std::string>());
    const auto eager = [&](const std::vector<tr::Tensor>& batch) {
      metric.update_state(
          batch[0], batch[3].defined() ? nn::with_mask(batch[1], batch[3]) : batch[1], batch[2]);
    };
    const auto traced = tr::jit(eager);
    for (const bool is_traced : {false, true}) {
      metric.reset_state();
      for (const Json& batch : test["batches"])
        is_traced ? traced(described::tensors(batch)) : eager(described::tensors(batch));
      EXPECT_TRUE(agree(metric.result(), test["value"]));
    }
  });
}

TEST(Metrics, CountsPastTheLimitAreRefused) {
  const std::int64_t count = tr::limits::max_metric_counts + 1;
  EXPECT_ERROR(nn::metrics::AUC({.num_thresholds = count}), "num_thresholds", "1048576");
  EXPECT_ERROR(nn::metrics::MeanIoU(count), "num_classes", "1048576");
}

TEST(Losses, NeverBroadcastLabels) {
  const nn::Loss mse = "mse";
  // Broadcast, these would give the mean of a 3 by 3 matrix, 4/3.
  EXPECT_EQ(mse(tr::tensor({1.F, 2.F, 3.F}), tr::tensor({{1.F}, {2.F}, {3.F}})).item<float>(), 0);
  EXPECT_ERROR(mse(tr::zeros({3}), tr::zeros({3, 3})), "float32[3]", "float32[3,3]");
  EXPECT_ERROR(mse(tr::zeros({3, 1}), tr::zeros({3, 2})), "the same shape");
  EXPECT_ERROR(mse(tr::zeros({1, 2}), tr::zeros({3, 2})), "the same shape");
  EXPECT_ERROR(mse(tr::zeros({3, 2}), tr::zeros({3, 2}), tr::ones({2})), "sample weights");
  const auto traced = tr::jit(mse, {.input_signature = {{.shape = {-1, -1}}, {.shape = {-1, 2}}}});
  EXPECT_ERROR(traced(tr::zeros({3, 1}), tr::zeros({3, 2})), "the same shape");
  EXPECT_ERROR(traced(tr::zeros({1, 2}), tr::zeros({3, 2})), "the same shape");
}

TEST(Losses, SayWhichCrossentropyTheLabelsNeed) {
  EXPECT_ERROR(nn::CategoricalCrossentropy()(tr::zeros({3}), tr::ones({3, 4})),
               "sparse categorical");
  EXPECT_ERROR(nn::SparseCategoricalCrossentropy()(tr::zeros({3, 4}), tr::ones({3, 4})), "One-hot");
  EXPECT_ERROR(nn::CategoricalCrossentropy()(tr::zeros({3, 1}), tr::ones({3, 1})),
               "BinaryCrossentropy");
  const tr::Tensor probabilities = nn::Activation("softmax")(tr::ones({1, 4}));
  EXPECT_ERROR(
      nn::SparseCategoricalCrossentropy({.from_logits = true})(tr::zeros({1}), probabilities),
      "from_logits", "softmax");
}

TEST(Losses, StayExactWhereASoftmaxSaturates) {
  const tr::Tensor logits = tr::tensor({{200.F, 0.F}});
  EXPECT_FLOAT_EQ(
      nn::SparseCategoricalCrossentropy()(tr::tensor({1}), nn::Softmax()(logits)).item<float>(),
      200);
  EXPECT_FLOAT_EQ(
      nn::BinaryCrossentropy()(tr::zeros({1}), nn::Activation("sigmoid")(tr::tensor({{200.F}})))
          .item<float>(),
      200);
}

TEST(LossesAndMetrics, RefuseUnknownNamesAndOptions) {
  EXPECT_ERROR(nn::Loss("crossentropy"), "\"crossentropy\"", "binary_crossentropy");
  EXPECT_ERROR(nn::Metric("acuracy"), "\"acuracy\"", "\"accuracy\"");
  EXPECT_ERROR(nn::MeanSquaredError({.reduction = "average"}), "reduction", "\"sum\"");
  EXPECT_ERROR(nn::metrics::AUC({.curve = "roc2"}), "curve");
  EXPECT_ERROR(nn::metrics::AUC().update_state(tr::zeros({2}), tr::tensor({0.5F, NAN})), "auc");
}

}  // namespace
