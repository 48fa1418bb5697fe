#pragma once

#include <tenrill/nn/initializers.h>

namespace tenrill::nn {

/// How many inputs and outputs a weight joins.
struct Fans {
  double in = 1;
  double out = 1;
};

/// The same initialiser, but one that scales the variance takes these fans and not the shape's.
Initializer with_fans(const Initializer& initializer, const Fans& fans);

}  // namespace tenrill::nn
