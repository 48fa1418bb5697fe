#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "graph/body.h"

namespace tenrill {

/// Traced alternatives, of which a tensor chooses one.
class Branches {
 public:
  struct Branch {
    FunctionBody body;
    std::vector<Tensor> results;  ///< In the end, as many as the others have, of the same dtypes.
  };

  /// Traces one more.
  Branch& add(const std::function<std::vector<Tensor>()>& work);

  /// The results of the branch that `selector` chooses. A bool chooses the first of two if it is
  /// true. An int32 is a branch's number, and chooses the last if it is out of range.
  /// `known` says more of the shapes of the last results than the branches agree on.
  std::vector<Tensor> run(const Tensor& selector, std::span<const Shape> known = {});

 private:
  std::vector<std::unique_ptr<Branch>> branches_;
};

}  // namespace tenrill
