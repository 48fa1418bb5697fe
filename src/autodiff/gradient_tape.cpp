#include <tenrill/autodiff/tape.h>

#include "autodiff/backward.h"
#include "autodiff/recording.h"
#include "base/fail.h"
#include "core/thread_state.h"
#include "function/call.h"
#include "state/access.h"

namespace tenrill {
namespace {

// What the tape did not watch has a gradient that is unknown, which is not the same as none.
void check_request(const Tape& tape, std::span<const Tensor> sources) {
  if (tape.is_discarded) {
    fail(ErrorCode::failed_precondition,
         "the tape was used up by an earlier gradient. Ask for all sources at once, or make it "
         "with {{.persistent = true}}.");
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    require_differentiable(sources[i], "a source");
    if (tape.tracks(sources[i])) continue;
    const auto& variable = TensorAccess::state(sources[i]).variable;
    if (variable && variable->trainable && tape.watches_variables()) continue;
    fail(ErrorCode::failed_precondition,
         "source {}{} was not watched. Call watch on it before it is used.", i,
         variable ? fmt::format(", variable \"{}\",", variable->name) : "");
  }
}

// A tape does not record its own backward pass, and must not take the results for constants.
std::vector<Tensor> marked(Tape& tape, std::span<const Tensor> origins,
                           std::vector<Tensor> results) {
  if (tape.is_stopped) return results;
  std::vector<Tensor> defined;
  {
    const TapePause pause(tape);
    for (Tensor& result : results) {
      if (result.defined()) result = defined.emplace_back(dispatch("Identity", {result})[0]);
    }
  }
  tape.record(
      opaque_call("the target depends on a gradient from the same tape. Open another tape "
                  "before this one for the second derivative, or use stop_gradient.",
                  origins, defined));
  return results;
}

std::vector<Gradient> take(Tape& tape, const GradientTargets& targets,
                           const GradientSources& sources, const GradientOptions& options) {
  check_request(tape, sources.tensors());
  return backward(tape, targets.tensors(), sources.tensors(), options,
                  tape.is_persistent ? Tape::Afterwards::keep : Tape::Afterwards::discard);
}

}  // namespace

GradientTape::Pause::Pause(SharedTape tape) : tape_(std::move(tape)) { ++tape_->pauses; }

GradientTape::Pause::~Pause() { --tape_->pauses; }

GradientTape::GradientTape(const TapeOptions& options)
    : tape_(start_tape(options.watch_variables)) {
  tape_->is_persistent = options.persistent;
}

GradientTape::~GradientTape() { stop(); }

void GradientTape::watch(const GradientSource& source) {
  with_context("GradientTape::watch", [&] {
    require_differentiable(source.tensor(), "it");
    if (tape_->is_stopped) fail(ErrorCode::failed_precondition, "the tape has stopped recording");
    if (thread_state().tracer == nullptr &&
        TensorAccess::state(source.tensor()).is_from_a_trace()) {
      fail(ErrorCode::failed_precondition,
           "it was made during a trace, whose function holds it as a constant. Make it before the "
           "first call, or under an EagerScope.");
    }
    tape_->watch(source.tensor());
  });
}

std::vector<Variable> GradientTape::watched_variables() const {
  std::vector<Variable> variables;
  for (const Tensor& each : tape_->watched()) {
    if (TensorAccess::state(each).variable) variables.push_back(VariableAccess::variable(each));
  }
  return variables;
}

GradientTape::Pause GradientTape::pause() { return Pause(tape_); }

void GradientTape::stop() { tape_->is_stopped = true; }

Tensor GradientTape::gradient(const GradientTargets& targets, const GradientSource& source,
                              const GradientOptions& options) {
  return gradient(targets, GradientSources{source}, options)[0];
}

std::vector<Tensor> GradientTape::gradient(const GradientTargets& targets,
                                           const GradientSources& sources,
                                           const GradientOptions& options) {
  return with_context("GradientTape::gradient", [&] {
    return marked(*tape_, joined(targets.tensors(), options.output_gradients),
                  densified(take(*tape_, targets, sources, options), sources.tensors()));
  });
}

std::vector<Gradient> GradientTape::sparse_gradient(const GradientTargets& targets,
                                                    const GradientSources& sources,
                                                    const GradientOptions& options) {
  return with_context("GradientTape::sparse_gradient", [&] {
    std::vector<Gradient> results = take(*tape_, targets, sources, options);
    for (Gradient& result : results) {
      const Gradient whole = result.coalesced();
      const Tensor values =
          marked(*tape_, joined(targets.tensors(), options.output_gradients), {whole.values()})[0];
      result = whole.is_sparse() ? Gradient(values, whole.indices(), whole.rows()) : values;
    }
    return results;
  });
}

Tensor GradientTape::jacobian(const Tensor& target, const GradientSource& source,
                              const DerivativeOptions& options) {
  return with_context("GradientTape::jacobian", [&] {
    check_request(*tape_, {&source.tensor(), 1});
    const Tensor result = jacobian_of(*tape_, target, source.tensor(), options.unconnected);
    if (!tape_->is_persistent) tape_->discard();
    return marked(*tape_, {&target, 1}, {result})[0];
  });
}

}  // namespace tenrill
