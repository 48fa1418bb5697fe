// Batch normalisation and local response normalisation.

#include <tenrill/ops/operators.h>

#include "autodiff/formula.h"
#include "autodiff/rules/rules.h"

namespace tenrill::rules {
namespace {

using Tensors = std::vector<Tensor>;

// A batch in the dtype of its statistics, which are its own in training and otherwise given.
class Batch {
 public:
  Batch(Recorded op, const Tensor& x, const Tensor& given_mean, const Tensor& given_variance)
      : is_training(flag(op, "is_training")) {
    const std::string format = text(op, "data_format");
    for (std::size_t axis = 0; axis < format.size(); ++axis) {
      const bool is_channels = format[axis] == 'C';
      kept_.push_back(is_channels ? -1 : 1);
      if (!is_channels) others_.push_back(static_cast<std::int64_t>(axis));
    }
    const Tensor wide = convert(x, given_mean.dtype());
    mean = is_training ? reduced("Mean", wide) : given_mean;
    const Tensor centred = wide - spread(mean);
    variance = is_training ? reduced("Mean", centred * centred) : given_variance;
    inverse_deviation = run("Rsqrt", {variance + op.attribute("epsilon").as<float>()});
    normalized = centred * spread(inverse_deviation);
  }

  [[nodiscard]] Tensor reduced(std::string_view reduction, const Tensor& x) const {
    return run(reduction, {x, index_vector(others_)});
  }
  [[nodiscard]] Tensor spread(const Tensor& by_channel) const {
    return run("Reshape", {by_channel, index_vector(kept_)});
  }

  bool is_training;
  Tensor mean;
  Tensor variance;
  Tensor inverse_deviation;
  Tensor normalized;

 private:
  Ints kept_;
  Ints others_;
};

// The result, and the running mean and variance.
Tensors forward_formula(Recorded op, const Tensors& in) {
  const Batch batch(op, in[0], in[3], in[4]);
  const Tensor y =
      convert(batch.normalized * batch.spread(in[1]) + batch.spread(in[2]), in[0].dtype());
  if (!batch.is_training) return {y, batch.mean, batch.variance};
  const Tensor count = convert(run("Size", {y}) / run("Size", {in[1]}), in[1].dtype());
  const Tensor unbiased = batch.variance * count / with_number("Maximum", count - 1, 1);
  const auto share = op.attribute("exponential_avg_factor").as<float>();
  if (share == 1) return {y, batch.mean, unbiased};
  return {y, in[3] * (1 - share) + batch.mean * share, in[4] * (1 - share) + unbiased * share};
}

// The gradients of the input, the scale and the offset.
Tensors backward_formula(Recorded op, const Tensors& in) {
  const Batch batch(op, in[1], in[3], in[4]);
  const Tensor dy = convert(in[0], in[2].dtype());
  const Tensor along = dy * batch.normalized;
  const auto average = [&](const Tensor& x) { return batch.spread(batch.reduced("Mean", x)); };
  const Tensor free = batch.is_training ? dy - average(dy) - batch.normalized * average(along) : dy;
  return {convert(free * batch.spread(in[2] * batch.inverse_deviation), in[1].dtype()),
          batch.reduced("Sum", along), batch.reduced("Sum", dy)};
}

Gradients batch_norm(Recorded op) {
  bool fits_kernel = text(op, "data_format") == "NHWC" && !op.needs(3) && !op.needs(4);
  for (std::size_t i = 1; i < op.outputs().size(); ++i)
    fits_kernel = fits_kernel && !op.sparse_grad(i).defined();
  if (!fits_kernel)
    return by_formula(op, [&](const Tensors& in) { return forward_formula(op, in); });
  const Tensors& statistics = flag(op, "is_training") ? op.outputs() : op.inputs();
  std::vector<Operand> operands = {op.grad(), op.input(0), op.input(1), statistics[3],
                                   statistics[4]};
  if (op.outputs().size() > operands.size()) operands.emplace_back(op.outputs().back());
  const Tensors found =
      dispatch(std::string(op.type()).insert(std::string_view("FusedBatchNorm").size(), "Grad"),
               operands, forwarded(op, {"epsilon", "is_training"}));
  return {found[0], found[1], found[2]};
}

constexpr Rule normalization_table[] = {
    {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", batch_norm},
    {"FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3",
     [](Recorded op) {
       return by_formula(op, [&](const Tensors& in) { return backward_formula(op, in); });
     }},
    {"LRN",
     [](Recorded op) {
       return run("LRNGrad", {op.grad(), op.input(), op.output()},
                  forwarded(op, {"depth_radius", "bias", "alpha", "beta"}));
     }},
};

}  // namespace

std::span<const Rule> normalization_rules() { return normalization_table; }

}  // namespace tenrill::rules
