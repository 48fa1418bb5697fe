#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capi/types.h"

namespace tenrill::capi {

/// The loaded runtime: its functions, and where it came from.
struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TENRILL_FUNCTION(Result, name, parameters) Result(*name) parameters = nullptr;
#include "capi/functions.inc"
#undef TENRILL_FUNCTION

  std::string version;
  std::string path;
  std::string source;
};

/// Sets what the first call of `api` loads. Throws once the runtime is loaded.
void configure(const std::string& library, std::optional<int> log_level);

/// The parts of `api`, which is inline because every C call goes through it.
extern std::atomic<const Api*> loaded_runtime;
const Api& load_once();

/// The runtime, loaded on first use and never unloaded. After a failure, the next call tries again.
inline const Api& api() {
  const Api* runtime = loaded_runtime.load(std::memory_order_acquire);
  return runtime != nullptr ? *runtime : load_once();
}

/// Whether this process was forked from one that had already started TensorFlow's threads.
bool in_forked_child() noexcept;

/// Call before work that starts or needs TensorFlow's threads. Throws in a forked child, which has
/// none of them and would wait forever.
void require_threads();

/// Frees a C object with the API function that `Delete` points to.
template <auto Delete>
struct Deleter {
  template <class T>
  void operator()(T* object) const noexcept {
    (api().*Delete)(object);
  }
};

/// Sole ownership of a C object.
template <class T, auto Delete>
using Owned = std::unique_ptr<T, Deleter<Delete>>;

/// The outcome of C calls. It is not thread-safe, so each call site has its own.
class Status {
 public:
  Status() : status_(api().TF_NewStatus()) {}

  operator TF_Status*() const noexcept { return status_.get(); }

  [[nodiscard]] bool ok() const { return api().TF_GetCode(*this) == 0; }

  /// Throws the failure of the last call as an Error.
  void check() const;

 private:
  Owned<TF_Status, &Api::TF_DeleteStatus> status_;
};

/// The full names in a list that a call with `status` returned. Frees the list.
std::vector<std::string> take_device_names(TF_DeviceList* devices, const Status& status);

using OwnedBuffer = Owned<TF_Buffer, &Api::TF_DeleteBuffer>;

inline std::string_view bytes_of(const TF_Buffer& buffer) {
  return {static_cast<const char*>(buffer.data), buffer.length};
}

/// What `fill(buffer, status)` puts in the buffer. Throws if it fails.
template <class Fill>
std::string bytes_from(const Fill& fill) {
  const OwnedBuffer buffer(api().TF_NewBuffer());
  const Status status;
  fill(buffer.get(), status);
  status.check();
  return std::string(bytes_of(*buffer));
}

/// The size of a list, as C calls take it.
int count_of(const auto& items) { return static_cast<int>(items.size()); }

/// Lends bytes to a C call.
inline TF_Buffer lend(std::string_view bytes) { return {bytes.data(), bytes.size(), nullptr}; }

}  // namespace tenrill::capi
