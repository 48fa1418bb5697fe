// Reading a Tensor, and seeing its memory under another shape or dtype.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tenrill/core/dispatch.h>
#include <tenrill/core/tensor.h>

#include <algorithm>

#include "base/fail.h"
#include "base/sizes.h"
#include "core/context.h"
#include "core/recorder.h"
#include "core/tensor_state.h"
#include "core/thread_state.h"
#include "core/tracer.h"

namespace tenrill {
namespace {

// Keeps a tensor alive for a view that has its own shape, or its own elements.
struct ViewStorage {
  Tensor tensor;
  Shape shape;
  std::vector<std::string_view> texts;
};

Shape infer_size(const Shape& shape, std::size_t elements) {
  std::vector<std::int64_t> dims(shape.begin(), shape.end());
  const auto open = std::ranges::find(dims, Shape::unknown);
  if (open == dims.end()) return shape;
  if (std::ranges::count(dims, Shape::unknown) > 1) fail("only one size can be -1");
  *open = 1;
  const std::size_t rest = Shape(dims).num_elements();
  if (rest == 0 || elements % rest != 0) fail("no size for the -1 gives {} elements", elements);
  *open = static_cast<std::int64_t>(elements / rest);
  return dims;
}

// An alias is a new tensor, which neither a tape nor a trace would connect to this one.
bool needs_an_op(const Tensor& tensor) {
  if (tensor.is_symbolic()) return true;
  if (!is_differentiable(tensor.dtype())) return false;
  const ThreadState& thread = thread_state();
  const std::uint64_t trace = thread.tracer != nullptr ? thread.tracer->serial : 0;
  return (trace != 0 && !TensorAccess::state(tensor).is_constant_in(trace)) ||
         (thread.recorder != nullptr && thread.recorder->follows(tensor));
}

Tensor alias(const Tensor& tensor, DType dtype, const Shape& shape) {
  detail::TensorState& state = TensorAccess::state(tensor);
  return TensorAccess::make(state.host().alias(dtype, shape), state.roots());
}

}  // namespace

DType Tensor::dtype() const { return TensorAccess::state(*this).dtype(); }

const Shape& Tensor::shape() const& { return TensorAccess::state(*this).shape(); }

std::size_t Tensor::rank() const { return shape().rank(); }

std::size_t Tensor::size() const {
  const detail::TensorState& state = TensorAccess::state(*this);
  if (state.symbol() != nullptr && !state.shape().is_fully_defined()) {
    fail(ErrorCode::failed_precondition,
         "Tensor::size: a symbolic tensor of shape {} has no size until its graph runs",
         to_string(state.shape()));
  }
  return state.size();
}

bool Tensor::is_symbolic() const { return TensorAccess::state(*this).symbol() != nullptr; }

std::string Tensor::device() const {
  detail::TensorState& state = TensorAccess::state(*this);
  if (const detail::Symbol* symbol = state.symbol()) return capi::device_of(symbol->output.oper);
  return short_device_names({state.handle().device()})[0];
}

bool Tensor::is_borrowed() const {
  return std::ranges::any_of(TensorAccess::state(*this).roots(), [](const auto& root) {
    return root->kind() == ForeignMemory::Kind::borrowed;
  });
}

View<const std::string_view> Tensor::strings() const {
  require_dtype(DType::string, "strings");
  const capi::HostTensor& host = state_->host();
  const auto storage =
      std::make_shared<ViewStorage>(ViewStorage{*this, shape(), host.strings(size())});
  return {{storage, &storage->shape}, storage->texts};
}

View<const std::byte> Tensor::bytes() const {
  const capi::HostTensor& host = TensorAccess::state(*this).host();
  const std::size_t count =
      with_context("Tensor::bytes", [&] { return checked_byte_size(dtype(), shape()); });
  const auto storage = std::make_shared<ViewStorage>(ViewStorage{*this, {count}, {}});
  return {{storage, &storage->shape}, {static_cast<const std::byte*>(host.data()), count}};
}

Tensor Tensor::reshape(const Shape& shape) const {
  if (needs_an_op(*this)) {
    if (!shape.has_rank()) fail("Tensor::reshape: the new shape's rank is unknown");
    return dispatch("Reshape", {*this, copy(shape.dims(), {shape.rank()})})[0];
  }
  const std::size_t count = size();
  const auto call = [&] {
    return fmt::format("Tensor::reshape from {} to {}", to_string(this->shape()), to_string(shape));
  };
  return with_context(call, [&] {
    const Shape full = infer_size(shape, count);
    if (full.num_elements() != count) {
      fail("the tensor has {} elements, not {}", count, full.num_elements());
    }
    return alias(*this, dtype(), full);
  });
}

Tensor Tensor::bitcast(DType dtype) const {
  if (needs_an_op(*this)) return dispatch("Bitcast", {*this}, {{"type", dtype}})[0];
  const DType source = this->dtype();
  const auto call = [&] {
    return fmt::format("Tensor::bitcast from {} to {}", describe(source, shape()),
                       to_string(dtype));
  };
  return with_context(call, [&] {
    const auto from = static_cast<std::int64_t>(checked_byte_size(source, {}));
    const auto to = static_cast<std::int64_t>(checked_byte_size(dtype, {}));
    if (dtype == DType::boolean && source != dtype) fail("a bool must be the byte 0 or 1");
    std::vector<std::int64_t> dims(shape().begin(), shape().end());
    if (from > to) dims.push_back(from / to);
    if (from < to) {
      if (dims.empty() || dims.back() != to / from) fail("the last size must be {}", to / from);
      dims.pop_back();
    }
    return alias(*this, dtype, dims);
  });
}

const void* Tensor::elements(DType expected, const char* call) const {
  require_dtype(expected, call);
  return state_->host().data();
}

std::shared_ptr<const Shape> Tensor::shared_shape() const { return {state_, &shape()}; }

void Tensor::require_one_element() const {
  TensorAccess::state(*this).host();  // a symbolic tensor says that it is one
  if (size() != 1) {
    fail("Tensor::item: the tensor is {}; expected one element", describe(dtype(), shape()));
  }
}

void Tensor::require_dtype(DType expected, const char* call) const {
  if (dtype() != expected) {
    fail("Tensor::{}: the tensor is {}, not {}", call, describe(dtype(), shape()),
         to_string(expected));
  }
}

void detail::throw_bad_index(const Shape& shape, std::initializer_list<std::int64_t> index) {
  if (index.size() != shape.rank()) {
    fail("index ({}) has {} positions; shape {} needs {}",
         fmt::join(index.begin(), index.end(), ", "), index.size(), to_string(shape), shape.rank());
  }
  const auto [position, size] = std::ranges::mismatch(
      index, shape, [](std::int64_t at, std::int64_t limit) { return at >= 0 && at < limit; });
  fail(ErrorCode::out_of_range, "index {} is out of range for axis {}, of size {}", *position,
       position - index.begin(), *size);
}

}  // namespace tenrill
