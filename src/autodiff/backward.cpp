#include "autodiff/backward.h"

#include <tenrill/function/control_flow.h>

#include <algorithm>

#include "autodiff/recording.h"
#include "autodiff/sum.h"
#include "core/recorder.h"
#include "graph/builder.h"
#include "ops/along.h"

namespace tenrill {

using namespace ops;

namespace {

std::vector<Gradient> seeds_for(std::span<const Tensor> targets, const std::vector<Tensor>& given) {
  if (!given.empty() && given.size() != targets.size()) {
    fail("there are {} output gradients for {} targets", given.size(), targets.size());
  }
  std::vector<Gradient> seeds;
  seeds.reserve(targets.size());
  for (const Tensor& target : targets) {
    require_differentiable(target, "a target");
    if (given.empty()) {
      const Tensor one = scalar(1, target.dtype());
      seeds.emplace_back(target.shape() == Shape() ? one
                                                   : run("Fill", {shape_vector(target), one}));
      continue;
    }
    const Tensor& seed = given[seeds.size()];
    require(seed.dtype() == target.dtype() && seed.shape().is_compatible_with(target.shape()), seed,
            "an output gradient like its target, " + describe(target));
    seeds.emplace_back(with_static_shape(with_checked_shape(seed, target), target.shape()));
  }
  return seeds;
}

}  // namespace

void require_differentiable(const Tensor& tensor, const char* what) {
  const auto [dtype, shape] = gradient_type(tensor);
  if (dtype != DType{} && !is_differentiable(dtype)) {
    fail("{} is {}; only floats and complex numbers have gradients", what, describe(dtype, shape));
  }
}

std::vector<Gradient> backward(Tape& tape, std::span<const Tensor> targets,
                               std::span<const Tensor> sources, const GradientOptions& options,
                               Tape::Afterwards afterwards) {
  const TapePause pause(tape);
  std::vector<Gradient> results =
      tape.gradients(targets, seeds_for(targets, options.output_gradients), sources, afterwards);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!results[i].defined() && options.unconnected == Unconnected::zero &&
        is_differentiable(sources[i].dtype())) {
      results[i] = zeros_for(sources[i]);
    }
  }
  return results;
}

std::vector<Tensor> densified(std::span<const Gradient> gradients,
                              std::span<const Tensor> sources) {
  std::vector<Tensor> tensors(gradients.size());
  std::ranges::transform(gradients, sources, tensors.begin(), dense_for);
  return tensors;
}

Tensor jacobian_of(Tape& tape, const Tensor& target, const Tensor& source,
                   Unconnected unconnected) {
  require_differentiable(target, "the target");
  const TapePause pause(tape);
  bool is_connected = false;
  const auto row = [&](const Tensor& seed) {
    const Gradient found =
        backward(tape, {&target, 1}, {&source, 1}, {{seed}}, Tape::Afterwards::keep)[0];
    is_connected = found.defined();
    return is_connected ? dense_for(found, source) : zeros_for(source);
  };
  const Dims sizes = dims(target);
  const Dim count = product(sizes);
  const Tensor places = positions(0, count);
  const Tensor rows = map(
      [&](const Tensor& place) {
        return row(with_dims(convert(run("Equal", {places, place}), target.dtype()), sizes));
      },
      places);
  if (!is_connected && unconnected == Unconnected::undefined) return {};
  Dims whole = sizes;
  for (Dim& size : dims(source.dtype() == DType::resource ? zeros_for(source) : source))
    whole.push_back(std::move(size));
  return with_dims(rows, whole);
}

}  // namespace tenrill
