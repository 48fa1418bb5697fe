#pragma once

#include <tenrill/data/dataset.h>
#include <tenrill/io/saved_model.h>
#include <tenrill/nn/layer.h>
#include <tenrill/nn/training.h>

#include <concepts>
#include <filesystem>
#include <initializer_list>
#include <iosfwd>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenrill::nn {

/// One symbol, or several in braces or in a vector.
class Symbols {
 public:
  /// One.
  Symbols(const Symbol& symbol) : list_{symbol} {}
  /// Several in braces.
  Symbols(std::initializer_list<Symbol> symbols) : list_(symbols) {}
  /// Those of a vector.
  Symbols(std::vector<Symbol> symbols) : list_(std::move(symbols)) {}

  /// The symbols.
  [[nodiscard]] const std::vector<Symbol>& list() const noexcept { return list_; }

 private:
  std::vector<Symbol> list_;
};

/// Options of `Model::export_saved_model`.
struct ExportOptions {
  /// By default its Inputs; if it has none, "input_1"... as it was built for, with any batch size.
  std::vector<InputSpec> inputs = {};
  bool training = false;  ///< Whether dropout and batch statistics apply.
};

/// A layer that can be trained. To write your own, derive from it and override `call`.
///
/// Several threads may predict at once. Training and compiling need the model to themselves.
class TENRILL_API Model : public Layer {
 public:
  /// A model with nothing to call, to be assigned to or derived from.
  Model() = default;
  /// The functional model of the layers that lead from `inputs` to `outputs`.
  Model(const Symbols& inputs, const Symbols& outputs, const LayerOptions& options = {});
  /// Takes over a hand-written model or layer.
  template <class T>
    requires HandWritten<std::remove_cvref_t<T>>
  Model(T&& model)  // NOLINT(bugprone-forwarding-reference-overload): the constraint rules that out
      : Layer(std::forward<T>(model)) {}
  /// Shares a hand-written model or layer with its caller.
  template <HandWritten T>
  Model(const std::shared_ptr<T>& model) : Layer(model) {}
  /// The same layer, seen as a model: a model within another, for instance.
  explicit Model(const Layer& layer) : Layer(layer) {}
  /// Takes over a hand-written model or layer.
  template <class T>
    requires HandWritten<std::remove_cvref_t<T>>
  Model& operator=(T&& model) {
    return *this = Model(std::forward<T>(model));
  }

  /// The inputs of a functional model, or of a sequential one that starts with an Input.
  [[nodiscard]] std::vector<Symbol> inputs() const;
  /// Its outputs.
  [[nodiscard]] std::vector<Symbol> outputs() const;
  /// What one of its layers gives, from which another model can be made.
  [[nodiscard]] Symbol output_of(std::string_view layer) const;

  /// Prints its layers with their output shapes and their numbers of parameters.
  void summary() const;
  /// As above, to a stream.
  void summary(std::ostream& out) const;

  /// Sets how it is trained and judged.
  void compile(const Optimizer& optimizer, const Losses& loss = {},
               const CompileOptions& options = {}) const;
  /// The optimiser that it was compiled with.
  [[nodiscard]] Optimizer optimizer() const;

  /// Trains on inputs `x` and labels `y`, which have a sample in each row.
  History fit(const data::Item& x, const data::Item& y, const FitOptions& options = {}) const;
  /// Trains on batches. Each has the inputs, then the labels, and then any sample weights.
  History fit(const data::Dataset& batches, const FitOptions& options = {}) const;
  /// The loss and the metrics on inputs `x` and labels `y`.
  Logs evaluate(const data::Item& x, const data::Item& y,
                const EvaluateOptions& options = {}) const;
  /// The loss and the metrics on batches.
  Logs evaluate(const data::Dataset& batches, const EvaluateOptions& options = {}) const;
  /// One step of training. Gives the loss and the metrics of that batch.
  Logs train_on_batch(const data::Item& x, const data::Item& y,
                      const data::Item& sample_weight = {}) const;

  /// Its output for each sample, computed in batches.
  [[nodiscard]] Tensor predict(const data::Item& x, const PredictOptions& options = {}) const;
  /// Its output for each sample of each batch. Labels are ignored.
  [[nodiscard]] Tensor predict(const data::Dataset& batches,
                               const PredictOptions& options = {}) const;
  /// As `predict`, for several outputs, which have their layers' names.
  [[nodiscard]] data::Item predict_all(const data::Item& x,
                                       const PredictOptions& options = {}) const;
  /// As above, on batches.
  [[nodiscard]] data::Item predict_all(const data::Dataset& batches,
                                       const PredictOptions& options = {}) const;

  /// Writes `state()` as a TensorFlow checkpoint, which is a folder.
  void save_weights(const std::filesystem::path& path) const;
  /// Takes `state()` from what `save_weights`, `save_checkpoint` or a callback wrote. The model
  /// must be built.
  void load_weights(const std::filesystem::path& path) const;
  /// As `save_weights`, with the optimiser's state and the process's random state.
  void save_checkpoint(const std::filesystem::path& path) const;
  /// Takes all of that back. The model must be built, and compiled with the same optimiser.
  void load_checkpoint(const std::filesystem::path& path) const;

  /// Writes it as a SavedModel, to be served. The outputs have the names that `predict_all` gives.
  void export_saved_model(const std::filesystem::path& folder,
                          const ExportOptions& options = {}) const;
  /// It as one of several signatures for `tenrill::export_saved_model`. A hand-written model that
  /// was not handed over to a Model must outlive the result.
  [[nodiscard]] ExportedFunction exported(const ExportOptions& options = {}) const;

 protected:
  /// For a hand-written model with a name.
  explicit Model(const LayerOptions& options) : Layer(options) {}
};

/// A model whose layers each take the output of the one before.
class TENRILL_API Sequential final : public Model {
 public:
  /// One with no layers yet.
  explicit Sequential(const LayerOptions& options = {});
  /// One with these layers, the first of which can be an Input.
  template <class First, class... Rest>
    requires(std::convertible_to<First, Layer> || std::convertible_to<First, Input>) &&
            (sizeof...(Rest) > 0 || !std::same_as<std::remove_cvref_t<First>, Sequential>)
  explicit Sequential(First&& first, Rest&&... rest) : Sequential() {
    add(std::forward<First>(first));
    (add(std::forward<Rest>(rest)), ...);
  }
  /// One with the layers of a list.
  explicit Sequential(const std::vector<Layer>& layers, const LayerOptions& options = {});

  /// Starts it with an Input, so that each layer makes its weights as it is added.
  void add(const Input& input) const;
  /// Puts a layer at the end.
  void add(const Layer& layer) const;
  /// Takes over a hand-written layer, and puts it at the end.
  template <class T>
    requires HandWritten<std::remove_cvref_t<T>>
  void add(T&& layer) const {
    add(Layer(std::forward<T>(layer)));
  }
  /// Takes the last layer away, and returns it.
  Layer pop() const;
};

}  // namespace tenrill::nn
