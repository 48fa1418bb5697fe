#include "nn/training/saving.h"

#include <tenrill/io/checkpoint.h>

#include "nn/layer_state.h"
#include "nn/stored.h"
#include "nn/training/distributed.h"
#include "ops/stream.h"

namespace tenrill::nn {
namespace {

// Stored files depend on these keys.
constexpr std::string_view model_prefix = "model/";
constexpr std::string_view optimizer_prefix = "optimizer/";
constexpr const char* format_key = "tenrill/format";
constexpr const char* random_key = "random/state";
constexpr const char* passes_key = "training/passes";
constexpr std::int64_t checkpoint_format = 1;

// A custom step can train the layers of a model that is never called itself.
VariableMap made_variables(const Model& model) {
  VariableMap variables = variables_of(model);
  if (variables.empty() || LayerAccess::state(model).blueprint.build)
    static_cast<void>(model.count_params());
  return variables;
}

TensorMap weights_checkpoint(const Model& model) {
  TensorMap all{{format_key, ops::index_scalar(checkpoint_format)}};
  put_under(model_prefix, values_of(made_variables(model)), all);
  return all;
}

// Throws unless they fit the model.
TensorMap weights_in(const Model& model, const TensorMap& checkpoint) {
  if (!checkpoint.contains(format_key)) {
    fail("it is not a checkpoint of a tenrill model. tr::load_checkpoint reads any, by name.");
  }
  const auto format = checkpoint.at(format_key).item<std::int64_t>();
  if (format > checkpoint_format)
    fail(ErrorCode::unimplemented, "its format is {}, which needs a newer tenrill", format);
  TensorMap values = found_under(model_prefix, checkpoint);
  require_match(made_variables(model), values);
  return values;
}

void on_checkpoint(const char* method, const std::filesystem::path& path,
                   const std::function<void()>& work) {
  with_context(fmt::format("{}(\"{}\")", method, path.string()), [&] { refuse_keras_names(path); });
  with_context(method, work);
}

}  // namespace

void refuse_keras_names(const std::filesystem::path& path) {
  if (path.extension() != ".h5" && path.extension() != ".keras") return;
  fail(ErrorCode::unimplemented,
       "the name is that of a Keras file, but this format is a TensorFlow checkpoint. See "
       "tr::keras for those.");
}

TensorMap checkpoint_of(const Model& model) {
  const std::shared_ptr<const Training> training = Training::of(model);
  TensorMap all = weights_checkpoint(model);
  put_under(optimizer_prefix, training->optimizer().state(model.weights()), all);
  all[random_key] = ops::run("ReadVariableOp", {ops::shared_stream()}, {{"dtype", DType::int64}});
  all[passes_key] = ops::index_scalar(training->passes);
  return all;
}

void restore_checkpoint(const Model& model, const TensorMap& checkpoint) {
  const std::shared_ptr<Training> training = Training::of(model);
  const TensorMap weights = weights_in(model, checkpoint);
  if (!checkpoint.contains(random_key)) fail("it has weights only. Call load_weights.");
  const Tensor& random = checkpoint.at(random_key);
  ops::require(random.dtype() == DType::int64 && random.shape() == Shape{3}, random,
               "a random state of int64[3]");
  const auto passes = checkpoint.at(passes_key).item<std::int64_t>();
  training->optimizer().restore(model.weights(), found_under(optimizer_prefix, checkpoint));
  restore_variables(model, weights);
  dispatch("AssignVariableOp", {ops::shared_stream(), random});
  training->passes = passes;
}

void Model::save_weights(const std::filesystem::path& path) const {
  on_checkpoint("save_weights", path, [&] {
    if (writes_files_of(*this)) tenrill::save_checkpoint(path, weights_checkpoint(*this));
  });
}

void Model::load_weights(const std::filesystem::path& path) const {
  on_checkpoint("load_weights", path, [&] {
    restore_variables(*this, weights_in(*this, tenrill::load_checkpoint(path)));
  });
}

void Model::save_checkpoint(const std::filesystem::path& path) const {
  on_checkpoint("Model::save_checkpoint", path, [&] {
    if (writes_files_of(*this)) tenrill::save_checkpoint(path, checkpoint_of(*this));
  });
}

void Model::load_checkpoint(const std::filesystem::path& path) const {
  on_checkpoint("Model::load_checkpoint", path,
                [&] { restore_checkpoint(*this, tenrill::load_checkpoint(path)); });
}

}  // namespace tenrill::nn
