#include <tenrill/serve/prepared_call.h>

#include <algorithm>
#include <functional>
#include <memory_resource>

#include "base/fail.h"
#include "serve/bound_signature.h"

namespace tenrill {

using detail::BoundSignature;
using detail::SignatureAccess;

struct PreparedCall::State {
  State(const Signature& called, const std::vector<std::string>& input_names,
        const std::vector<std::string>& output_names)
      : signature(called),
        bound(SignatureAccess::bound(signature)),
        places(called.inputs().size()) {
    for (const std::string& name : input_names) {
      if (std::ranges::count(inputs, bound.input_index(name)) > 0)
        fail("input \"{}\" is named twice.", name);
      inputs.push_back(bound.input_index(name));
    }
    for (std::size_t i = 0; input_names.empty() && i < places.size(); ++i) inputs.push_back(i);
    const std::vector<TensorInfo>& all = called.outputs();
    for (const std::string& name : output_names) {
      const auto found = std::ranges::find(all, name, &TensorInfo::name);
      if (found == all.end()) {
        fail("no output \"{}\". It has: {}.", name,
             quoted_list(all, std::mem_fn(&TensorInfo::name)));
      }
      outputs.push_back(static_cast<std::size_t>(found - all.begin()));
    }
    const Tensor any;
    for (const std::size_t place : inputs) places[place] = &any;
    bound.add_defaults(places);
    results.resize(outputs.empty() ? all.size() : outputs.size());
    next_results.resize(results.size());
    constexpr std::size_t bytes_for_each = 128;
    room.resize(bytes_for_each * (places.size() + results.size() + 1));
    roots.reserve(places.size());
    bound.runner().prepare(bound.index());
  }

  void call(std::span<const Tensor> values) {
    if (values.size() != inputs.size()) {
      fail("it was given {} inputs; expected {}", values.size(),
           quoted_list(inputs, [&](std::size_t place) { return signature.inputs()[place].name; }));
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const TensorInfo& input = signature.inputs()[inputs[i]];
      check_input(input.name, input.dtype, input.shape, values[i]);
      places[inputs[i]] = &values[i];
    }
    std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
    bound.runner().run(bound.index(), places, outputs, next_results,
                       {.memory = &memory, .roots = &roots});
    results.swap(next_results);
    std::ranges::fill(next_results, Tensor());
  }

  Signature signature;
  const BoundSignature& bound;
  std::vector<std::size_t> inputs;
  std::vector<std::size_t> outputs;  // empty for all
  std::vector<const Tensor*> places;
  std::vector<Tensor> results;
  std::vector<Tensor> next_results;  // apart, since the last results may be the inputs
  std::vector<std::byte> room;
  ForeignRoots roots;
};

PreparedCall::PreparedCall(const Signature& signature, const std::vector<std::string>& inputs,
                           const std::vector<std::string>& outputs)
    : state_(in_signature(signature,
                          [&] { return std::make_unique<State>(signature, inputs, outputs); })) {}

PreparedCall::PreparedCall(PreparedCall&& other) noexcept = default;

PreparedCall& PreparedCall::operator=(PreparedCall&& other) noexcept = default;

PreparedCall::~PreparedCall() = default;

std::span<const Tensor> PreparedCall::operator()(std::span<const Tensor> inputs) {
  if (state_ == nullptr) fail(ErrorCode::failed_precondition, "the PreparedCall was moved from");
  in_signature(state_->signature, [&] { state_->call(inputs); });
  return state_->results;
}

}  // namespace tenrill
