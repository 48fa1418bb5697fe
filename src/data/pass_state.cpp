#include "data/pass_state.h"

#include <sched.h>

#include <algorithm>
#include <charconv>

#include "capi/api.h"
#include "core/aliasing.h"
#include "core/thread_state.h"
#include "ops/common.h"
#include "proto/wire.h"

namespace tenrill {
namespace {

// An exception crosses TensorFlow as this text and its number.
constexpr std::string_view exception_mark = "C++ exception #";

// TensorFlow's Options message, with rewrites and autotuning off. They take milliseconds for each
// pass, read ahead unasked, and grow buffers to half of the machine's memory.
std::string pipeline_options() {
  const std::string_view first_field_false("\x08\x00", 2);
  std::string options;
  proto::append_field(options, 3, first_field_false);  // apply_default_optimizations
  proto::append_field(options, 7, first_field_false);  // autotune_options.enabled
  return options;
}

std::vector<capi::HostTensor> to_host(const data::Item& item) {
  std::vector<capi::HostTensor> tensors;
  tensors.reserve(item.size());
  for (const Tensor& tensor : item.tensors()) {
    const Tensor kept = protect(tensor, InputUse::keeps);
    tensors.push_back(TensorAccess::state(kept).host().alias(kept.dtype(), kept.shape()));
  }
  return tensors;
}

}  // namespace

int data::core_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

namespace detail {

PassState::PassState(const data::Dataset& dataset, const data::Pass& pass)
    : dataset_(dataset),
      pass_(pass),
      typed_{{"output_types", data::dtypes_in(dataset.spec())},
             {"output_shapes", data::shapes_in(dataset.spec())}} {
  const HostScope on_host;
  Tensor built = data::build(dataset, *this);
  if (has_own_threads_) {
    built = ops::run("PrivateThreadPoolDataset", {built, ops::index_scalar(data::core_count())},
                     typed_);
  }
  built = data::dataset_op("OptionsDataset", {built}, dataset.spec(),
                           {{"serialized_options", pipeline_options()}});
  iterator_ = ops::run("AnonymousIteratorV3", {}, typed_);
  dispatch("MakeIterator", {built, iterator_});
}

Tensor PassState::host_call(HostFunction function) {
  auto guarded = [thrown = thrown_, handed_over = handed_over_,
                  function = std::move(function)](std::int64_t argument) {
    try {
      const ModeScope eagerly(nullptr, nullptr, nullptr);
      std::vector<capi::HostTensor> tensors = to_host(function(argument));
      handed_over->fetch_add(1, std::memory_order_release);
      return tensors;
    } catch (const End&) {
      fail(ErrorCode::out_of_range, "End of sequence");
    } catch (...) {
      const std::scoped_lock lock(thrown->mutex);
      thrown->exceptions.push_back(std::current_exception());
      fail(ErrorCode::unknown, "{}{}", exception_mark, thrown->exceptions.size() - 1);
    }
  };
  return ops::index_scalar(host_calls_.emplace_back(std::move(guarded)).id());
}

// Null for the end of the pass, which TensorFlow reports as an error too.
std::exception_ptr PassState::cause_of(const Error& error) const {
  std::string_view message = error.what();
  if (error.code() == ErrorCode::out_of_range && message.find("End of sequence") != message.npos) {
    return nullptr;
  }
  if (const std::size_t mark = message.find(exception_mark); mark != message.npos) {
    const std::string_view digits = message.substr(mark + exception_mark.size());
    std::size_t number = 0;
    std::from_chars(digits.begin(), digits.end(), number);
    const std::scoped_lock lock(thrown_->mutex);
    if (number < thrown_->exceptions.size()) return thrown_->exceptions[number];
  }
  constexpr std::string_view op_name = "IteratorGetNext: ";
  if (message.starts_with(op_name)) message.remove_prefix(op_name.size());
  // This preamble goes on to name TensorFlow's iterators, which mean nothing to the caller.
  const std::size_t cause = message.find(": ", message.find("Iterator::Root"));
  if (message.starts_with("Error in user-defined function") && cause != message.npos) {
    message.remove_prefix(cause + 2);
  }
  return std::make_exception_ptr(Error(error.code(), fmt::format("data::Iterator: {}", message)));
}

void PassState::finish() {
  iterator_ = {};
  host_calls_.clear();
}

std::optional<data::Item> PassState::next() {
  if (iterator_.defined()) {
    try {
      const HostScope on_host;
      std::vector<Tensor> tensors = dispatch("IteratorGetNext", {iterator_}, typed_);
      static_cast<void>(handed_over_->load(std::memory_order_acquire));
      return data::Item(std::move(tensors), dataset_.names());
    } catch (const Error& error) {
      if (capi::in_forked_child()) throw;  // which has no threads to stop
      failure_ = cause_of(error);
    }
    finish();
  }
  if (failure_) std::rethrow_exception(failure_);
  return std::nullopt;
}

}  // namespace detail
}  // namespace tenrill
