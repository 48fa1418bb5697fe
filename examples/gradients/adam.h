#pragma once

#include <tenrill/tenrill.h>

#include <vector>

/// The Adam optimiser. All its state is in variables, so a step can be inside `jit`.
class Adam {
 public:
  Adam(std::vector<tenrill::Variable> weights, double rate)
      : weights_(std::move(weights)), rate_(rate) {
    for (const tenrill::Variable& weight : weights_) {
      means_.emplace_back(tenrill::zeros_like(weight));
      squares_.emplace_back(tenrill::zeros_like(weight));
    }
  }

  /// Moves the weights against their gradients.
  void step(const std::vector<tenrill::Tensor>& gradients) const {
    count_.assign_add(1);
    const tenrill::Tensor size =
        rate_ * tenrill::sqrt(1 - tenrill::pow(0.999, count_)) / (1 - tenrill::pow(0.9, count_));
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      means_[i].assign_add(0.1 * (gradients[i] - means_[i]));
      squares_[i].assign_add(0.001 * (tenrill::square(gradients[i]) - squares_[i]));
      weights_[i].assign_sub(size * means_[i] / (tenrill::sqrt(squares_[i]) + 1e-7));
    }
  }

 private:
  std::vector<tenrill::Variable> weights_;
  std::vector<tenrill::Variable> means_;
  std::vector<tenrill::Variable> squares_;
  tenrill::Variable count_{tenrill::tensor(0.F)};
  double rate_;
};
