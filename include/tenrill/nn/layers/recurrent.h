#pragma once

#include <tenrill/nn/activation.h>
#include <tenrill/nn/detail.h>
#include <tenrill/nn/layer.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace tenrill::nn {

/// Options of `SimpleRNN`, `LSTM` and `GRU`. A layer refuses one that it has no use for.
struct RecurrentOptions {
  ActivationFunction activation = "tanh";  ///< Makes the new state.
  std::optional<ActivationFunction> recurrent_activation =
      {};                                             ///< Makes the gates; "sigmoid" by default.
  bool use_bias = true;                               ///< Whether it adds a bias.
  Initializer kernel_initializer = "glorot_uniform";  ///< The first value of the kernel.
  Initializer recurrent_initializer = "orthogonal";   ///< The first value of the recurrent kernel.
  Initializer bias_initializer = "zeros";             ///< The first value of the bias.
  std::optional<bool> unit_forget_bias =
      {};  ///< LSTM: start the forget gate's bias at 1; true by default.
  Regularizer kernel_regularizer = {};     ///< A penalty on the kernel.
  Regularizer recurrent_regularizer = {};  ///< A penalty on the recurrent kernel.
  Regularizer bias_regularizer = {};       ///< A penalty on the bias.
  Regularizer activity_regularizer = {};   ///< A penalty on the output.
  Constraint kernel_constraint = {};       ///< A bound on the kernel.
  Constraint recurrent_constraint = {};    ///< A bound on the recurrent kernel.
  Constraint bias_constraint = {};         ///< A bound on the bias.
  double dropout = 0;  ///< The share of the features that training drops, the same at each step.
  double recurrent_dropout = 0;           ///< Likewise for the state.
  std::optional<std::int64_t> seed = {};  ///< With one, the random numbers are Keras's.
  bool return_sequences = false;          ///< Give the output of every step, and not only the last.
  bool return_state = false;              ///< Give the last states as further outputs.
  bool go_backwards = false;              ///< Start at the end. Sequences come out in that order.
  bool stateful = false;  ///< Start each batch from the states that the one before left.
  bool unroll = false;  ///< Trace each step by itself: faster, for short sequences of known length.
  std::optional<bool> reset_after =
      {};  ///< GRU: apply the reset gate after the product; true by default.
  bool zero_output_for_mask = false;  ///< A masked step gives zeros, and not the output before.
  std::string name = {};              ///< By default, one made from the class.
};

/// A layer that runs over the steps of [batch, steps, features]. A masked step keeps the states.
class TENRILL_API RecurrentLayer : public BuiltInLayer {
 protected:
  /// For the built-in recurrent layers.
  explicit RecurrentLayer(const detail::Recurrence& recurrence);

 private:
  friend class Bidirectional;

  std::shared_ptr<const detail::Recurrence> recurrence_;
};

/// A recurrent layer whose output is its one state.
class TENRILL_API SimpleRNN final : public RecurrentLayer {
 public:
  /// With states of that size.
  explicit SimpleRNN(std::int64_t units, const RecurrentOptions& options = {});
};

/// Long short-term memory. Its states are the output and the cell.
class TENRILL_API LSTM final : public RecurrentLayer {
 public:
  /// With states of that size.
  explicit LSTM(std::int64_t units, const RecurrentOptions& options = {});
};

/// A gated recurrent unit, whose output is its one state.
class TENRILL_API GRU final : public RecurrentLayer {
 public:
  /// With states of that size.
  explicit GRU(std::int64_t units, const RecurrentOptions& options = {});
};

/// Options of `Bidirectional`.
struct BidirectionalOptions {
  std::string merge_mode = "concat";  ///< Or "sum", "mul", "ave", or "none" for two outputs.
  std::optional<RecurrentLayer> backward_layer = {};  ///< A pattern for the second, if it differs.
  std::string name = {};                              ///< By default, one made from the class.
};

/// Runs one recurrent layer forwards and another backwards. Its states are the first's and then the
/// second's.
class TENRILL_API Bidirectional final : public BuiltInLayer {
 public:
  /// `layer` is the pattern for both, which get weights of their own.
  explicit Bidirectional(const RecurrentLayer& layer, const BidirectionalOptions& options = {});
};

/// Applies a layer to each step of [batch, steps, ...].
class TENRILL_API TimeDistributed final : public BuiltInLayer {
 public:
  /// All steps share its weights.
  explicit TimeDistributed(const Layer& layer, const LayerOptions& options = {});
  /// As above, taking over a hand-written layer.
  template <class T>
    requires HandWritten<std::remove_cvref_t<T>>
  explicit TimeDistributed(T&& layer, const LayerOptions& options = {})
      : TimeDistributed(Layer(std::forward<T>(layer)), options) {}
};

}  // namespace tenrill::nn
