#include <thread>

#include "c/values.h"

namespace tenrill::c {
namespace {

class ThreadsTape {
 public:
  explicit ThreadsTape(const TapeOptions& options) : tape_(options) {}

  GradientTape& tape() {
    if (std::this_thread::get_id() != thread_) {
      fail(ErrorCode::failed_precondition,
           "the tape was started on another thread, and records only that one's ops");
    }
    return tape_;
  }

 private:
  GradientTape tape_;
  std::thread::id thread_ = std::this_thread::get_id();
};

}  // namespace

TENRILL_HANDLE(tenrill_tape, ThreadsTape);

extern "C" {

tenrill_error* tenrill_tape_new(tenrill_values options, tenrill_tape** tape) {
  return give(__func__, tape, [&] {
    Arguments given(options);
    TapeOptions chosen;
    given.option("persistent", chosen.persistent);
    given.option("watch_variables", chosen.watch_variables);
    given.finish();
    return chosen;
  });
}

tenrill_error* tenrill_tape_watch(tenrill_tape* tape, void* source) {
  return guard(__func__, [&] { get(tape)->tape().watch(source_from(source)); });
}

tenrill_error* tenrill_tape_stop(tenrill_tape* tape) {
  return guard(__func__, [&] { get(tape)->tape().stop(); });
}

tenrill_error* tenrill_tape_gradient(tenrill_tape* tape, tenrill_values targets,
                                     tenrill_values sources, tenrill_values options,
                                     tenrill_list** gradients) {
  return give(__func__, gradients, [&] {
    Arguments given(options);
    GradientOptions chosen;
    given.option("output_gradients", chosen.output_gradients);
    if (given.option_or("zero_if_unconnected", false)) chosen.unconnected = Unconnected::zero;
    given.finish();
    return list_of(get(tape)->tape().gradient(
        each<Tensor>(targets), GradientSources(each<GradientSource>(sources)), chosen));
  });
}

}  // extern "C"
}  // namespace tenrill::c
