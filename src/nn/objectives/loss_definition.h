#pragma once

#include <tenrill/nn/loss.h>

#include <cstdint>
#include <optional>

namespace tenrill::nn {

/// What labels can be.
enum class LabelRange : std::uint8_t { any, probabilities, classes };

using detail::LossDefinition;

struct detail::LossDefinition {
  std::string name;
  SampleFunction
      per_sample;  ///< It gets the tensors as they were given. Its result can have a mask.
  std::string reduction;
  LabelRange range = LabelRange::any;
  std::optional<std::int64_t> ignore_class = {};
};

const LossDefinition& definition_of(const Loss& loss);

/// Throws if an eager label is outside what the loss takes for predictions of that shape.
void check_label_range(const Loss& loss, const Tensor& labels, const Shape& predictions);

}  // namespace tenrill::nn
