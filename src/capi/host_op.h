#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "capi/host_tensor.h"

// An op whose kernel calls C++, as Python's `tf.py_function` calls Python.
namespace tenrill::capi {

/// What the op's name starts with.
inline constexpr std::string_view host_op_prefix = "TenrillHostCall";

/// The op's name. It takes two int64 scalars, a HostCall's id and its argument, and gives tensors
/// of the dtypes in "output_types". The first call adds it to the runtime.
const std::string& host_op();

/// A function that the op can call, on any thread, for as long as this object lives.
class HostCall {
 public:
  /// An Error from it becomes the op's status.
  using Function = std::function<std::vector<HostTensor>(std::int64_t argument)>;

  explicit HostCall(Function function);
  HostCall(const HostCall&) = delete;
  HostCall& operator=(const HostCall&) = delete;
  ~HostCall();

  /// A number and not an address, since any graph that is loaded can name the op.
  [[nodiscard]] std::int64_t id() const noexcept { return id_; }

 private:
  std::int64_t id_;
};

}  // namespace tenrill::capi
