#pragma once

#include <tenrill/core/dispatch.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/op.h"

namespace tenrill {

namespace detail {
class FunctionState;
}  // namespace detail

/// A function's body as calls of `dispatch`, in an order that they can be made in. Values are
/// numbered: first the arguments, then constants and results as they come.
struct Program {
  struct Input {
    std::vector<std::size_t> values;
    bool is_list;
  };

  struct Step {
    const Op* op;
    std::vector<Input> inputs;
    Attributes attributes;
    std::string device;
    std::size_t first_output;
    std::vector<std::size_t> last_uses = {};  ///< The values that nothing needs after it.
  };

  /// Throws for a body that is malformed, generic or recursive.
  explicit Program(const detail::FunctionState& function);

  /// Whether an output is the argument of the same number, unchanged.
  [[nodiscard]] bool passes_on(std::size_t position) const;

  std::vector<Tensor> constants;  ///< For each value; undefined for all but the constants.
  std::vector<Step> steps;
  std::vector<std::size_t> outputs;
};

/// Makes one of a replay's calls, in place of `dispatch`.
using StepRunner =
    std::function<std::vector<Tensor>(const Program::Step&, std::span<const Operand>)>;

/// Calls a function by dispatching its ops one by one, so that tapes and traces see them.
std::vector<Tensor> replay(const detail::FunctionState& function, std::span<const Tensor> inputs,
                           const StepRunner& run = {});

}  // namespace tenrill
