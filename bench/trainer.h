#pragma once

#include <tenrill/tenrill.h>

namespace bench {

/// One of the networks that trainer.py has too.
struct Network {
  std::string name;
  std::int64_t batch_size;
  std::int64_t steps_per_round;  ///< A multiple of Keras's steps_per_execution.
};

/// Trains a network on Fashion-MNIST.
class Trainer {
 public:
  explicit Trainer(const Network& network,
                   const std::optional<tenrill::distribute::Strategy>& strategy = {});

  /// Fits the first samples for one epoch, and gives the loss.
  double fit(std::int64_t samples) const;  // NOLINT(modernize-use-nodiscard)

 private:
  tenrill::Tensor images_;
  tenrill::Tensor labels_;
  tenrill::nn::Model model_;
  std::int64_t batch_size_;
};

}  // namespace bench
