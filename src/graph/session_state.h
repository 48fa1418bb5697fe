#pragma once

#include <tenrill/core/session_options.h>
#include <tenrill/core/tensor.h>
#include <tenrill/graph/session.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capi/session.h"
#include "core/config.h"
#include "graph/graph_state.h"

namespace tenrill {

/// A value for one run, which the caller keeps alive until it ends.
struct FedValue {
  FeedPoint point;
  const Tensor* value;
};

/// How one run differs from the session's options.
struct RunSettings {
  std::optional<std::chrono::milliseconds> timeout = {};
  std::string* metadata = nullptr;           ///< Gets a serialized RunMetadata.
  const std::string* partial_run = nullptr;  ///< The handle of the run that this is a step of.
  /// Room that lasts from run to run, so that the run itself allocates none.
  std::pmr::memory_resource* memory = nullptr;
  ForeignRoots* roots = nullptr;
};

/// Throws unless `value` has the dtype and fits the shape that the input `name` asks for.
void check_input(std::string_view name, DType dtype, const Shape& shape, const Tensor& value);

/// Where each feed goes. Throws if a value does not fit, or if a tensor is fed twice.
std::vector<FedValue> resolve_feeds(const GraphState& graph, const std::vector<Feed>& feeds);

/// The graph's tensor for each endpoint.
std::vector<capi::Output> resolve_endpoints(const GraphState& graph,
                                            const std::vector<Endpoint>& endpoints);

/// The values that a tape follows.
std::vector<Tensor> followed_among(std::span<const FedValue> feeds);
/// Makes a gradient from a session's results to such values an error, where it would be missing.
void hide_from_tapes(std::span<const Tensor> fed, std::span<const Tensor> computed);

/// A graph with its variables, ready to run from any number of threads.
class detail::SessionState {
 public:
  /// Throws if `options.device` is not among the session's devices.
  SessionState(std::shared_ptr<GraphState> graph, const SessionOptions& options,
               const Execution& execution = {});

  /// Puts each of `fetches` in the same place in `results`. The caller has checked the feeds'
  /// dtypes and shapes. Borrowed memory is neither kept nor written, and no result changes
  /// afterwards.
  void run(std::span<const FedValue> feeds, std::span<const capi::Output> fetches,
           std::span<Tensor> results, std::span<const capi::Operation> targets,
           const RunSettings& settings = {}) const;

  /// Has TensorFlow do all that the first such run would, short of running an op. It needs a feed.
  void prepare(std::span<const FeedPoint> feeds, std::span<const capi::Output> fetches,
               std::span<const capi::Operation> targets) const;

  /// Starts a run that is fed and fetched in steps, and returns its handle.
  [[nodiscard]] std::string start_partial_run(std::span<const capi::Output> feeds,
                                              std::span<const capi::Output> fetches) const;
  /// One step of that run, as `run`. `fetches` has none twice, and none that is fed.
  void continue_partial_run(const std::string& handle, std::span<const FedValue> feeds,
                            std::span<const capi::Output> fetches, std::span<Tensor> results) const;

  [[nodiscard]] const GraphState& graph() const { return *graph_; }
  [[nodiscard]] const std::shared_ptr<GraphState>& shared_graph() const { return graph_; }
  /// Names such as "/device:CPU:0".
  [[nodiscard]] std::vector<std::string> devices() const;

 private:
  void take_new_nodes() const;
  void compute(std::span<const FedValue> feeds, std::span<const capi::Output> fetches,
               std::span<Tensor* const> results, std::span<const capi::Operation> targets,
               const RunSettings& settings) const;

  std::shared_ptr<GraphState> graph_;
  std::chrono::milliseconds timeout_;
  bool uses_calling_thread_;
  std::string run_options_;
  capi::Session session_;
  mutable std::mutex mutex_;
  mutable std::atomic<std::uint64_t> graph_version_{0};
};

using detail::SessionState;

}  // namespace tenrill
