#include "serve/bound_signature.h"

#include <algorithm>
#include <functional>

#include "base/fail.h"
#include "base/scratch.h"

namespace tenrill::detail {

BoundSignature::BoundSignature(std::shared_ptr<const Runner> runner, std::size_t index,
                               TensorMap defaults, Names names)
    : runner_(std::move(runner)),
      index_(index),
      info_(runner_->source().signatures.at(index)),
      defaults_(std::move(defaults)) {
  for (std::size_t place = 0; place < info_.inputs.size(); ++place) {
    const TensorInfo& input = info_.inputs[place];
    if (!input_indices_.emplace(input.name, place).second) {
      fail("input \"{}\" is named twice", input.name);
    }
    if (names == Names::of_graph) {
      input_indices_.emplace(input.graph_name, place);
      if (input.graph_name.ends_with(":0")) {
        input_indices_.emplace(proto::source_node(input.graph_name), place);
      }
    }
  }
}

std::size_t BoundSignature::input_index(std::string_view name) const {
  const auto found = input_indices_.find(name);
  if (found == input_indices_.end()) {
    fail("no input \"{}\". It has: {}.", name,
         quoted_list(info_.inputs, std::mem_fn(&TensorInfo::name)));
  }
  return found->second;
}

bool BoundSignature::copies_input(std::size_t index) const {
  return runner_->shared([&](const Engine& engine) {
    return std::ranges::any_of(engine.routes(), [&](const Route& route) {
      return route.signature == index_ && route.feeds[index].use != InputUse::reads;
    });
  });
}

template <class Inputs>
void BoundSignature::place_all(const Inputs& inputs, std::span<const Tensor*> places) const {
  if (info_.outputs.empty() && info_.targets.empty()) {
    fail("it has no outputs. Name the graph's fetches and targets with Model::run.");
  }
  for (const auto& [name, value] : inputs) {
    const std::size_t index = input_index(name);
    const TensorInfo& input = info_.inputs[index];
    if (places[index] != nullptr) fail("input \"{}\" is given twice.", input.name);
    check_input(input.name, input.dtype, input.shape, value);
    places[index] = &value;
  }
  if (inputs.size() != places.size()) add_defaults(places);
}

void BoundSignature::arrange(const TensorMap& inputs, std::span<const Tensor*> places) const {
  place_all(inputs, places);
}

void BoundSignature::add_defaults(std::span<const Tensor*> places) const {
  for (std::size_t index = 0; index < places.size(); ++index) {
    const TensorInfo& input = info_.inputs[index];
    if (places[index] != nullptr) continue;
    if (defaults_.contains(input.name)) {
      places[index] = &defaults_.at(input.name);
    } else if (!input.optional) {
      fail("input \"{}\" is missing; expected {}.", input.name, describe(input.dtype, input.shape));
    }
  }
}

TensorMap BoundSignature::named(std::span<Tensor> results) const {
  TensorMap outputs;
  for (std::size_t index = 0; index < results.size(); ++index) {
    outputs.emplace_hint(outputs.end(), info_.outputs[index].name, std::move(results[index]));
  }
  return outputs;
}

TensorMap BoundSignature::call(const TensorMap& inputs) const {
  const Scratch<const Tensor*> places(info_.inputs.size());
  arrange(inputs, places);
  const Scratch<Tensor> results(info_.outputs.size());
  runner_->run(index_, places, {}, results);
  return named(results);
}

void BoundSignature::call(std::span<const NamedInput> inputs, std::span<Tensor> results) const {
  const Scratch<const Tensor*> places(info_.inputs.size());
  place_all(inputs, places);
  runner_->run(index_, places, {}, results);
}

}  // namespace tenrill::detail
