#include "capi/session.h"

#include "base/scratch.h"

namespace tenrill::capi {
namespace {

// Lends `values` to `call(fed, fetched, status)`, and takes what it fetched into `results`.
template <class Call>
void exchange(std::span<const HostTensor* const> values, std::span<HostTensor> results,
              std::pmr::memory_resource* memory, const Call& call) {
  require_threads();
  const Scratch<TF_Tensor*> fed(values.size(), memory);
  for (std::size_t i = 0; i < values.size(); ++i) fed[i] = values[i]->get();
  const Scratch<TF_Tensor*> fetched(results.size(), memory);
  const Status status;
  call(fed.data(), fetched.data(), status);
  // A failed run can have filled some of its outputs.
  for (std::size_t i = 0; i < fetched.size(); ++i) results[i] = HostTensor(fetched[i]);
  status.check();
}

}  // namespace

Session::Session(const Graph& graph, std::string_view config) {
  require_threads();
  const Owned<TF_SessionOptions, &Api::TF_DeleteSessionOptions> options(
      api().TF_NewSessionOptions());
  const Status status;
  api().TF_SetConfig(options.get(), config.data(), config.size(), status);
  status.check();
  session_.reset(api().TF_NewSession(graph.get(), options.get(), status));
  status.check();
}

void Session::extend() const {
  require_threads();
  const Status status;
  api().TF_ExtendSession(session_.get(), status);
  status.check();
}

void Session::Close::operator()(TF_Session* session) const noexcept {
  if (in_forked_child()) return;  // it would wait for threads that only the parent has
  const Status ignored;
  api().TF_CloseSession(session, ignored);
  api().TF_DeleteSession(session, ignored);
}

void Session::run(std::span<const Output> feeds, std::span<const HostTensor* const> values,
                  std::span<const Output> fetches, std::span<HostTensor> results,
                  std::span<const Operation> targets, std::string_view options,
                  std::string* metadata, std::pmr::memory_resource* memory) const {
  const TF_Buffer run_options = lend(options);
  const OwnedBuffer recorded(metadata != nullptr ? api().TF_NewBuffer() : nullptr);
  exchange(
      values, results, memory, [&](TF_Tensor* const* fed, TF_Tensor** fetched, TF_Status* status) {
        api().TF_SessionRun(session_.get(), options.empty() ? nullptr : &run_options, feeds.data(),
                            fed, count_of(feeds), fetches.data(), fetched, count_of(fetches),
                            targets.data(), count_of(targets), recorded.get(), status);
      });
  if (metadata != nullptr) *metadata = bytes_of(*recorded);
}

std::string Session::start_partial_run(std::span<const Output> feeds,
                                       std::span<const Output> fetches) const {
  require_threads();
  const char* handle = nullptr;
  const Status status;
  api().TF_SessionPRunSetup(session_.get(), feeds.data(), count_of(feeds), fetches.data(),
                            count_of(fetches), nullptr, 0, &handle, status);
  const Owned<const char, &Api::TF_DeletePRunHandle> owned(handle);
  status.check();
  return handle;
}

void Session::continue_partial_run(const std::string& handle, std::span<const Output> feeds,
                                   std::span<const HostTensor* const> values,
                                   std::span<const Output> fetches,
                                   std::span<HostTensor> results) const {
  exchange(
      values, results, nullptr, [&](TF_Tensor* const* fed, TF_Tensor** fetched, TF_Status* status) {
        api().TF_SessionPRun(session_.get(), handle.c_str(), feeds.data(), fed, count_of(feeds),
                             fetches.data(), fetched, count_of(fetches), nullptr, 0, status);
      });
}

std::vector<std::string> Session::devices() const {
  const Status status;
  return take_device_names(api().TF_SessionListDevices(session_.get(), status), status);
}

}  // namespace tenrill::capi
