#pragma once

#include <tenrill/nn/model.h>

#include <nlohmann/json.hpp>

#include "support/support.h"

// The cases that reference/make_nn.py wrote, and the objects that they describe.
namespace described {

using Json = nlohmann::json;

/// One suite of cases, such as "layers".
const Json& suite(const std::string& name);

/// Undefined for null.
tr::Tensor tensor(const Json& reference);
std::vector<tr::Tensor> tensors(const Json& references);

/// Whether the tensors are as Keras's, within the tolerance that tenrill promises.
testing::AssertionResult agree(const tr::Tensor& actual, const Json& expected);
testing::AssertionResult agree(const std::vector<tr::Tensor>& actual, const Json& expected);

/// Calls `check` on each case of a suite, with `title_key`'s value in the messages of its failures.
void for_each_case(const Json& cases, const std::string& title_key,
                   const std::function<void(const Json&)>& check);

// Each throws if the description has an option that the class does not.
tr::nn::Layer layer(const Json& description);
tr::nn::Loss loss(const Json& description);
tr::nn::Metric metric(const Json& description);
tr::nn::Optimizer optimizer(const Json& description);
tr::nn::LearningRate schedule(const Json& description);
tr::nn::Initializer initializer(const Json& description);
tr::nn::Regularizer regularizer(const Json& description);
tr::nn::Constraint constraint(const Json& description);

}  // namespace described
