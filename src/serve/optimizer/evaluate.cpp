#include "serve/optimizer/evaluate.h"

#include <tenrill/base/error.h>

#include <mutex>

#include "capi/eager.h"
#include "capi/float_mode.h"
#include "core/config.h"
#include "core/tensor_state.h"

namespace tenrill::optimizer {
namespace {

// Not the program's eager context, whose GPUs and threads a model's user has not asked for.
struct Calculator {
  capi::EagerContext context{
      config_proto({.intra_op_threads = 1, .inter_op_threads = 1, .device = "cpu"})};
  std::mutex mutex;
};

Calculator& calculator() {
  static auto* const instance = new Calculator;
  return *instance;
}

}  // namespace

std::optional<std::vector<Tensor>> evaluate(const Node& node, std::span<const Tensor> inputs) {
  const std::scoped_lock lock(calculator().mutex);
  const capi::KernelFloatMode mode;
  try {
    capi::EagerOp op(calculator().context, node.op);
    for (const auto& [name, value] : node.attributes) op.set_attr(name, value.serialized());
    for (const Tensor& input : inputs) {
      op.add_input(capi::EagerHandle(TensorAccess::state(input).host()));
    }
    std::vector<capi::EagerHandle> handles(node.outputs.size());
    op.execute(handles);
    std::vector<Tensor> results;
    results.reserve(handles.size());
    for (const capi::EagerHandle& handle : handles)
      results.push_back(TensorAccess::make(handle.resolve()));
    return results;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void forget_kernels() noexcept {
  const std::scoped_lock lock(calculator().mutex);
  calculator().context.clear_caches();
}

std::optional<Ints> ints_of(const Tensor& tensor) {
  if (tensor.dtype() == DType::int64) return tensor.to_vector<std::int64_t>();
  if (tensor.dtype() != DType::int32) return std::nullopt;
  const View<const std::int32_t> values = tensor.view<std::int32_t>();
  return Ints(values.begin(), values.end());
}

}  // namespace tenrill::optimizer
