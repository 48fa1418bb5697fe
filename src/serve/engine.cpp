#include "serve/engine.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/scratch.h"
#include "core/config.h"
#include "io/model_file.h"
#include "serve/optimizer/cost.h"
#include "serve/optimizer/optimize.h"

namespace tenrill {
namespace {

using io::State;

std::vector<std::string> graph_names(const std::vector<TensorInfo>& tensors) {
  std::vector<std::string> names(tensors.size());
  std::ranges::transform(tensors, names.begin(), &TensorInfo::graph_name);
  return names;
}

bool is_small(const Route& route, std::span<const Tensor* const> inputs) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i] != nullptr && static_cast<double>(inputs[i]->size()) >
                                    route.one_thread_up_to * route.smallest_inputs[i]) {
      return false;
    }
  }
  return route.one_thread_up_to > 0;
}

}  // namespace

std::shared_ptr<GraphState> import_graph(const Source& source, const proto::GraphDef& definition,
                                         const proto::GraphDef& more) {
  const std::string device = canonical_device(source.options.device);
  if (more.node.empty()) return std::make_shared<GraphState>(source.graph_def, definition, device);
  // Two messages in a row read as one.
  return std::make_shared<GraphState>(source.graph_def + proto::serialize(more), definition,
                                      device);
}

Engine::Engine(const Source& source, std::shared_ptr<GraphState> graph, std::string reason,
               bool is_stateful)
    : session_(std::make_unique<const SessionState>(std::move(graph), source.options)),
      is_stateful_(is_stateful),
      notes_{"runs as it was saved: " + std::move(reason)} {
  for (const SignatureInfo& signature : source.signatures) {
    with_context(fmt::format("signature \"{}\"", signature.name), [&] {
      add_route(routes_.size(), graph_names(signature.inputs), graph_names(signature.outputs),
                signature.targets);
    });
  }
}

std::unique_ptr<Engine> Engine::as_saved(const Source& source, const State& state,
                                         std::string reason, bool is_stateful) {
  auto engine = std::make_unique<Engine>(
      source, import_graph(source, io::parse_graph_def(source.graph_def), io::accessors(state)),
      std::move(reason), is_stateful);
  io::write_state(engine->session(), state);
  return engine;
}

std::unique_ptr<Engine> Engine::optimized(const Source& source, const proto::GraphDef& definition,
                                          State state, Settings settings, bool is_profiled) {
  SessionOptions options = source.options;
  // The user's own choices come first. Only TensorFlow's threads can be left after a timeout.
  if (options.inter_op_threads > 1 || options.timeout.count() != 0) settings.calling_thread = false;
  optimizer::Optimized made =
      optimizer::optimize(optimizer::Outline(definition), state, source.signatures, settings,
                          options.intra_op_threads == 0);
  optimizer::Emitted& emitted = made.emitted;
  State given = emitted.resources;
  given.merge(emitted.weights);
  std::ranges::move(io::accessors(given).node, std::back_inserter(emitted.graph.node));

  const bool is_inline = made.settings.calling_thread == true;
  std::unique_ptr<Engine> engine(new Engine);
  const Execution execution{.calling_thread = is_inline,
                            .fixed_order = is_inline && !is_profiled,
                            .grappler = made.settings.grappler == true,
                            .is_final = true};
  const std::string graph_def = proto::serialize(emitted.graph);
  engine->fingerprint_ =
      std::hash<std::string>()(graph_def + config_proto(options, execution) +
                               fmt::to_string(fmt::join(made.one_thread_up_to, " ")));
  if (std::ranges::any_of(made.one_thread_up_to, [](double limit) { return limit > 0; })) {
    engine->twin_ = std::make_unique<Twin>();
    engine->twin_->options = options;
    engine->twin_->execution = execution;
    for (const auto& [name, resource] : given) engine->twin_->resources[name].node = resource.node;
    options.intra_op_threads = 1;
  }
  engine->session_ = std::make_unique<const SessionState>(
      std::make_shared<GraphState>(graph_def, emitted.graph), options, execution);
  io::write_state(engine->session(), given);

  for (std::size_t i = 0; i < emitted.entries.size(); ++i) {
    const auto& [inputs, outputs, targets] = emitted.entries[i];
    Route& route = engine->add_route(made.signatures[i], inputs, outputs, targets);
    route.one_thread_up_to = made.one_thread_up_to[i];
    for (const FeedPoint& feed : route.feeds) {
      const Shape shape = engine->session().graph().shape(feed.output);
      route.smallest_inputs.push_back(optimizer::elements_of(shape));
      if (i >= source.signatures.size()) route.only_for.push_back(shape);
    }
  }
  // A second reference would make TensorFlow copy a variable before it gathers from it.
  for (const auto& [name, resource] : emitted.resources) {
    engine->live_[name].node = resource.node;
    state.erase(name);
  }
  engine->held_ = std::move(state);
  engine->written_.assign(made.written.begin(), made.written.end());
  engine->is_optimized_ = true;
  engine->is_stateful_ = !made.written.empty();
  engine->settings_ = std::move(made.settings);
  engine->notes_ = std::move(made.notes);
  return engine;
}

