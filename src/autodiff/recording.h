#pragma once

#include <memory>

#include "autodiff/tape.h"

// The tapes that are open on a thread.
namespace tenrill {

using SharedTape = std::shared_ptr<Tape>;

/// A new tape, which records this thread's ops until it is stopped or freed, or its trace ends.
SharedTape start_tape(bool watches_variables = false);

/// Whether any tape is recording.
bool is_recording();

/// Gives a call to each tape that is recording. Its outputs must be new tensors.
void record(Call call);

/// The same values as new tensors, which no tape connects to these.
std::vector<Tensor> unconnected_copies(std::vector<Tensor> tensors);

/// Makes a gradient through `outputs` an error on the tapes that are waiting for the tapes before
/// them to take a call, and so cannot see what those add to it.
void hide_from_later_tapes(std::span<const Tensor> inputs, std::span<const Tensor> outputs);

/// While it lives, a tape records nothing.
class TapePause {
 public:
  explicit TapePause(Tape& tape, bool is_intercepting = false)
      : tape_(tape), was_intercepting_(std::exchange(tape.is_intercepting, is_intercepting)) {
    ++tape.pauses;
  }
  TapePause(const TapePause&) = delete;
  TapePause& operator=(const TapePause&) = delete;
  ~TapePause() {
    --tape_.pauses;
    tape_.is_intercepting = was_intercepting_;
  }

 private:
  Tape& tape_;
  bool was_intercepting_;
};

}  // namespace tenrill
