#include "serve/runner.h"

#include "base/fail.h"
#include "io/model_file.h"

namespace tenrill {
namespace {

// Why TensorFlow refuses a route of an optimised graph; empty if it does not.
std::string refusal(const Engine& engine, const Route& route) {
  if (!engine.is_optimized() || route.is_prepared) return "";
  try {
    engine.prepare(route);
    return "";
  } catch (const Error& error) {
    capi::require_threads();  // in a forked child, no other graph would do better
    return fmt::format("TensorFlow refused the optimised graph: {}", error.what());
  }
}

}  // namespace

Runner::Runner(Source source, std::unique_ptr<Engine> engine)
    : source_(std::move(source)), engine_(std::move(engine)) {}

void Runner::fall_back(const std::string& reason) const {
  exclusive([&](std::unique_ptr<Engine>& engine) {
    if (!engine->is_optimized()) return;
    engine = Engine::as_saved(source_, engine->snapshot(), reason, engine->is_stateful());
  });
}

void Runner::run(std::size_t signature, std::span<const Tensor* const> inputs,
                 std::span<const std::size_t> outputs, std::span<Tensor> results,
                 const RunSettings& settings) const {
  const auto attempt = [&](const Engine& engine) {
    const Route& route = engine.route(signature, inputs);
    std::string reason = refusal(engine, route);
    if (reason.empty()) engine.run(route, inputs, outputs, results, settings);
    return reason;
  };
  for (std::string reason; !(reason = shared(attempt)).empty();) fall_back(reason);
}

void Runner::prepare(std::size_t signature) const {
  const auto attempt = [&](const Engine& engine) {
    std::string reason;
    for (const Route& route : engine.routes()) {
      if (route.signature != signature || route.is_prepared || !reason.empty()) continue;
      if (!engine.is_optimized()) engine.prepare(route);
      reason = refusal(engine, route);
    }
    return reason;
  };
  for (std::string reason; !(reason = shared(attempt)).empty();) fall_back(reason);
}

const GraphState& Runner::saved_graph() const {
  const std::scoped_lock lock(saved_mutex_);
  if (saved_graph_ == nullptr) {
    // An engine that is not optimised is never replaced.
    saved_graph_ = shared([](const Engine& engine) {
      return engine.is_optimized() ? nullptr : engine.session().shared_graph();
    });
  }
  if (saved_graph_ == nullptr)
    saved_graph_ = import_graph(source_, io::parse_graph_def(source_.graph_def));
  return *saved_graph_;
}

const SessionState& Runner::saved_session() const {
  const auto [is_optimized, has_state] = shared(
      [](const Engine& engine) { return std::pair(engine.is_optimized(), engine.has_state()); });
  if (is_optimized && !has_state) {
    static_cast<void>(saved_graph());
    const std::scoped_lock lock(saved_mutex_);
    if (stateless_session_ == nullptr)
      stateless_session_ = std::make_unique<const SessionState>(saved_graph_, source_.options);
    return *stateless_session_;
  }
  if (is_optimized) fall_back("Model::run can read and change any of its variables");
  return *shared([](const Engine& engine) { return &engine.session(); });
}

}  // namespace tenrill
