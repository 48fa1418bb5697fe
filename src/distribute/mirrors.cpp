#include "distribute/mirrors.h"

#include "core/thread_state.h"
#include "ops/stream.h"

namespace tenrill::distribute {

Tensor Mirrors::handle_for(const Tensor& handle, std::size_t slot, std::uint64_t serial) {
  const bool is_stream = TensorKey(handle) == TensorKey(ops::shared_stream());
  const auto& variable = is_stream ? stream_ : TensorAccess::state(handle).variable;
  if (variable == nullptr) return handle;
  const std::scoped_lock lock(mutex_);
  if (devices_.size() == 1) {
    variable->mirrored_by = serial;
    return handle;
  }
  Copies& copies = copies_[variable.get()];
  if (variable->mirrored_by != serial) {
    copies.variable = variable;
    refresh(handle, *variable, copies);
    variable->mirrored_by = serial;
  }
  return slot == 0 ? handle : copies.handles[slot - 1];
}

void Mirrors::refresh(const Tensor& handle, const tenrill::detail::VariableInfo& variable,
                      Copies& copies) const {
  const ModeScope outside(nullptr, nullptr, nullptr);
  const Tensor value = ops::run("ReadVariableOp", {handle}, {{"dtype", variable.dtype}});
  copies.handles.resize(devices_.size() - 1);
  for (std::size_t slot = 1; Tensor & copy : copies.handles) {
    const ModeScope there(nullptr, &devices_[slot++], nullptr);
    if (!copy.defined())
      copy = ops::run("VarHandleOp", {}, {{"dtype", variable.dtype}, {"shape", variable.shape}});
    dispatch("AssignVariableOp", {copy, value});
  }
}

void Mirrors::tidy() {
  const std::scoped_lock lock(mutex_);
  if (stream_ == nullptr) {
    stream_ = std::make_shared<tenrill::detail::VariableInfo>();
    stream_->dtype = DType::int64;
    stream_->shape = {3};
  }
  stream_->mirrored_by = 0;  // nothing notes the writes to it
  std::erase_if(copies_, [](const auto& entry) { return entry.second.variable.expired(); });
}

}  // namespace tenrill::distribute
