#include "cli/call.h"

#include <tenrill/base/error.h>

#include <algorithm>

namespace tenrill::cli {

Model load_model(const ModelArguments& arguments) {
  ModelOptions options{
      .tags = arguments.tags, .session = arguments.session, .refuse_io = arguments.refuse_io};
  // Targets run in the graph as it was saved.
  options.optimize = !arguments.as_saved && arguments.targets.empty();
  // Fetches narrow the default signature to the inputs that they need, which targets may exceed.
  if (arguments.targets.empty()) options.fetches = arguments.fetches;
  return Model::load(arguments.path, options);
}

Call::Call(const Model& model, const ModelArguments& arguments)
    : model_(&model),
      targets_(arguments.targets),
      uses_graph_names_(is_frozen_graph(model) || !arguments.fetches.empty() || !targets_.empty()),
      output_names_(arguments.fetches) {
  if (!targets_.empty()) {
    if (is_frozen_graph(model)) inputs_ = model.signature().inputs();
    return;
  }
  signature_ = arguments.signature ? model.signature(*arguments.signature) : model.signature();
  inputs_ = signature_->inputs();
  if (output_names_.empty()) {
    for (const TensorInfo& output : signature_->outputs()) output_names_.push_back(output.name);
  }
}

const Signature& Call::signature() const {
  if (!signature_) throw UsageError("--target cannot be profiled");
  return *signature_;
}

bool Call::lists_input(std::string_view name) const {
  return std::ranges::count(inputs_, name, &TensorInfo::name) > 0;
}

std::optional<TensorInfo> Call::find_input(std::string_view name) const {
  const auto listed = std::ranges::find(inputs_, name, &TensorInfo::name);
  if (listed != inputs_.end()) return *listed;
  if (!uses_graph_names_) return std::nullopt;
  try {
    TensorInfo input = model_->tensor_info(name);
    // One spelling for each tensor, the signature's, so that "x" and "x:0" are the same input.
    if (input.name.ends_with(":0")) input.name.resize(input.name.size() - 2);
    return input;
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool Call::expects(const TensorInfo& input) const {
  if (targets_.empty()) return lists_input(input.name);
  return std::ranges::none_of(output_names_, [&](const std::string& name) {
    return name == input.name || name == input.graph_name;
  });
}

void Call::run_targets(const TensorMap& inputs) const {
  for (const std::string& target : targets_) model_->run(inputs, {}, {target});
}

TensorMap Call::fetch(const TensorMap& inputs) const {
  const auto is_listed = [&](const auto& input) { return lists_input(input.first); };
  // A signature words the best errors, but cannot feed a tensor in the middle of a graph.
  if (signature_ && std::ranges::all_of(inputs, is_listed)) return (*signature_)(inputs);
  return output_names_.empty() ? TensorMap() : model_->run(inputs, output_names_);
}

}  // namespace tenrill::cli
