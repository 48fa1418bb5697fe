#include "nn/remarks.h"

#include <tenrill/nn/layer.h>

#include "ops/common.h"

namespace tenrill::nn {

Remarks remarks_of(const Tensor& x) {
  const auto& remarks = TensorAccess::state(x).remarks;
  return remarks ? *remarks : Remarks{};
}

Tensor with_remarks(const Tensor& x, Remarks remarks) {
  // Others may hold `x`, and a tape must see where the new tensor came from.
  Tensor fresh = ops::run("Identity", {x});
  TensorAccess::state(fresh).remarks = std::make_unique<const Remarks>(std::move(remarks));
  return fresh;
}

Tensor mask_of(const Tensor& x) { return remarks_of(x).mask; }

Tensor with_mask(const Tensor& x, const Tensor& mask) {
  Remarks remarks = remarks_of(x);
  if (!mask.defined() && !remarks.mask.defined()) return x;
  remarks.mask = mask.defined() ? ops::convert(mask, DType::boolean) : mask;
  return with_remarks(x, std::move(remarks));
}

}  // namespace tenrill::nn
