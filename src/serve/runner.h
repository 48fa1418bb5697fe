#pragma once

#include <memory>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <string>

#include "serve/engine.h"

namespace tenrill {

/// A model's engine, which can be replaced between calls. Safe to use from any thread.
class Runner {
 public:
  Runner(Source source, std::unique_ptr<Engine> engine);

  [[nodiscard]] const Source& source() const { return source_; }

  /// As `Engine::run`. If TensorFlow refuses the optimised graph, the saved one takes over.
  void run(std::size_t signature, std::span<const Tensor* const> inputs,
           std::span<const std::size_t> outputs, std::span<Tensor> results,
           const RunSettings& settings = {}) const;
  /// As `Engine::prepare`, for each route of a signature.
  void prepare(std::size_t signature) const;

  /// Calls `work` with the engine, beside other calls.
  template <class Work>
  auto shared(const Work& work) const {
    std::unique_lock turn(turnstile_);
    const std::shared_lock lock(mutex_);
    turn.unlock();
    return work(std::as_const(*engine_));
  }

  /// Calls `work` with the engine's owner, once no call is running. New calls wait.
  template <class Work>
  auto exclusive(const Work& work) const {
    const std::scoped_lock turn(turnstile_);
    const std::scoped_lock lock(mutex_);
    return work(engine_);
  }

  /// A session of the graph as it was saved. If the model has state, its signatures move there too.
  [[nodiscard]] const SessionState& saved_session() const;
  /// That graph, with no session.
  [[nodiscard]] const GraphState& saved_graph() const;

  /// Moves the signatures and their state to that graph, for good.
  void fall_back(const std::string& reason) const;

 private:
  Source source_;
  mutable std::mutex turnstile_;  // or a stream of calls would keep `exclusive` waiting for ever
  mutable std::shared_mutex mutex_;
  mutable std::unique_ptr<Engine> engine_;
  mutable std::mutex saved_mutex_;
  mutable std::shared_ptr<GraphState> saved_graph_;
  mutable std::unique_ptr<const SessionState> stateless_session_;
};

}  // namespace tenrill
