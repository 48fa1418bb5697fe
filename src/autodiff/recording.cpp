#include "autodiff/recording.h"

#include <algorithm>

#include "autodiff/control.h"
#include "autodiff/registry.h"
#include "core/recorder.h"
#include "core/thread_state.h"

namespace tenrill {
namespace {

class OpenTapes final : public Recorder {
 public:
  /// Null if this thread has opened none.
  static OpenTapes* current() { return static_cast<OpenTapes*>(thread_state().recorder); }

  void add(const SharedTape& tape) {
    std::erase_if(tapes_, [](const std::weak_ptr<Tape>& weak) {
      const SharedTape each = weak.lock();
      return each == nullptr || each->is_stopped;
    });
    tapes_.push_back(tape);
  }

  // `visit` must not open a tape.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const std::weak_ptr<Tape>& weak : tapes_) {
      if (const SharedTape tape = weak.lock()) visit(tape);
    }
  }

  void record(const SharedCall& call) const {
    for_each([&](const SharedTape& tape) {
      if (tape->is_recording()) tape->record(call);
    });
  }

  std::vector<Tensor> run(const Op& op, std::span<const Operand> inputs,
                          const Attributes& attributes) override {
    // An op without outputs only changes a variable, which is no reason to watch it.
    const SharedTape latest =
        op.def.output_arg.empty() && op.function == nullptr ? nullptr : latest_to_track(inputs);
    if (latest == nullptr) return perform(op, inputs, attributes);
    if (op.control != Control::none) return run_in_sight(*latest, op, inputs, attributes);
    std::vector<Tensor> outputs = perform(op, inputs, attributes);
    if (std::ranges::any_of(outputs, is_differentiable, &Tensor::dtype) &&
        !stops_gradients(op, attributes)) {
      record(std::make_shared<const Call>(Call{&op, attributes, flattened(inputs), outputs}));
    }
    return outputs;
  }

  bool follows(const Tensor& tensor) override {
    return latest_to_track(std::vector<Operand>{tensor}) != nullptr;
  }

  void note_opaque(const std::string& reason, std::span<const Tensor> inputs,
                   std::span<const Tensor> outputs) override {
    record(opaque_call(reason, inputs, outputs));
  }

 private:
  [[nodiscard]] SharedTape latest_to_track(std::span<const Operand> inputs) const {
    SharedTape latest;
    for_each([&](const SharedTape& tape) {
      if (!tape->is_recording()) return;
      for (const Operand& input : inputs) {
        for (const Tensor& tensor : input.tensors()) {
          if (tape->notices(tensor)) latest = tape;
        }
      }
    });
    return latest;
  }

  // Weak, so that a tape can end in any order, and on any thread.
  std::vector<std::weak_ptr<Tape>> tapes_;
};

}  // namespace

SharedTape start_tape(bool watches_variables) {
  workspace();  // which has the recorder freed with the thread
  if (OpenTapes::current() == nullptr) thread_state().recorder = new OpenTapes;
  auto tape = std::make_shared<Tape>(watches_variables);
  OpenTapes::current()->add(tape);
  return tape;
}

bool is_recording() {
  bool any = false;
  if (const OpenTapes* tapes = OpenTapes::current()) {
    tapes->for_each([&](const SharedTape& tape) { any = any || tape->is_recording(); });
  }
  return any;
}

void record(Call call) {
  if (const OpenTapes* tapes = OpenTapes::current())
    tapes->record(std::make_shared<const Call>(std::move(call)));
}

std::vector<Tensor> unconnected_copies(std::vector<Tensor> tensors) {
  const Unrecorded unseen;
  for (Tensor& tensor : tensors) {
    if (tensor.defined()) tensor = dispatch("Identity", {tensor})[0];
  }
  return tensors;
}

void hide_from_later_tapes(std::span<const Tensor> inputs, std::span<const Tensor> outputs) {
  const SharedCall call = opaque_call(
      "a traced branch or loop has a second derivative only on a tape that was opened before the "
      "one that took the first",
      inputs, outputs);
  OpenTapes::current()->for_each([&](const SharedTape& tape) {
    if (tape->is_intercepting) tape->record(call);
  });
}

}  // namespace tenrill
