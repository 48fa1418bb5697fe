#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/core/tensor_map.h>
#include <tenrill/function/jit.h>
#include <tenrill/nn/constraints.h>
#include <tenrill/nn/detail.h>
#include <tenrill/nn/initializers.h>
#include <tenrill/nn/regularizers.h>
#include <tenrill/nn/symbol.h>
#include <tenrill/state/variable.h>

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenrill::nn {

/// What a call of a layer takes besides its inputs. `T` is Tensor or Symbol. A built-in layer
/// refuses one that it has no use for.
template <class T>
struct BasicCallOptions {
  /// Whether dropout and batch statistics apply. By default as in the calling layer, or false.
  std::optional<bool> training = {};
  T mask = {};  ///< The first input's steps to heed, if not its own mask.
  /// For a recurrent layer. As in Keras, it then skips masked steps only if `mask` is given too.
  std::vector<T> initial_state = {};
  T attention_mask = {};                 ///< For attention: which keys each query may see.
  bool use_causal_mask = false;          ///< For attention: a query sees no later key.
  bool return_attention_scores = false;  ///< For attention: give them as a second output.
};

/// The options of a call on tensors.
using CallOptions = BasicCallOptions<Tensor>;

/// Options of `Layer::add_weight`.
struct WeightOptions {
  Initializer initializer = "glorot_uniform";  ///< Makes its first value.
  bool trainable = true;                       ///< Whether training changes it.
  Regularizer regularizer = {};                ///< Its part of the loss.
  Constraint constraint = {};                  ///< Applied after each step.
};

/// Options of the layers that take only a name.
struct LayerOptions {
  std::string name = {};  ///< By default, one made from the class: "dense", "dense_1"...
};

class BuiltInLayer;
class Layer;
class Model;
class Sequential;

/// A class of yours that derives from Layer or Model.
template <class T>
concept HandWritten =
    std::derived_from<T, Layer> && !std::derived_from<T, BuiltInLayer> && !std::same_as<T, Layer> &&
    !std::same_as<T, Model> && !std::same_as<T, Sequential>;

/// A function of tensors that has weights, which it makes at its first call. A Layer is a handle:
/// its copies are the same layer.
///
/// To write your own, derive from it and override `call`.
class TENRILL_API Layer {
 public:
  /// A layer with nothing to call, to be assigned to or derived from.
  Layer();
  /// Takes over a hand-written layer.
  template <class T>
    requires HandWritten<std::remove_cvref_t<T>>
  Layer(T&& layer)  // NOLINT(bugprone-forwarding-reference-overload): the constraint rules that out
      : Layer(std::make_shared<std::remove_cvref_t<T>>(handed_over(std::forward<T>(layer)))) {}
  /// Shares a hand-written layer with its caller.
  template <HandWritten T>
  Layer(const std::shared_ptr<T>& layer) {
    share(layer);
  }
  /// Another handle of the same layer.
  Layer(const Layer&) = default;
  /// Refers to what another handle does.
  Layer& operator=(const Layer&) = default;
  /// Takes over a hand-written layer.
  template <class T>
    requires HandWritten<std::remove_cvref_t<T>>
  Layer& operator=(T&& layer) {
    return *this = Layer(std::forward<T>(layer));
  }
  virtual ~Layer();

  /// Its output for one input.
  Tensor operator()(const Tensor& x, const CallOptions& options = {}) const;
  /// Its output for several inputs.
  Tensor operator()(const std::vector<Tensor>& inputs, const CallOptions& options = {}) const;
  /// All its outputs.
  [[nodiscard]] std::vector<Tensor> apply(const std::vector<Tensor>& inputs,
                                          const CallOptions& options = {}) const;

  /// Makes it a step of a functional model.
  Symbol operator()(const Symbol& x, const BasicCallOptions<Symbol>& options = {}) const;
  /// As above, with several inputs.
  Symbol operator()(const std::vector<Symbol>& inputs,
                    const BasicCallOptions<Symbol>& options = {}) const;
  /// As above, with all its outputs.
  [[nodiscard]] std::vector<Symbol> apply(const std::vector<Symbol>& inputs,
                                          const BasicCallOptions<Symbol>& options = {}) const;

  /// Makes its weights for a float32 input of that shape, batch included, with -1 for any size.
  void build(const Shape& shape) const;
  /// Makes its weights for such inputs, and tells what its outputs would be.
  std::vector<TensorSpec> build_for(const std::vector<TensorSpec>& inputs) const;
  /// Whether it has made its weights.
  [[nodiscard]] bool built() const;

  /// Its name.
  [[nodiscard]] std::string name() const;
  /// The name of its class, such as "Dense".
  [[nodiscard]] std::string kind() const;
  /// Whether both are the same layer.
  [[nodiscard]] bool is(const Layer& other) const noexcept { return state_ == other.state_; }

  /// The layers that it is made of, in Keras's order.
  [[nodiscard]] std::vector<Layer> layers() const;
  /// The one of them with that name. Throws an Error that lists the names if there is none.
  [[nodiscard]] Layer get_layer(std::string_view name) const;

  /// Its weights and those of its layers, each once, in Keras's order.
  [[nodiscard]] std::vector<Variable> weights() const;
  /// The weights that training changes.
  [[nodiscard]] std::vector<Variable> trainable_weights() const;
  /// The others.
  [[nodiscard]] std::vector<Variable> non_trainable_weights() const;
  /// A weight by its name, such as "kernel", or by a path through its layers: "query/kernel".
  [[nodiscard]] Variable weight(std::string_view path) const;
  /// The values of `weights()`.
  [[nodiscard]] std::vector<Tensor> get_weights() const;
  /// Assigns to `weights()`. If a value does not fit, none is assigned.
  void set_weights(const std::vector<Tensor>& values) const;
  /// The number of elements in its weights.
  [[nodiscard]] std::int64_t count_params() const;

  /// Whether it is not frozen.
  [[nodiscard]] bool trainable() const;
  /// Freezes or thaws it and its layers. A compiled model follows at its next step.
  void set_trainable(bool trainable) const;

  /// The scalars that training adds to the loss: what its last call gave to `add_loss` or owed to
  /// activity regularisers, and then the penalties on its trainable weights.
  [[nodiscard]] std::vector<Tensor> losses() const;
  /// Zeroes the states of the stateful recurrent layers in it.
  void reset_state() const;

  /// All that a checkpoint must hold of it: weights, vocabularies, and random and recurrent states.
  /// A key is a path, in which a model's layers have numbers and others their registered names.
  [[nodiscard]] TensorMap state() const;
  /// Takes back what `state` gave. If a value is missing, is left over or does not fit, nothing
  /// changes.
  void restore(const TensorMap& state) const;

 protected:
  /// For a hand-written layer with a name.
  explicit Layer(const LayerOptions& options);

  /// Override it to make weights whose shapes depend on the inputs'. It runs before the first call.
  virtual void create_weights(const std::vector<Shape>& input_shapes);
  /// Override it to compute one output from one input. `options.training` has a value.
  [[nodiscard]] virtual Tensor call(const Tensor& x, const CallOptions& options) const;
  /// Override this one instead for several inputs or outputs.
  [[nodiscard]] virtual std::vector<Tensor> call_all(const std::vector<Tensor>& inputs,
                                                     const CallOptions& options) const;

  /// Registers a layer as a part of this one, and returns it.
  template <class T>
  auto add(std::string_view name, T&& layer) {
    std::conditional_t<std::derived_from<std::remove_cvref_t<T>, BuiltInLayer>,
                       std::remove_cvref_t<T>, Layer>
        part(std::forward<T>(layer));
    add_part(name, part);
    return part;
  }
  /// Makes a float32 weight of this layer.
  Variable add_weight(std::string_view name, const Shape& shape, const WeightOptions& options = {});
  /// In `call`: adds a scalar to the loss. Under a strategy it counts as a mean over the rows.
  void add_loss(const Tensor& loss) const;
  /// Passes its first input's mask on to the outputs that have none.
  void keep_masks();

 private:
  friend struct detail::LayerAccess;

  template <class T>
  static T&& handed_over(T&& layer) {
    static_assert(!std::is_lvalue_reference_v<T>,
                  "a copy of a hand-written layer would not share its members: pass it with "
                  "std::move, or in a std::shared_ptr");
    return std::forward<T>(layer);
  }

  void share(std::shared_ptr<Layer> object);
  void add_part(std::string_view name, const Layer& part);

  std::shared_ptr<detail::LayerState> state_;
  std::shared_ptr<Layer> object_;  // the hand-written layer that this is a handle of
};

/// The base of tenrill's own layers, which add nothing to the handle.
class TENRILL_API BuiltInLayer : public Layer {
 protected:
  /// For the built-in layers.
  explicit BuiltInLayer(detail::Blueprint blueprint);
};

/// The mask that a layer gave its output: true for the steps that later layers should heed.
/// Undefined if it has none. Ops other than layers drop it.
TENRILL_API Tensor mask_of(const Tensor& x);
/// The same values with that mask, or with none if it is undefined.
TENRILL_API Tensor with_mask(const Tensor& x, const Tensor& mask);

}  // namespace tenrill::nn
