#pragma once

#include <tenrill/nn/layer.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <set>

#include "nn/blueprint.h"

namespace tenrill::nn {

/// A variable that belongs to a layer.
struct Weight {
  enum class Role : std::uint8_t {
    trained,    ///< Unless the layer is frozen.
    untrained,  ///< Such as a moving mean.
    hidden,     ///< Not among Keras's weights, but in a checkpoint.
    recurrent,  ///< Hidden, and zeroed by `reset_state`.
  };

  std::string name;
  Variable variable;
  Role role = Role::trained;
  Regularizer regularizer = {};
};

/// What a layer and those in it gave to `add_loss`.
struct AddedLosses {
  std::vector<Tensor> values;
  std::uint64_t call = 0;  ///< The outermost call that they are from.
};

class Training;

using detail::LayerState;

/// What the copies of a Layer share.
struct detail::LayerState {
  Blueprint blueprint;  ///< Without a builder for a hand-written layer.
  Forward forward;
  InputRules rules;

  std::recursive_mutex building;
  std::atomic<bool> built = false;
  bool trainable = true;
  std::vector<Weight> weights;
  std::vector<Part> parts;
  std::vector<TensorSpec> first_inputs;  ///< What it was built for.
  std::function<void()> after_restore;
  std::uint64_t revision = 0;  ///< Grows when traces of it no longer hold.

  std::mutex noting;
  /// Those of this thread's replica. It needs `noting`.
  AddedLosses& added_losses();
  std::vector<AddedLosses> added_by_replica;

  std::vector<Symbol> inputs;   ///< Of a functional or sequential model.
  std::vector<Symbol> outputs;  ///< Of a functional model.
  /// What a model calls them, if not by their layers' names.
  std::vector<std::string> input_names;
  std::vector<std::string> output_names;
  std::map<std::string, const LayerState*> part_names;  ///< Of a sequential model.
  std::shared_ptr<Training> training;

  std::shared_ptr<const Recipe> recipe;
  /// The inputs whose tensors lose their masks by a call, for the rest of a functional model.
  std::vector<std::size_t> unmasks;
};

/// A layer of tenrill's that has no class of its own.
struct PlainLayer : BuiltInLayer {
  explicit PlainLayer(Blueprint blueprint) : BuiltInLayer(std::move(blueprint)) {}
};

using detail::LayerAccess;

/// The inside of a Layer.
struct detail::LayerAccess {
  static LayerState& state(const Layer& layer) { return *layer.state_; }
  /// The object whose overrides apply.
  static Layer& object(const Layer& layer) {
    // A const handle can still build its layer.
    return layer.object_ ? *layer.object_ : const_cast<Layer&>(layer);
  }
  static void create_weights(const Layer& layer, const std::vector<Shape>& shapes) {
    object(layer).create_weights(shapes);
  }
  static Tensors call(const Layer& layer, const Tensors& inputs, const CallOptions& options) {
    return object(layer).call_all(inputs, options);
  }
};

/// As Keras: "MaxPooling2D" gives "max_pooling2d", and "ReLU" "re_lu".
std::string snake_case(std::string_view kind);
/// A name made from a class's, which no other layer of the process was given.
std::string fresh_name(std::string_view kind);
/// `name`, or else the first of "name_1", "name_2"... that is not taken.
std::string claim_name(const std::string& name, std::set<std::string>& taken);
/// As messages show a layer: `Dense "dense_1"`.
std::string title_of(const Layer& layer);

/// Calls `visit` once on a layer and on each layer in it, with the path of keys that leads there.
void for_each_layer(const Layer& layer,
                    const std::function<void(LayerState&, const std::string& path)>& visit);

/// Makes a weight, eagerly whatever is being traced.
Variable make_weight(const Layer& layer, std::string_view name, const Shape& shape,
                     const WeightOptions& options);

/// While it lives, this thread's new weights skip their initialisers and hold garbage, for a loader
/// that assigns them all.
class BlankWeights {
 public:
  /// Making more than so many elements is an error.
  explicit BlankWeights(std::size_t most);
  BlankWeights(const BlankWeights&) = delete;
  BlankWeights& operator=(const BlankWeights&) = delete;
  ~BlankWeights();

  /// Undefined if none lives.
  static Tensor value(const Shape& shape);

 private:
  std::size_t left_;
  BlankWeights* outer_;
};

/// The names of a model's inputs; none if it does not start with an Input.
std::vector<std::string> input_names(const Layer& model);

/// Is told of each call of a layer that `find_outputs` makes directly within the given one.
using CallObserver = std::function<void(const Layer&, const Tensors& outputs)>;

/// What a call would give, found by a trace that is thrown away. It builds the layer. `call` gets
/// stand-ins for `inputs`.
std::vector<TensorSpec> find_outputs(const std::vector<TensorSpec>& inputs,
                                     const std::function<Tensors(const Tensors&)>& call,
                                     const CallObserver& observer = {});

}  // namespace tenrill::nn
