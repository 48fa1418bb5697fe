#include "graph/session_state.h"

#include <algorithm>

#include "base/fail.h"
#include "base/scratch.h"
#include "capi/float_mode.h"
#include "core/aliasing.h"
#include "core/config.h"
#include "core/context.h"
#include "core/recorder.h"
#include "core/thread_state.h"
#include "graph/access.h"

namespace tenrill {

namespace {

// The two mistakes that people make most.
std::string_view hint(DType dtype, const Shape& shape, const Tensor& value) {
  const std::span<const std::int64_t> dims = shape.dims();
  if (!dims.empty() && (dims[0] == Shape::unknown || dims[0] == 1) &&
      Shape::from_dims(dims.subspan(1)).is_compatible_with(value.shape())) {
    return " It lacks the batch axis: reshape it with a 1 in front.";
  }
  if (dtype == DType::float32 && value.dtype() == DType::float64) {
    return " A float32 is a C++ float, such as 1.0f.";
  }
  return "";
}

}  // namespace

void check_input(std::string_view name, DType dtype, const Shape& shape, const Tensor& value) {
  if (!value.defined()) fail("input \"{}\" is an undefined Tensor.", name);
  if (value.dtype() != dtype || !shape.is_compatible_with(value.shape())) {
    fail("input \"{}\" is {}; expected {}.{}", name, describe(value.dtype(), value.shape()),
         describe(dtype, shape), hint(dtype, shape, value));
  }
  // TensorFlow would parse the bytes of the C++ object as a protobuf message.
  if (dtype == DType::resource) {
    fail(
        "input \"{}\" is a resource, which cannot be fed. Make the variable or table in the graph.",
        name);
  }
}

std::vector<FedValue> resolve_feeds(const GraphState& graph, const std::vector<Feed>& feeds) {
  std::vector<FedValue> fed;
  fed.reserve(feeds.size());
  for (const Feed& feed : feeds) {
    const capi::Output output = GraphAccess::output_in(graph, feed.endpoint);
    const std::string name = capi::name_of(output);
    check_input(name, capi::dtype_of(output), graph.shape(output), feed.value);
    if (std::ranges::any_of(fed, [&](const FedValue& one) { return one.point.output == output; })) {
      fail("input \"{}\" is fed twice.", name);
    }
    TensorAccess::state(feed.value).host();  // a symbolic one says that it has no value
    fed.push_back({graph.feed_point(output), &feed.value});
  }
  return fed;
}

std::vector<capi::Output> resolve_endpoints(const GraphState& graph,
                                            const std::vector<Endpoint>& endpoints) {
  std::vector<capi::Output> outputs;
  outputs.reserve(endpoints.size());
  for (const Endpoint& endpoint : endpoints) {
    outputs.push_back(GraphAccess::output_in(graph, endpoint));
  }
  return outputs;
}

std::vector<Tensor> followed_among(std::span<const FedValue> feeds) {
  std::vector<Tensor> followed;
  Recorder* recorder = thread_state().recorder;
  for (const FedValue& feed : feeds) {
    if (recorder != nullptr && recorder->follows(*feed.value)) followed.push_back(*feed.value);
  }
  return followed;
}

void hide_from_tapes(std::span<const Tensor> fed, std::span<const Tensor> computed) {
  if (fed.empty() || thread_state().recorder == nullptr) return;
  thread_state().recorder->note_opaque(
      "a Model or a Session computed a tensor on the way, and a tape cannot see into those. Use "
      "gradients() on the Graph, or put stop_gradient after the call.",
      fed, computed);
}

SessionState::SessionState(std::shared_ptr<GraphState> graph, const SessionOptions& options,
                           const Execution& execution)
    : graph_(std::move(graph)),
      timeout_(options.timeout),
      uses_calling_thread_(execution.calling_thread),
      run_options_(run_options_proto(options.timeout, false)),
      session_(graph_->handle(), config_proto(options, execution)) {
  // Soft placement would otherwise run on the CPU without a word.
  const std::string device = canonical_device(options.device);
  if (!device.empty() && std::ranges::count(devices(), device) == 0) {
    fail(ErrorCode::not_found, "no device \"{}\". TensorFlow {} here has: {}.", options.device,
         capi::api().version, quoted_list(devices()));
  }
  take_new_nodes();
}

void SessionState::take_new_nodes() const {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t version = graph_->version();
  session_.extend();
  graph_version_ = version;
}

void SessionState::run(std::span<const FedValue> feeds, std::span<const capi::Output> fetches,
                       std::span<Tensor> results, std::span<const capi::Operation> targets,
                       const RunSettings& settings) const {
  // TensorFlow refuses to fetch what is fed, as a signature that passes a key through does.
  const Scratch<capi::Output> wanted(fetches.size(), settings.memory);
  const Scratch<Tensor*> places(fetches.size(), settings.memory);
  std::size_t count = 0;
  for (std::size_t i = 0; i < fetches.size(); ++i) {
    const auto fed = std::ranges::find_if(
        feeds, [&](const FedValue& feed) { return feed.point.output == fetches[i]; });
    if (fed != feeds.end()) {
      TensorAccess::state(*fed->value).host();  // a symbolic one says that it has no value
      results[i] = *fed->value;
    } else {
      wanted[count] = fetches[i];
      places[count++] = &results[i];
    }
  }
  if (count == 0 && targets.empty()) return;
  if (graph_version_ != graph_->version()) take_new_nodes();
  try {
    compute(feeds, wanted.first(count), places, targets, settings);
    if (thread_state().recorder != nullptr) {
      std::vector<Tensor> computed(count);
      std::ranges::transform(places.first(count), computed.begin(),
                             [](const Tensor* place) { return *place; });
      hide_from_tapes(followed_among(feeds), computed);
    }
  } catch (const Error& error) {
    const auto timeout = settings.timeout.value_or(timeout_).count();
    if (error.code() != ErrorCode::deadline_exceeded || timeout == 0) throw;
    fail(error.code(), "the call took longer than its timeout of {} ms", timeout);
  }
}

// The C API has no call for it, but a run builds its executors before it looks at its feeds'
// dtypes.
void SessionState::prepare(std::span<const FeedPoint> feeds, std::span<const capi::Output> fetches,
                           std::span<const capi::Operation> targets) const {
  std::vector<capi::Output> fed;
  std::vector<capi::HostTensor> empties;
  for (const FeedPoint& feed : feeds) {
    fed.push_back(feed.output);
    const DType wrong = capi::dtype_of(feed.output) == DType::int8 ? DType::int16 : DType::int8;
    empties.push_back(capi::HostTensor::allocate(wrong, {0}));
  }
  std::vector<const capi::HostTensor*> values(empties.size());
  std::ranges::transform(empties, values.begin(), [](const auto& empty) { return &empty; });
  std::vector<capi::Output> wanted;
  std::ranges::copy_if(fetches, std::back_inserter(wanted),
                       [&](capi::Output fetch) { return std::ranges::count(fed, fetch) == 0; });
  if (fed.empty() || (wanted.empty() && targets.empty())) return;
  std::vector<capi::HostTensor> results(wanted.size());
  try {
    session_.run(fed, values, wanted, results, targets, "", nullptr);
  } catch (const Error& error) {
    if (!std::string_view(error.what()).starts_with("Expects arg[")) throw;
  }
}

std::string SessionState::start_partial_run(std::span<const capi::Output> feeds,
                                            std::span<const capi::Output> fetches) const {
  // A timeout is an option of each run, and partial runs take no options.
  if (timeout_.count() != 0) {
    fail("a partial run cannot keep the session's timeout of {} ms. Use a session that has none.",
         timeout_.count());
  }
  if (graph_version_ != graph_->version()) take_new_nodes();
  return session_.start_partial_run(feeds, fetches);
}

void SessionState::continue_partial_run(const std::string& handle, std::span<const FedValue> feeds,
                                        std::span<const capi::Output> fetches,
                                        std::span<Tensor> results) const {
  // Nodes go on reading a feed after its step has returned.
  std::vector<FedValue> kept(feeds.begin(), feeds.end());
  for (FedValue& feed : kept) feed.point.use = std::max(feed.point.use, InputUse::keeps);
  const Scratch<Tensor*> places(results.size());
  for (std::size_t i = 0; i < results.size(); ++i) places[i] = &results[i];
  compute(kept, fetches, places, {}, {.timeout = {}, .partial_run = &handle});
}

void SessionState::compute(std::span<const FedValue> feeds, std::span<const capi::Output> fetches,
                           std::span<Tensor* const> results,
                           std::span<const capi::Operation> targets,
                           const RunSettings& settings) const {
  // A failed run, too, has to let go of the caller's memory.
  ForeignRoots own_roots;
  ForeignRoots& roots = settings.roots != nullptr ? *settings.roots : own_roots;
  const auto clear = [](ForeignRoots* used) { used->clear(); };
  const std::unique_ptr<ForeignRoots, decltype(clear)> clears(&roots, clear);
  std::vector<Tensor> guarded;
  const Scratch<capi::Output> fed(feeds.size(), settings.memory);
  const Scratch<const capi::HostTensor*> hosts(feeds.size(), settings.memory);
  for (std::size_t i = 0; i < feeds.size(); ++i) {
    const auto& [point, given] = feeds[i];
    const Tensor& value =
        point.use == InputUse::reads ? *given : guarded.emplace_back(protect(*given, point.use));
    collect_roots(value, roots);
    fed[i] = point.output;
    hosts[i] = &TensorAccess::state(value).host();
  }
  const bool is_plain = !settings.timeout && settings.metadata == nullptr;
  const std::string own_options = is_plain ? ""
                                           : run_options_proto(settings.timeout.value_or(timeout_),
                                                               settings.metadata != nullptr);
  const Scratch<capi::HostTensor> fetched(fetches.size(), settings.memory);
  if (settings.partial_run != nullptr) {
    session_.continue_partial_run(*settings.partial_run, fed, hosts, fetches, fetched);
  } else {
    std::optional<capi::KernelFloatMode> mode;
    if (uses_calling_thread_) mode.emplace();
    session_.run(fed, hosts, fetches, fetched, targets, is_plain ? run_options_ : own_options,
                 settings.metadata, settings.memory);
  }

  for (std::size_t i = 0; i < fetched.size(); ++i) {
    // A TF1 variable's memory comes out not only by its own name, but through Identity and the
    // like.
    const bool may_be_variable = graph_->has_reference_variables() && !fetched[i].is_unshared();
    Tensor& result = *results[i] = output_tensor(std::move(fetched[i]), roots);
    if (may_be_variable && TensorAccess::state(result).roots().empty()) result = deep_copy(result);
  }
}

std::vector<std::string> SessionState::devices() const {
  return short_device_names(session_.devices());
}

}  // namespace tenrill
