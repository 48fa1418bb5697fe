#include "core/tensor_state.h"

#include <functional>
#include <numeric>

#include "base/fail.h"
#include "core/context.h"
#include "core/thread_state.h"
#include "core/tracer.h"

namespace tenrill::detail {
namespace {

// The shape comes from TensorFlow, so it needs no checks.
std::size_t count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<size_t>());
}

}  // namespace

TensorState::TensorState(capi::HostTensor host, ForeignRoots roots)
    : dtype_(host.dtype()),
      shape_(host.shape()),
      size_(count(shape_)),
      roots_(std::move(roots)),
      host_(std::move(host)),
      started_on_host_(true) {
  if (const Tracer* tracer = thread_state().tracer) made_in_ = tracer->serial;
}

TensorState::TensorState(capi::EagerHandle handle, ForeignRoots roots)
    : dtype_(handle.dtype()),
      shape_(handle.shape()),
      size_(count(shape_)),
      roots_(std::move(roots)),
      handle_(std::move(handle)),
      started_on_host_(false) {}

TensorState::TensorState(Symbol symbol, DType dtype, Shape shape)
    : dtype_(dtype),
      shape_(std::move(shape)),
      size_(count(shape_)),
      symbol_(std::move(symbol)),
      started_on_host_(false) {}

const capi::HostTensor& TensorState::host() {
  if (!started_on_host_) make_both();
  return host_;
}

const capi::EagerHandle& TensorState::handle() {
  if (symbol() != nullptr) {
    fail(ErrorCode::failed_precondition,
         "\"{}\" is a tensor of a graph that is not being built on this thread. A traced "
         "function must return the tensors that are used after it. For a Graph, open a "
         "GraphScope to add ops to it, or fetch the tensor's value with a Session.",
         capi::name_of(symbol_.output));
  }
  if (started_on_host_) make_both();
  return handle_;
}

void TensorState::drop_handle() {
  host();
  handle_ = {};
  started_on_host_ = true;
  has_both_ = false;
}

void TensorState::make_both() {
  if (has_both_.load(std::memory_order_acquire)) return;
  if (symbol() != nullptr) {
    fail(ErrorCode::failed_precondition,
         "\"{}\" is a symbolic tensor, which has no values until its graph runs. In a traced "
         "function, return it and read it outside, and decide by it with cond, where or "
         "while_loop. In a Graph, fetch it with a Session.",
         capi::name_of(symbol_.output));
  }
  const std::scoped_lock lock(mutex_);
  try {
    if (!host_) host_ = handle_.resolve();
  } catch (const Error& error) {
    explain_by_cluster(error);
    throw;
  }
  if (!handle_) handle_ = capi::EagerHandle(host_);
  has_both_.store(true, std::memory_order_release);
}

TensorState& TensorAccess::state(const Tensor& tensor) {
  if (!tensor.defined()) {
    fail(ErrorCode::failed_precondition,
         "the tensor or buffer is undefined: it was default-constructed, moved from, frozen or "
         "thawed, or it is the gradient of a target that does not depend on that source");
  }
  return *tensor.state_;
}

}  // namespace tenrill::detail
