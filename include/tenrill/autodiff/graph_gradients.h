#pragma once

#include <tenrill/autodiff/gradient.h>
#include <tenrill/base/export.h>

#include <vector>

namespace tenrill {

/// Python's `tf.gradients`: adds to a Graph, built by hand or imported, the ops that compute the
/// gradient of the sum of the targets, and returns a symbolic tensor for each source. It needs no
/// tape and no GraphScope. A call, branch or loop on the way is run a second time, so one that
/// changes state or draws random numbers is refused.
TENRILL_API std::vector<Tensor> gradients(const GradientTargets& targets,
                                          const GradientSources& sources,
                                          const GradientOptions& options = {});

}  // namespace tenrill
