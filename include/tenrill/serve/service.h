#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor_map.h>
#include <tenrill/serve/model.h>
#include <tenrill/serve/signature.h>

#include <chrono>
#include <cstddef>
#include <future>
#include <memory>
#include <string>

namespace tenrill {

/// Options of a Service.
struct ServiceOptions {
  /// The most rows, along the first axis, to join into one call. 1 joins no requests. A request
  /// with more rows runs alone.
  std::size_t max_batch = 1;
  /// The longest that a request waits for others to fill its batch.
  std::chrono::microseconds max_wait{1000};
  /// The most requests that can be waiting. One more is refused.
  std::size_t max_queue = 1024;
  /// How many calls run at once. 0 is one for each core. A stateful model's run one at a time, in
  /// the order of their requests.
  int threads = 0;
};

/// What a Service has done so far.
struct ServiceStats {
  std::size_t requests = 0;  ///< Those that were answered, or that failed in the model.
  std::size_t batches = 0;   ///< The groups that they ran in, which may be of one.
  std::size_t refused = 0;   ///< Those that found the queue full.
  std::size_t waiting = 0;   ///< Those that are in the queue now.
  /// Why requests are no longer joined, if the model has turned out to mix its rows. Else empty.
  std::string why_batching_stopped;
};

/// Calls a signature in the background for any number of threads, and can join their requests into
/// batches. It keeps its model alive.
class TENRILL_API Service {
 public:
  /// Throws if `max_batch` is above 1 and the model is stateful, or an input has no batch axis.
  explicit Service(const Signature& signature, const ServiceOptions& options = {});
  /// Serves the model's default signature.
  explicit Service(const Model& model, const ServiceOptions& options = {})
      : Service(model.signature(), options) {}
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  /// Answers the requests that are waiting, and then stops.
  ~Service();

  /// Queues a request. Throws at once for inputs that do not fit, and with
  /// `ErrorCode::resource_exhausted` if the queue is full. The future has any later error.
  [[nodiscard]] std::future<TensorMap> submit(const TensorMap& inputs) const;
  /// Queues a request and waits for its answer.
  TensorMap operator()(const TensorMap& inputs) const { return submit(inputs).get(); }

  /// Builds the kernels of `signature` and then sends it all new requests. The old model answers
  /// those that it already has. Throws, and changes nothing, if it takes other inputs, lacks one of
  /// the old outputs or cannot be batched.
  void swap_model(const Signature& signature);
  /// As above, for the model's signature of the same name as the one in use.
  void swap_model(const Model& model);

  /// Counts since it started.
  [[nodiscard]] ServiceStats stats() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tenrill
