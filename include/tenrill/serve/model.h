#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/session_options.h>
#include <tenrill/core/tensor.h>
#include <tenrill/core/tensor_map.h>
#include <tenrill/serve/signature.h>
#include <tenrill/serve/tune.h>

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenrill {

/// Options of `Model::load` and `Model::from_bytes`.
struct ModelOptions {
  /// Which graph of a SavedModel to load. Empty is `{"serve"}`, or else the only one there is.
  std::vector<std::string> tags = {};
  /// The graph's tensors that the default signature takes, such as "x" or "x:0". Empty is the
  /// placeholders that the fetches need.
  std::vector<std::string> feeds = {};
  /// The graph's tensors that the default signature gives. For a frozen graph, empty is the
  /// results that nothing else uses. For a SavedModel, they replace its own default signature.
  std::vector<std::string> fetches = {};
  /// Threads, devices and the timeout.
  SessionOptions session = {};
  /// Rewrite the graph for speed, and choose how to run it. Off, it runs as it was saved and with
  /// TensorFlow's defaults.
  bool optimize = true;
  /// Refuse a model that has any of the ops that `GraphInfo::io_ops` lists, before it runs. This is
  /// a check, and no sandbox.
  bool refuse_io = false;
};

namespace detail {
struct LoadedModel;
}  // namespace detail

/// A trained model, ready to be called from any number of threads. Move-only. Each has its own
/// variables, so two loads of one file do not share state.
class TENRILL_API Model {
 public:
  /// Loads a SavedModel (its folder, its `saved_model.pb`, or the folder above numbered versions,
  /// for the highest), a Keras file (`.keras` or `.h5`) or a frozen graph (`.pb` or `.pbtxt`). A
  /// model is code: load only those that you trust.
  static Model load(const std::filesystem::path& path, const ModelOptions& options = {});

  /// Loads a frozen graph from a GraphDef in memory, binary or text. The bytes are not kept.
  static Model from_bytes(std::span<const std::byte> graph_def, const ModelOptions& options = {});
  /// As `from_bytes` above, for a GraphDef in a string.
  static Model from_bytes(std::string_view graph_def, const ModelOptions& options = {});

  /// Takes over `other`, which throws if it is used afterwards.
  Model(Model&& other) noexcept = default;
  /// Lets go of this model and takes over `other`.
  Model& operator=(Model&& other) noexcept = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  /// Unloads the model, once no Signature refers to it. Its outputs stay valid.
  ~Model() = default;

  /// Calls the default signature.
  TensorMap operator()(const TensorMap& inputs = {}) const { return signature()(inputs); }
  /// Calls a default signature that needs one input, without naming it.
  TensorMap operator()(const std::same_as<Tensor> auto& input) const { return signature()(input); }

  /// The default signature: "serving_default", or else the only one there is.
  [[nodiscard]] Signature signature() const;
  /// The signature of that name. Throws an Error that lists them if there is none.
  [[nodiscard]] Signature signature(std::string_view name) const;
  /// Every signature, sorted by name.
  [[nodiscard]] std::vector<Signature> signatures() const;

  /// Runs part of the graph by its own names, such as "x" or "split:1": feeds `feeds`, computes
  /// `fetches` and runs the operations in `targets`, all in one step and in no set order. The
  /// results have the names that `fetches` gave. It uses the graph as it was saved, and from then
  /// on so do the signatures of a model that has variables or tables.
  TensorMap run(const TensorMap& feeds, const std::vector<std::string>& fetches,
                const std::vector<std::string>& targets = {}) const;

  /// The dtype and shape of one of the graph's tensors, by the name that `run` takes.
  [[nodiscard]] TensorInfo tensor_info(std::string_view name) const;

  /// Warms up every signature, as `Signature::warmup` does.
  void warmup() const;
  /// Warms up the default signature, on inputs like the real ones.
  void warmup(const TensorMap& inputs) const { signature().warmup(inputs); }

  /// Times other ways to run the model on these inputs, and keeps the fastest that gives the saved
  /// graph's answers. Other shapes still work. It changes no state, and calls can go on meanwhile.
  TuneReport tune(const TensorMap& inputs, const TuneOptions& options = {}) const;

  /// Writes the optimised graph as a standard SavedModel, with the model's state as it is now and
  /// its settings beside it. Throws if the model runs as it was saved, or if the folder has files
  /// that an earlier call did not write.
  void save_optimized(const std::filesystem::path& folder) const;

  /// Writes one signature, by default the default one, as a GraphDef with its weights in it. The
  /// nodes of its inputs and outputs have their names. Throws if it needs a table, an asset or a
  /// variable that changes, or if the model runs as it was saved.
  void save_frozen(const std::filesystem::path& file, std::string_view signature = {}) const;

  /// What was done to make it fast, and why, a line each. The wording is for people, and may
  /// change.
  [[nodiscard]] std::vector<std::string> explain() const;

  /// The tags of the SavedModel's graph that was loaded; none for a frozen graph.
  [[nodiscard]] std::vector<std::string> tags() const;
  /// The devices that the model can use, such as "/device:CPU:0".
  [[nodiscard]] std::vector<std::string> devices() const;

 private:
  explicit Model(std::shared_ptr<const detail::LoadedModel> loaded);
  [[nodiscard]] const detail::LoadedModel& loaded() const;

  std::shared_ptr<const detail::LoadedModel> loaded_;
};

}  // namespace tenrill
