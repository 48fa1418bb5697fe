#pragma once

#include <tenrill/serve/signature.h>

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "graph/session_state.h"
#include "io/resources.h"
#include "io/saved_model_files.h"
#include "serve/settings.h"

namespace tenrill {

/// What a model's files held, apart from its variables and tables.
struct Source {
  std::string graph_def;
  std::vector<SignatureInfo> signatures;
  SessionOptions options;
  std::vector<std::string> tags;
  proto::Map<proto::SignatureDef> declared;
  std::vector<io::Asset> assets;
};

/// A signature's ends in one session's graph.
struct Route {
  std::size_t signature = 0;
  std::vector<FeedPoint> feeds;
  std::vector<capi::Output> fetches;
  std::vector<capi::Operation> targets;
  std::vector<Shape> only_for;          ///< The shapes that its inputs must have; empty for any.
  double one_thread_up_to = 0;          ///< The most that its inputs may be of `smallest_inputs`.
  std::vector<double> smallest_inputs;  ///< Their elements, with 1 for each open size.
  /// Whether TensorFlow is known to accept it.
  mutable std::atomic<bool> is_prepared{false};
};

/// One way to run a model's signatures: a graph, its sessions and its state.
class Engine {
 public:
  /// Runs the graph as it was saved. `reason` says why. `is_stateful` is whether a call may change
  /// state that `snapshot` does not give.
  Engine(const Source& source, std::shared_ptr<GraphState> graph, std::string reason,
         bool is_stateful);
  /// As above, with the state of another engine.
  static std::unique_ptr<Engine> as_saved(const Source& source, const io::State& state,
                                          std::string reason, bool is_stateful);
  /// Throws if the graph cannot be optimised. `is_profiled` makes it time each op.
  static std::unique_ptr<Engine> optimized(const Source& source, const proto::GraphDef& definition,
                                           io::State state, Settings settings,
                                           bool is_profiled = false);

  /// The best route for these inputs, of which those that are left out are null.
  [[nodiscard]] const Route& route(std::size_t signature,
                                   std::span<const Tensor* const> inputs) const;
  /// Has TensorFlow build its kernels, and runs none. Throws if it cannot.
  void prepare(const Route& route) const;
  /// Computes `outputs`, which are places among the signature's. Empty is all of them.
  void run(const Route& route, std::span<const Tensor* const> inputs,
           std::span<const std::size_t> outputs, std::span<Tensor> results,
           const RunSettings& settings = {}) const;

  /// The variables and tables as they are now. Only for an engine that `is_optimized`.
  [[nodiscard]] io::State snapshot() const;
  /// Puts back what calls have changed since.
  void rewind(const io::State& snapshot) const;

  [[nodiscard]] const SessionState& session() const { return *session_; }
  [[nodiscard]] const std::deque<Route>& routes() const { return routes_; }
  [[nodiscard]] bool is_optimized() const { return is_optimized_; }
  /// Whether some signature changes a variable, a table or the like.
  [[nodiscard]] bool is_stateful() const { return is_stateful_; }
  /// Whether the model has variables or tables at all.
  [[nodiscard]] bool has_state() const { return !held_.empty() || !live_.empty(); }
  /// A number that two engines share if they run the same graph in the same way.
  [[nodiscard]] std::size_t fingerprint() const { return fingerprint_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  Engine() = default;
  Route& add_route(std::size_t signature, std::span<const std::string> inputs,
                   std::span<const std::string> outputs, std::span<const std::string> targets);
  [[nodiscard]] const SessionState& session_for(const Route& route,
                                                std::span<const Tensor* const> inputs) const;

  // A session's threads are set for good. If `session_` has one, large calls get a twin with all.
  struct Twin {
    SessionOptions options;
    Execution execution;
    io::State resources;  // without values, which it shares with `session_`
    std::mutex mutex = {};
    std::unique_ptr<const SessionState> session = {};
  };

  std::unique_ptr<const SessionState> session_;
  std::unique_ptr<Twin> twin_;
  std::deque<Route> routes_;  // one for each signature, and then those for fixed shapes
  io::State held_;            // what the session has no use for, or only has a constant of
  io::State live_;            // what is in the session, without values
  std::vector<std::string> written_;
  bool is_optimized_ = false;
  bool is_stateful_ = false;
  std::size_t fingerprint_ = 0;
  Settings settings_;
  std::vector<std::string> notes_;
};

/// The graph of a model as it was saved, with `more` nodes.
std::shared_ptr<GraphState> import_graph(const Source& source, const proto::GraphDef& definition,
                                         const proto::GraphDef& more = {});

}  // namespace tenrill
