#include "autodiff/tape.h"

#include <algorithm>

#include "autodiff/registry.h"
#include "autodiff/sum.h"
#include "base/fail.h"
#include "core/recorder.h"
#include "graph/builder.h"

namespace tenrill::detail {
namespace {

// A rule that a user wrote may be wrong, and the ops after it would broadcast its mistake.
Gradient checked(const Gradient& gradient, const Tensor& input, std::size_t position) {
  const auto [dtype, shape] = gradient_type(input);
  const Tensor& values = gradient.values();
  Shape given = values.shape();
  if (gradient.is_sparse() && given.has_rank()) {
    std::vector<std::int64_t> sizes(given.begin(), given.end());
    sizes[0] =
        gradient.rows().is_symbolic() ? Shape::unknown : gradient.rows().item<std::int64_t>();
    given = sizes;
  }
  if ((dtype != DType{} && dtype != values.dtype()) || !shape.is_compatible_with(given)) {
    fail("it is {} for input {}, which is {}", describe(values.dtype(), given), position,
         describe(dtype, shape));
  }
  return gradient.is_sparse() || !values.is_symbolic() ? gradient
                                                       : with_static_shape(values, shape);
}

std::vector<Gradient> differentiate(const Call& call, std::span<Gradient> grads,
                                    std::span<const char> needs) {
  const RecordedOp op = RecordedOpAccess::make(call, grads, needs);
  if (!call.rule) require_own_gradient(*call.op, call.attributes);
  const SharedRule registered = call.rule ? nullptr : require_rule(*call.op);
  const auto work = [&] {
    std::vector<Gradient> results = (call.rule ? call.rule : *registered)(op);
    if (results.size() > needs.size())
      fail("there are {} for {} inputs", results.size(), needs.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      const bool is_used = needs[i] != 0 && results[i].defined();
      results[i] = is_used ? checked(results[i], call.inputs[i], i) : Gradient();
    }
    return results;
  };
  if (op.type().empty()) return work();
  return with_context([&] { return fmt::format("the gradient of {}", op.type()); }, work);
}

}  // namespace

std::size_t Tape::number_of(const Tensor& tensor) const {
  const auto found = numbers_.find(TensorKey(tensor));
  return found == numbers_.end() ? untracked : found->second;
}

bool Tape::tracks(const Tensor& tensor) const { return number_of(tensor) != untracked; }

void Tape::watch(const Tensor& tensor) {
  if (!numbers_.try_emplace(TensorKey(tensor), count_).second) return;
  ++count_;
  watched_.push_back(tensor);
}

bool Tape::notices(const Tensor& tensor) {
  const auto& variable = TensorAccess::state(tensor).variable;
  if (watches_variables_ && variable && variable->trainable) watch(tensor);
  return tracks(tensor);
}

void Tape::record(const SharedCall& call) {
  Node node{call, std::vector<std::size_t>(call->inputs.size()), count_};
  std::ranges::transform(call->inputs, node.inputs.begin(),
                         [&](const Tensor& input) { return number_of(input); });
  if (std::ranges::all_of(node.inputs, [](std::size_t number) { return number == untracked; }))
    return;
  nodes_.push_back(std::move(node));
  for (const Tensor& output : call->outputs) {
    if (is_differentiable(output.dtype())) numbers_.insert_or_assign(TensorKey(output), count_);
    ++count_;
  }
}

void Tape::discard() {
  is_stopped = true;
  is_discarded = true;
  numbers_.clear();
  nodes_.clear();
}

std::vector<char> Tape::dependents_of(std::span<const Tensor> sources) const {
  std::vector<char> depends(count_);
  for (const Tensor& source : sources) {
    if (tracks(source)) depends[number_of(source)] = 1;
  }
  for (const Node& node : nodes_) {
    if (std::ranges::any_of(node.inputs,
                            [&](std::size_t n) { return n != untracked && depends[n] != 0; })) {
      std::fill_n(depends.begin() + static_cast<std::ptrdiff_t>(node.first_output),
                  node.call->outputs.size(), 1);
    }
  }
  return depends;
}

std::vector<Gradient> Tape::gradients(std::span<const Tensor> targets,
                                      std::span<const Gradient> seeds,
                                      std::span<const Tensor> sources, Afterwards afterwards) {
  const std::vector<char> depends = dependents_of(sources);
  std::vector<GradientSum> sums(count_);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (seeds[i].defined() && tracks(targets[i])) sums[number_of(targets[i])].add(seeds[i]);
  }
  std::vector<std::size_t> wanted(sources.size());
  std::ranges::transform(sources, wanted.begin(),
                         [&](const Tensor& source) { return number_of(source); });
  std::unordered_map<std::size_t, Gradient> found;
  for (const std::size_t number : wanted) found[number];

  // Each node is freed once it has been passed, and with it the tensors that only it kept.
  std::vector<Node> taken;
  if (afterwards == Afterwards::discard) {
    taken = std::move(nodes_);
    discard();
  }
  std::vector<Node>& nodes = afterwards == Afterwards::discard ? taken : nodes_;
  std::vector<Gradient> grads;
  std::vector<char> needs;
  for (std::size_t next = nodes.size(); next-- > 0; taken.resize(std::min(taken.size(), next))) {
    const Node& node = nodes[next];
    grads.assign(node.call->outputs.size(), {});
    for (std::size_t i = 0; i < grads.size(); ++i) {
      if (sums[node.first_output + i].empty()) continue;
      grads[i] = sums[node.first_output + i].take();
      if (const auto source = found.find(node.first_output + i); source != found.end())
        source->second = grads[i];
    }
    needs.resize(node.inputs.size());
    std::ranges::transform(node.inputs, needs.begin(),
                           [&](std::size_t n) { return n != untracked && depends[n] != 0; });
    if (std::ranges::none_of(grads, &Gradient::defined) || std::ranges::count(needs, 1) == 0)
      continue;
    const std::vector<Gradient> results = differentiate(*node.call, grads, needs);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i].defined()) sums[node.inputs[i]].add(results[i]);
    }
  }
  std::vector<Gradient> results;
  results.reserve(wanted.size());
  for (const std::size_t number : wanted) {
    if (number != untracked && !sums[number].empty()) found[number] = sums[number].take();
    results.push_back(found[number]);
  }
  return results;
}

}  // namespace tenrill::detail
