#include "capi/eager.h"

#include <algorithm>

#include "base/fail.h"
#include "base/scratch.h"

namespace tenrill::capi {

EagerHandle::EagerHandle(const HostTensor& tensor) {
  const Status status;
  handle_.reset(api().TFE_NewTensorHandle(tensor.get(), status));
  status.check();
}

DType EagerHandle::dtype() const {
  return static_cast<DType>(api().TFE_TensorHandleDataType(get()));
}

Shape EagerHandle::shape() const {
  const Status status;
  const int rank = api().TFE_TensorHandleNumDims(get(), status);
  status.check();
  const Scratch<std::int64_t> dims(static_cast<std::size_t>(rank));
  for (int axis = 0; std::int64_t& size : dims) {
    size = api().TFE_TensorHandleDim(get(), axis++, status);
    status.check();
  }
  return Shape::from_dims(dims);
}

std::string EagerHandle::device() const {
  const Status status;
  const char* name = api().TFE_TensorHandleDeviceName(get(), status);
  status.check();
  return name;
}

const void* EagerHandle::address() const {
  const Status status;
  const void* address = api().TFE_TensorHandleDevicePointer(get(), status);
  return status.ok() ? address : nullptr;
}

HostTensor EagerHandle::resolve() const {
  const Status status;
  HostTensor tensor(api().TFE_TensorHandleResolve(get(), status));
  status.check();
  return tensor;
}

EagerContext::EagerContext(std::string_view config) {
  require_threads();
  const Owned<TFE_ContextOptions, &Api::TFE_DeleteContextOptions> options(
      api().TFE_NewContextOptions());
  const Status status;
  api().TFE_ContextOptionsSetConfig(options.get(), config.data(), config.size(), status);
  status.check();
  context_ = api().TFE_NewContext(options.get(), status);
  status.check();
}

std::vector<std::string> EagerContext::devices() const {
  const Status status;
  return take_device_names(api().TFE_ContextListDevices(context_, status), status);
}

void EagerContext::clear_caches() const { api().TFE_ContextClearCaches(context_); }

void EagerContext::add_function(std::string_view function_def) const {
  const Status status;
  api().TFE_ContextAddFunctionDef(context_, function_def.data(), function_def.size(), status);
  status.check();
}

void EagerContext::remove_function(const std::string& name) const noexcept {
  if (in_forked_child()) return;
  const Status ignored;
  api().TFE_ContextRemoveFunction(context_, name.c_str(), ignored);
}

EagerOp::EagerOp(const EagerContext& context, const std::string& type) {
  require_threads();
  op_.reset(api().TFE_NewOp(context.get(), type.c_str(), status_));
  status_.check();
}

void EagerOp::set_device(const std::string& device) {
  api().TFE_OpSetDevice(op_.get(), device.c_str(), status_);
  status_.check();
}

void EagerOp::set_cancellation(const Cancellation& cancellation) {
  api().TFE_OpSetCancellationManager(op_.get(), cancellation.get(), status_);
  status_.check();
}

void EagerOp::set_attr(const std::string& name, std::string_view value) {
  api().TFE_OpSetAttrValueProto(op_.get(), name.c_str(), value.data(), value.size(), status_);
  status_.check();
}

void EagerOp::add_input(const EagerHandle& input) {
  api().TFE_OpAddInput(op_.get(), input.get(), status_);
  status_.check();
}

bool EagerOp::holds_inputs() const { return api().TFE_OpGetFlatInputCount(op_.get(), status_) > 0; }

void EagerOp::execute(std::span<EagerHandle> outputs) {
  require_threads();
  const Scratch<TFE_TensorHandle*> handles(outputs.size());
  auto count = static_cast<int>(outputs.size());
  api().TFE_Execute(op_.get(), handles.data(), &count, status_);
  status_.check();
  for (std::size_t i = 0; i < outputs.size(); ++i) outputs[i] = EagerHandle(handles[i]);
  if (std::ranges::count(handles, nullptr) > 0)
    fail(ErrorCode::internal, "it left an output unset");
}

}  // namespace tenrill::capi
