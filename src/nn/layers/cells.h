#pragma once

#include <tenrill/nn/layers/recurrent.h>

#include "nn/layers/common.h"

namespace tenrill::nn {

using detail::Recurrence;

/// What a recurrent layer was asked to be.
struct detail::Recurrence {
  enum class Kind : std::uint8_t { simple, lstm, gru };

  Kind kind;
  std::int64_t units;
  RecurrentOptions options;

  [[nodiscard]] const char* class_name() const;
  /// The number of blocks in its kernels.
  [[nodiscard]] std::int64_t gates() const;
  [[nodiscard]] std::size_t states() const { return kind == Kind::lstm ? 2 : 1; }
};

/// The blueprint of the layer that it describes.
Blueprint recurrent_blueprint(const Recurrence& recurrence);

/// The weights of a recurrent layer, and what one step does with them.
class Cell {
 public:
  /// From the states and one step of `Pass::inputs` to the next states, of which the first is the
  /// output.
  using Step = std::function<Tensors(const Tensors& states, const Tensor& input)>;

  /// What a run over a batch of sequences needs.
  struct Pass {
    Tensor inputs;  ///< Their part of each gate, computed for all steps at once.
    Step step;
  };

  Cell(Site& site, Recurrence recurrence);

  /// `sequences` is [steps, batch, features].
  [[nodiscard]] Pass start(const Tensor& sequences, bool training) const;

 private:
  [[nodiscard]] Tensors dropout_masks(double rate, const Dims& shape) const;

  Recurrence recurrence_;
  Variable kernel_;
  Variable recurrent_kernel_;
  Variable bias_;
  std::optional<SeedCounter> seeds_;
};

}  // namespace tenrill::nn
