#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/session_options.h>
#include <tenrill/core/tensor.h>
#include <tenrill/graph/graph.h>
#include <tenrill/graph/operation.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tenrill {

/// A tensor of a session's graph, to feed or fetch.
class Endpoint {
 public:
  /// A symbolic tensor.
  Endpoint(Tensor symbolic) : tensor_(std::move(symbolic)) {}
  /// A name such as "x" or "split:1".
  template <detail::Text Name>
  Endpoint(const Name& name) : name_(detail::as_text(name)) {}

 private:
  friend struct detail::GraphAccess;

  Tensor tensor_;
  std::optional<std::string> name_;
};

/// An operation of a session's graph, to run for its effect.
class TENRILL_API Target {
 public:
  /// An operation.
  Target(const Operation& operation) : operation_(operation) {}
  /// What an op with no outputs returned. Throws if it ran eagerly, and so returned nothing.
  Target(const std::optional<Operation>& operation);
  /// The operation that gives a symbolic tensor.
  Target(const Tensor& symbolic) : operation_(producer(symbolic)) {}
  /// An operation's name.
  template <detail::Text Name>
  Target(const Name& name) : name_(detail::as_text(name)) {}

 private:
  friend struct detail::GraphAccess;

  std::optional<Operation> operation_;
  std::string name_;
};

/// A value for one of the graph's tensors, for one run.
struct Feed {
  Endpoint endpoint;  ///< Usually a placeholder.
  Tensor value;       ///< It must have the endpoint's dtype, and fit its shape.
};

/// When one node ran. TensorFlow's optimiser may have added, fused or renamed nodes.
struct NodeTiming {
  std::string name;                      ///< The node's name.
  std::string device;                    ///< Such as "/device:CPU:0".
  std::chrono::nanoseconds start{0};     ///< Since the first node started.
  std::chrono::nanoseconds duration{0};  ///< How long it took.
};

/// What TensorFlow recorded of one run.
struct RunMetadata {
  std::vector<NodeTiming> nodes;              ///< In order of their start.
  std::vector<std::string> partition_graphs;  ///< What each device ran, as serialized GraphDefs.
  std::string serialized;                     ///< The whole RunMetadata message.
};

/// Options of `Session::run`.
struct RunOptions {
  /// In place of the session's timeout. 0 is no limit.
  std::optional<std::chrono::milliseconds> timeout = {};
  /// If set, the run is traced, which slows it, and this is filled in.
  RunMetadata* metadata = nullptr;
};

namespace detail {
class PartialRunState;
class SessionState;
}  // namespace detail

/// One run of a graph that is fed and fetched in steps, so that a later feed can depend on an
/// earlier result. No node runs twice. It keeps its session alive; copies refer to the same run.
class TENRILL_API PartialRun {
 public:
  /// Partial runs are never moved, so none is left empty.
  PartialRun(const PartialRun&) = default;
  /// Refers to the run that another does.
  PartialRun& operator=(const PartialRun&) = default;
  /// TensorFlow holds the tensors of a run with feeds or fetches left until its session ends.
  ~PartialRun() = default;

  /// Gives some of the declared feeds and computes some of the declared fetches, each in one step
  /// only. Borrowed memory is copied. A step that is refused changes nothing; one in which an op
  /// fails ends the run.
  std::vector<Tensor> run(const std::vector<Feed>& feeds,
                          const std::vector<Endpoint>& fetches) const;

 private:
  friend class Session;
  explicit PartialRun(std::shared_ptr<detail::PartialRunState> state);

  std::shared_ptr<detail::PartialRunState> state_;
};

/// Runs a graph, from any number of threads, and holds the values of its variables. It sees the
/// operations that are added later too. Copies refer to the same session.
class TENRILL_API Session {
 public:
  /// Keeps the graph alive. `options.device` must exist, but does not move operations that are
  /// already in the graph: place those with a DeviceScope.
  explicit Session(const Graph& graph, const SessionOptions& options = {});
  /// Sessions are never moved, so none is left empty.
  Session(const Session&) = default;
  /// Refers to the session that another does.
  Session& operator=(const Session&) = default;
  /// The last copy frees the variables. Results stay valid.
  ~Session() = default;

  /// Computes `fetches` and runs `targets`, in one step and in no set order. Returns an eager
  /// tensor for each fetch. Borrowed memory is treated as by a Model.
  std::vector<Tensor> run(const std::vector<Feed>& feeds, const std::vector<Endpoint>& fetches,
                          const std::vector<Target>& targets = {},
                          const RunOptions& options = {}) const;

  /// Starts a run with all the feeds and fetches that its steps will have. Each node runs as soon
  /// as its inputs are there. Throws if the session has a timeout, which such a run cannot keep.
  [[nodiscard]] PartialRun partial_run(const std::vector<Endpoint>& feeds,
                                       const std::vector<Endpoint>& fetches) const;

  /// The graph that it runs.
  [[nodiscard]] Graph graph() const;
  /// The devices that it can use, such as "/device:CPU:0".
  [[nodiscard]] std::vector<std::string> devices() const;

 private:
  std::shared_ptr<const detail::SessionState> state_;
};

}  // namespace tenrill
