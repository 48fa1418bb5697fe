#pragma once

#include <tenrill/core/dispatch.h>

#include <span>
#include <string>
#include <vector>

#include "core/op.h"

// What the autodiff layer implements for `dispatch`.
namespace tenrill {

/// Sees a thread's ops go by, whether they run or are traced.
class Recorder {
 public:
  virtual ~Recorder() = default;

  /// Has a checked call made, by `perform` or as other ops, and returns its outputs.
  virtual std::vector<Tensor> run(const Op& op, std::span<const Operand> inputs,
                                  const Attributes& attributes) = 0;
  /// Whether what is computed from the tensor has to go through `dispatch`.
  virtual bool follows(const Tensor& tensor) = 0;
  /// Learns of results that were computed out of its sight. A gradient through them is an error,
  /// with `reason` as its message.
  virtual void note_opaque(const std::string& reason, std::span<const Tensor> inputs,
                           std::span<const Tensor> outputs) = 0;
};

/// Runs or traces a checked call, unseen by the recorder.
std::vector<Tensor> perform(const Op& op, std::span<const Operand> inputs,
                            const Attributes& attributes);

/// Whether values of this dtype can have a gradient. A resource stands for its variable's value,
/// and a variant for the tensors in its list.
bool is_differentiable(DType dtype);

}  // namespace tenrill
