#include <algorithm>
#include <functional>

#include "serve/trial.h"

namespace tenrill {
namespace {

// Undefined if the rank is unknown.
Tensor zeros_for(DType dtype, const Shape& shape) {
  if (!shape.has_rank()) return {};
  std::vector<std::int64_t> sizes(shape.begin(), shape.end());
  std::ranges::replace(sizes, Shape::unknown, 1);
  const std::size_t count = Shape(sizes).num_elements();
  if (dtype == DType::string) return Tensor::copy(std::vector<std::string_view>(count), sizes);
  if (size_of(dtype) == 0) return {};
  return Tensor::copy(dtype, std::vector<std::byte>(count * size_of(dtype)), sizes);
}

// The first call builds caches, and the next ones settle the heap.
void rehearse(const Engine& engine, const Route& route, std::span<const Tensor* const> inputs) {
  constexpr int calls = 3;
  for (int call = 0; call < calls; ++call) {
    std::vector<Tensor> results(route.fetches.size());
    engine.run(route, inputs, {}, results);
  }
}

void rehearse_on_zeros(const Engine& engine, const Route& route, const SignatureInfo& signature) {
  std::vector<Tensor> values(signature.inputs.size());
  std::vector<const Tensor*> inputs(values.size());
  try {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const TensorInfo& input = signature.inputs[i];
      values[i] = zeros_for(input.dtype, route.only_for.empty() ? input.shape : route.only_for[i]);
      if (values[i].defined()) inputs[i] = &values[i];
    }
    rehearse(engine, route, inputs);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a model may well refuse zeros
  }
}

}  // namespace

void warm_up(const detail::BoundSignature& signature, const TensorMap* inputs) {
  std::vector<const Tensor*> places(signature.info().inputs.size());
  if (inputs != nullptr) signature.arrange(*inputs, places);
  const Runner& runner = signature.runner();
  runner.prepare(signature.index());
  const auto work = [&](const Engine& engine) {
    if (inputs != nullptr) return rehearse(engine, engine.route(signature.index(), places), places);
    for (const Route& route : engine.routes()) {
      if (route.signature == signature.index()) rehearse_on_zeros(engine, route, signature.info());
    }
  };
  if (!runner.shared(std::mem_fn(&Engine::is_stateful))) return runner.shared(work);
  runner.exclusive([&](const std::unique_ptr<Engine>& engine) {
    if (!engine->is_optimized()) return;  // its state could not be put back
    const io::State before = engine->snapshot();
    try {
      work(*engine);
    } catch (...) {
      engine->rewind(before);
      throw;
    }
    engine->rewind(before);
  });
}

}  // namespace tenrill
