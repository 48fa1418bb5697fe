#pragma once

#include "serve/optimizer/dataflow.h"

// Rough costs, from shapes alone. A size that is unknown counts as 1, the batch that latency is
// about.
namespace tenrill::optimizer {

/// The multiplications of a convolution or a matrix product; 0 for other nodes.
double multiplications_of(const Node& node);

/// What a call of an entry costs, in microseconds on one core.
struct Cost {
  std::size_t ops = 0;
  double total = 0;
  double dearest_op = 0;
  double side_by_side = 0;     ///< What running independent ops at once could save.
  bool has_functions = false;  ///< Whether loops or branches remain, which are not counted.
  bool is_fixed = true;        ///< Whether no input has an unknown size.
  bool follows_inputs = true;  ///< Whether the inputs' sizes seem to settle all others.
};

Cost estimate(const Entry& entry);

}  // namespace tenrill::optimizer
