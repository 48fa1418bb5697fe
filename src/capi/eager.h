#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "capi/api.h"
#include "capi/host_tensor.h"

namespace tenrill::capi {

/// One reference to a tensor on any device, as eager ops take and give it.
class EagerHandle {
 public:
  EagerHandle() = default;
  explicit EagerHandle(TFE_TensorHandle* handle) noexcept : handle_(handle) {}
  /// Shares the tensor's memory.
  explicit EagerHandle(const HostTensor& tensor);

  [[nodiscard]] DType dtype() const;
  [[nodiscard]] Shape shape() const;
  /// The full name of the device whose op made it.
  [[nodiscard]] std::string device() const;
  /// The address of the elements on their device; null if that is in another process.
  [[nodiscard]] const void* address() const;
  /// The tensor in host memory. It is a copy only if it was on another device.
  [[nodiscard]] HostTensor resolve() const;

  explicit operator bool() const noexcept { return handle_ != nullptr; }
  [[nodiscard]] TFE_TensorHandle* get() const noexcept { return handle_.get(); }

 private:
  Owned<TFE_TensorHandle, &Api::TFE_DeleteTensorHandle> handle_;
};

/// Devices, threads and kernels for eager ops. It is never destroyed, since TensorFlow crashes when
/// a handle or an op outlives it.
class EagerContext {
 public:
  /// `config` is a serialized ConfigProto.
  explicit EagerContext(std::string_view config);

  /// Full names.
  [[nodiscard]] std::vector<std::string> devices() const;
  /// Drops every kernel. No op may be running.
  void clear_caches() const;
  /// Adds a serialized FunctionDef. Adding the same one again takes as many removals.
  void add_function(std::string_view function_def) const;
  void remove_function(const std::string& name) const noexcept;

  [[nodiscard]] TFE_Context* get() const noexcept { return context_; }

 private:
  TFE_Context* context_;
};

/// Ends the ops that it was given to, and fails later ones. A function that fails sets it off too.
class Cancellation {
 public:
  Cancellation() : manager_(api().TFE_NewCancellationManager()) {}

  void cancel() const { api().TFE_CancellationManagerStartCancel(get()); }
  [[nodiscard]] bool is_cancelled() const {
    return api().TFE_CancellationManagerIsCancelled(get());
  }

  [[nodiscard]] TFE_CancellationManager* get() const noexcept { return manager_.get(); }

 private:
  Owned<TFE_CancellationManager, &Api::TFE_DeleteCancellationManager> manager_;
};

/// One eager op, as it is put together and run. It keeps its attributes, and can run again with new
/// inputs once it holds none.
class EagerOp {
 public:
  EagerOp(const EagerContext& context, const std::string& type);

  /// An empty device is any. Running replaces it with the one that was chosen.
  void set_device(const std::string& device);
  /// It must live for as long as the op is run.
  void set_cancellation(const Cancellation& cancellation);
  /// `value` is a serialized AttrValue. Every attribute is set before the first input.
  void set_attr(const std::string& name, std::string_view value);
  /// Lists are added one tensor at a time.
  void add_input(const EagerHandle& input);
  /// `outputs` has a place for each.
  void execute(std::span<EagerHandle> outputs);
  /// Running lets go of them, unless it failed or oneDNN ran another op in its place.
  [[nodiscard]] bool holds_inputs() const;

 private:
  Status status_;
  Owned<TFE_Op, &Api::TFE_DeleteOp> op_;
};

}  // namespace tenrill::capi