Route& Engine::add_route(std::size_t signature, std::span<const std::string> inputs,
                         std::span<const std::string> outputs,
                         std::span<const std::string> targets) {
  const GraphState& graph = session_->graph();
  Route& route = routes_.emplace_back();
  route.signature = signature;
  for (const std::string& name : inputs)
    route.feeds.push_back(graph.feed_point(graph.output(name)));
  for (const std::string& name : outputs) route.fetches.push_back(graph.output(name));
  for (const std::string& name : targets) route.targets.push_back(graph.operation(name));
  return route;
}

const Route& Engine::route(std::size_t signature, std::span<const Tensor* const> inputs) const {
  const auto fits = [](const Shape& shape, const Tensor* input) {
    return input == nullptr || shape.is_compatible_with(input->shape());
  };
  for (auto route = routes_.rbegin();; ++route) {
    if (route->signature == signature &&
        (route->only_for.empty() || std::ranges::equal(route->only_for, inputs, fits))) {
      return *route;
    }
  }
}

const SessionState& Engine::session_for(const Route& route,
                                        std::span<const Tensor* const> inputs) const {
  if (twin_ == nullptr || is_small(route, inputs)) return *session_;
  const std::scoped_lock lock(twin_->mutex);
  if (twin_->session == nullptr) {
    auto session = std::make_unique<const SessionState>(session_->shared_graph(), twin_->options,
                                                        twin_->execution);
    State state = twin_->resources;
    io::read_state(*session_, state);
    io::write_state(*session, state);
    twin_->session = std::move(session);
  }
  return *twin_->session;
}

void Engine::prepare(const Route& route) const {
  session_for(route, {}).prepare(route.feeds, route.fetches, route.targets);
  route.is_prepared = true;
}

void Engine::run(const Route& route, std::span<const Tensor* const> inputs,
                 std::span<const std::size_t> outputs, std::span<Tensor> results,
                 const RunSettings& settings) const {
  const Scratch<FedValue> feeds(inputs.size(), settings.memory);
  std::size_t count = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i] != nullptr) feeds[count++] = {route.feeds[i], inputs[i]};
  }
  const Scratch<capi::Output> chosen(outputs.size(), settings.memory);
  for (std::size_t i = 0; i < outputs.size(); ++i) chosen[i] = route.fetches[outputs[i]];
  session_for(route, inputs)
      .run(feeds.first(count),
           outputs.empty() ? std::span<const capi::Output>(route.fetches) : chosen, results,
           route.targets, settings);
}

State Engine::snapshot() const {
  State state = live_;
  io::read_state(*session_, state);
  state.insert(held_.begin(), held_.end());
  return state;
}

void Engine::rewind(const State& snapshot) const {
  State changed;
  for (const std::string& name : written_) {
    if (live_.contains(name)) changed[name] = snapshot.at(name);
  }
  io::write_state(*session_, changed);
}

}  // namespace tenrill
