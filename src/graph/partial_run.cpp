#include <tenrill/graph/session.h>

#include <algorithm>
#include <mutex>

#include "base/fail.h"
#include "graph/session_state.h"

namespace tenrill {
namespace {

using Outputs = std::vector<capi::Output>;

bool contains(const Outputs& outputs, capi::Output output) {
  return std::ranges::find(outputs, output) != outputs.end();
}

Outputs without_repeats(const Outputs& outputs) {
  Outputs distinct;
  for (const capi::Output output : outputs) {
    if (!contains(distinct, output)) distinct.push_back(output);
  }
  return distinct;
}

std::string names_of(const Outputs& outputs) {
  return quoted_list(outputs, [](capi::Output output) { return capi::name_of(output); });
}

// TensorFlow finds this before it takes any of the step's feeds, so the run can go on.
bool lacks_feed(const Error& error) {
  return std::string_view(error.what()).find("can't be computed from the feeds") !=
         std::string_view::npos;
}

}  // namespace

namespace detail {

// The feeds or the fetches of a run, each of which belongs in one step.
class Checklist {
 public:
  Checklist(const Outputs& declared, const char* verb)
      : declared_(without_repeats(declared)), verb_(verb) {}

  [[nodiscard]] const Outputs& declared() const { return declared_; }

  void require_open(capi::Output output) const {
    if (!contains(declared_, output)) {
      fail("\"{}\" cannot be {}: Session::partial_run declared {}", capi::name_of(output), verb_,
           names_of(declared_));
    }
    if (contains(done_, output)) {
      fail("\"{}\" was {} in an earlier step", capi::name_of(output), verb_);
    }
  }

  [[nodiscard]] Outputs open_after(const std::vector<FedValue>& fed) const {
    Outputs open = declared_;
    for (const capi::Output output : done_) std::erase(open, output);
    for (const FedValue& feed : fed) std::erase(open, feed.point.output);
    return open;
  }

  void tick(capi::Output output) { done_.push_back(output); }

 private:
  Outputs declared_;
  Outputs done_;
  const char* verb_;
};

}  // namespace detail

/// What the copies of a PartialRun share.
class detail::PartialRunState {
 public:
  PartialRunState(std::shared_ptr<const SessionState> session, const Outputs& feeds,
                  const Outputs& fetches)
      : session_(std::move(session)), feeds_(feeds, "fed"), fetches_(fetches, "fetched") {
    if (fetches.empty()) fail("there is nothing to fetch");
    for (const capi::Output fetch : fetches) {
      if (contains(feeds, fetch)) fail("\"{}\" is both fed and fetched", capi::name_of(fetch));
    }
    handle_ = session_->start_partial_run(feeds_.declared(), fetches_.declared());
  }

  std::vector<Tensor> step(const std::vector<Feed>& feeds, const std::vector<Endpoint>& fetches) {
    const std::vector<FedValue> fed = resolve_feeds(session_->graph(), feeds);
    const Outputs asked = resolve_endpoints(session_->graph(), fetches);
    const Outputs distinct = without_repeats(asked);
    const std::vector<Tensor> values = exchange(fed, distinct);
    std::vector<Tensor> results;
    results.reserve(asked.size());
    for (const capi::Output output : asked) {
      const auto place = std::ranges::find(distinct, output) - distinct.begin();
      results.push_back(values[static_cast<std::size_t>(place)]);
    }
    return results;
  }

 private:
  std::vector<Tensor> exchange(const std::vector<FedValue>& fed, const Outputs& wanted) {
    if (fed.empty() && wanted.empty()) return {};
    // TensorFlow frees the run in its last step, even while another step is using it.
    const std::scoped_lock lock(mutex_);
    if (has_failed_) fail(ErrorCode::failed_precondition, "an earlier step failed, which ended it");
    for (const FedValue& feed : fed) feeds_.require_open(feed.point.output);
    for (const capi::Output output : wanted) fetches_.require_open(output);
    std::vector<Tensor> values(wanted.size());
    try {
      session_->continue_partial_run(handle_, fed, wanted, values);
    } catch (const Error& error) {
      has_failed_ = !lacks_feed(error);
      if (has_failed_) throw;
      // TensorFlow's message calls the missing feed a fetch.
      fail("the fetches need more feeds. Still to be fed: {}.", names_of(feeds_.open_after(fed)));
    }
    for (const FedValue& feed : fed) feeds_.tick(feed.point.output);
    for (const capi::Output output : wanted) fetches_.tick(output);
    std::ranges::move(followed_among(fed), std::back_inserter(followed_));
    hide_from_tapes(followed_, values);
    return values;
  }

  std::shared_ptr<const SessionState> session_;
  std::mutex mutex_;
  Checklist feeds_;
  Checklist fetches_;
  std::string handle_;
  std::vector<Tensor> followed_;
  bool has_failed_ = false;
};

PartialRun Session::partial_run(const std::vector<Endpoint>& feeds,
                                const std::vector<Endpoint>& fetches) const {
  return with_context("Session::partial_run", [&] {
    const GraphState& graph = state_->graph();
    return PartialRun(std::make_shared<detail::PartialRunState>(
        state_, resolve_endpoints(graph, feeds), resolve_endpoints(graph, fetches)));
  });
}

PartialRun::PartialRun(std::shared_ptr<detail::PartialRunState> state) : state_(std::move(state)) {}

std::vector<Tensor> PartialRun::run(const std::vector<Feed>& feeds,
                                    const std::vector<Endpoint>& fetches) const {
  return with_context("PartialRun::run", [&] { return state_->step(feeds, fetches); });
}

}  // namespace tenrill
