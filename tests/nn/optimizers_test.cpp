#include <tenrill/tenrill.h>

#include "nn/described.h"

namespace {

namespace nn = tr::nn;
using described::agree;
using described::Json;

// The second weight's gradient is that of a gather, whose rows repeat.
void check_optimizer(const Json& test, bool is_traced) {
  const std::vector<tr::Tensor> first = described::tensors(test["first"]);
  const std::vector weights{tr::Variable(first[0]), tr::Variable(first[1])};
  nn::Optimizer optimizer = described::optimizer(test["optimizer"]);
  const auto eager = [&](const std::vector<tr::Tensor>& given) {
    tr::GradientTape tape;
    optimizer.minimize(
        tape, tr::sum(weights[0] * given[0]) + tr::sum(weights[1].gather(given[1]) * given[2]),
        weights);
  };
  const auto traced = tr::jit(eager);
  for (const Json& step : test["steps"]) {
    if (is_traced) {
      traced(described::tensors(step));
      continue;
    }
    // Its state must be all that a new one needs to go on.
    const tr::TensorMap state = optimizer.state(weights);
    optimizer = described::optimizer(test["optimizer"]);
    optimizer.restore(weights, state);
    eager(described::tensors(step));
  }
  optimizer.finalize_variable_values();
  EXPECT_TRUE(agree({weights[0].read(), weights[1].read()}, test["last"]));
  EXPECT_EQ(optimizer.iterations(), test["iterations"]);
  EXPECT_FLOAT_EQ(static_cast<float>(optimizer.learning_rate()), test["learning_rate"]);
}

TEST(Optimizers, AgreeWithKerasAfterTenSteps) {
  described::for_each_case(described::suite("optimizers"), "optimizer", [](const Json& test) {
    check_optimizer(test, false);
    check_optimizer(test, true);
  });
}

TEST(Schedules, AgreeWithKeras) {
  described::for_each_case(described::suite("schedules"), "schedule", [](const Json& test) {
    const nn::LearningRate schedule = described::schedule(test["schedule"]);
    std::vector<tr::Tensor> rates(described::tensor(test["rates"]).size());
    for (std::size_t step = 0; step < rates.size(); ++step) rates[step] = schedule(step);
    EXPECT_TRUE(agree(tr::stack(rates), test["rates"]));
  });
}

TEST(Optimizers, SumTheGradientsOfOverlappingSlices) {
  const tr::Variable weight(tr::zeros({4}));
  tr::GradientTape tape;
  const tr::Tensor x = weight;
  nn::SGD(1.0).minimize(tape, tr::sum(x(":3")) + (2 * tr::sum(x("1::2"))), {weight});
  EXPECT_THAT(weight.read().to_vector<float>(), testing::ElementsAre(-1, -3, -1, -2));
}

TEST(Optimizers, SpareExcludedWeightsTheDecay) {
  const std::vector weights{tr::Variable(tr::ones({}), {.name = "kernel"}),
                            tr::Variable(tr::ones({}), {.name = "bias"})};
  const nn::SGD optimizer({.learning_rate = 0.5, .weight_decay = 0.5});
  optimizer.exclude_from_weight_decay("bias");
  optimizer.apply({tr::zeros({}), tr::zeros({})}, weights);
  EXPECT_EQ(weights[0].read().item<float>(), 0.75);
  EXPECT_EQ(weights[1].read().item<float>(), 1);
}

TEST(Optimizers, LeaveEarlierReadsAndSharedValuesAlone) {
  const tr::Tensor first = tr::ones({3});
  const tr::Variable weight(first);
  const tr::Tensor before = weight.read();
  nn::Adam(0.5).apply({tr::ones({3})}, {weight});
  EXPECT_TRUE(support::same(weight.read(), tr::full({3}, 0.5F), 1e-5));
  EXPECT_TRUE(support::same(before, tr::ones({3})));
  EXPECT_TRUE(support::same(first, tr::ones({3})));
}

TEST(Optimizers, RefuseWhatDoesNotFit) {
  const tr::Variable weight(tr::ones({3}), {.name = "w"});
  const nn::Adam adam;
  EXPECT_ERROR(adam.apply({tr::ones({1})}, {weight}), "\"w\"", "float32[3]");
  EXPECT_ERROR(adam.apply({tr::Tensor()}, {weight}), "no weight has a gradient");
  EXPECT_ERROR(adam.apply({tr::ones({3}), tr::ones({3})}, {weight, weight}), "twice");
  EXPECT_ERROR(adam.restore({weight}, nn::SGD().state({weight})), "SGD");
  EXPECT_ERROR(nn::Adam(-1.0), "learning rate");
  EXPECT_ERROR(nn::SGD({.clipnorm = 1, .clipvalue = 1}), "only one");
  EXPECT_ERROR(nn::Optimizer("adamm"), "\"adamw\"");
  EXPECT_EQ(adam.iterations(), 0);
}

}  // namespace
