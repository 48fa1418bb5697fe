#pragma once

#include <tenrill/core/tensor_map.h>

#include "distribute/strategy_state.h"

// How workers compare and pass on what they have. Each of these runs at once, even in a trace, is a
// collective of the workers, and does nothing in a lone process.
namespace tenrill::distribute {

/// Everyone's numbers, one worker after the other. Each has as many.
std::vector<double> gather_numbers(const StrategyState& strategy, const std::vector<double>& own);

/// Their sums, position by position.
std::vector<double> sum_numbers(const StrategyState& strategy, const std::vector<double>& own);

/// Whether it is true for some worker.
bool is_true_for_any(const StrategyState& strategy, bool own);

/// Throws "the workers' `what` differ", with the first line that differs from the chief's.
void require_same(const StrategyState& strategy, std::string_view what,
                  const std::vector<std::string>& lines);

/// Likewise if their numbers differ by more than rounding could cause. `advice` ends the message.
void require_close(const StrategyState& strategy, std::string_view what,
                   const std::vector<double>& numbers, std::string_view advice);

/// A line for each, with its dtype and its shape.
std::vector<std::string> lines_of(const std::vector<Variable>& variables);

/// Throws unless the workers' variables are alike and have about the same values.
void require_in_step(const StrategyState& strategy, const std::vector<Variable>& variables);

/// The chief's tensors, of any dtype, whatever the others pass.
TensorMap from_chief(const StrategyState& strategy, const TensorMap& own);

/// Gives every worker the chief's random stream.
void share_random_stream(const StrategyState& strategy);

}  // namespace tenrill::distribute
