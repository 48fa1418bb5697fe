#pragma once

#include <tenrill/tenrill.h>

// The run that the stored files are from: a line, fitted with momentum to four points at once.
namespace stored {

inline constexpr std::array<float, 4> xs{0, 1, 2, 3};
inline constexpr std::array<float, 4> ys{1, 3, 5, 7};
inline constexpr double rate = 0.0625;
inline constexpr double momentum = 0.5;
inline constexpr std::int64_t stored_epochs = 2;

inline tenrill::Tensor inputs() { return tenrill::Tensor::copy(xs, {4, 1}); }

inline tenrill::nn::Model untrained() {
  namespace nn = tenrill::nn;
  nn::Sequential model(nn::Input({1}, {.name = "x"}),
                       nn::Dense(1, {.kernel_initializer = "zeros", .name = "line"}));
  model.compile(nn::SGD({.learning_rate = rate, .momentum = momentum}), "mse");
  return model;
}

inline tenrill::nn::History fit(const tenrill::nn::Model& model, std::int64_t epochs,
                                const std::vector<tenrill::nn::Callback>& callbacks = {}) {
  return model.fit(inputs(), tenrill::Tensor::copy(ys, {4, 1}),
                   {.epochs = epochs, .verbose = 0, .callbacks = callbacks});
}

inline std::vector<tenrill::nn::Callback> backing_up(const std::filesystem::path& folder) {
  namespace nn = tenrill::nn;
  return {nn::EarlyStopping({.monitor = "loss", .patience = 9, .restore_best_weights = true}),
          nn::ReduceLROnPlateau({.monitor = "loss"}),
          nn::BackupAndRestore(folder, {.delete_checkpoint = false})};
}

}  // namespace stored
