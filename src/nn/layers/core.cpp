#include <tenrill/nn/layers/core.h>

#include "nn/layers/common.h"
#include "nn/recipe.h"

namespace tenrill::nn {

Dense::Dense(std::int64_t units, const DenseOptions& options)
    : BuiltInLayer({
          .kind = "Dense",
          .name = options.name,
          .masks = Masks::kept,
          .activity_regularizer = options.activity_regularizer,
          .build = [=](Site& site) -> Forward {
            site.require_min_rank(2);
            const Variable kernel = make_kernel(site, {site.fixed_size(-1), units}, options);
            const Variable bias = make_bias(site, {units}, options);
            return [=](const Call& call) {
              return Tensors{options.activation(biased(projected(call.x(), kernel), bias))};
            };
          },
      }) {
  Arguments("Dense").positive("units", units);
  remember(*this, units, options);
}

Embedding::Embedding(std::int64_t input_dim, std::int64_t output_dim,
                     const EmbeddingOptions& options)
    : BuiltInLayer({
          .kind = "Embedding",
          .name = options.name,
          .masks = Masks::chosen,
          .casting = Casting::none,
          .activity_regularizer = options.activity_regularizer,
          .build = [=](Site& site) -> Forward {
            const Variable table =
                site.weight("embeddings", {input_dim, output_dim},
                            {options.embeddings_initializer, true, options.embeddings_regularizer,
                             options.embeddings_constraint});
            return [=](const Call& call) {
              const Tensor& x = call.x();
              const Tensor rows =
                  table.gather(x.dtype() == DType::int32 ? x : ops::convert(x, DType::int64));
              return Tensors{options.mask_zero ? with_mask(rows, x != 0) : rows};
            };
          },
      }) {
  const Arguments check("Embedding");
  check.positive("input_dim", input_dim);
  check.positive("output_dim", output_dim);
  remember(*this, input_dim, output_dim, options);
}

Masking::Masking(const MaskingOptions& options)
    : BuiltInLayer({
          .kind = "Masking",
          .name = options.name,
          .masks = Masks::chosen,
          .build = computing([=](const Tensor& x) {
            const Tensor mask = any(x != options.mask_value, {.axis = -1});
            return with_mask(zeroed_where_masked(x, mask), mask);
          }),
      }) {
  remember(*this, options);
}

Lambda::Lambda(std::function<Tensor(const Tensor&)> function, const LayerOptions& options)
    : BuiltInLayer({
          .kind = "Lambda",
          .name = options.name,
          .masks = Masks::chosen,
          .casting = Casting::floats,
          .build = computing(std::move(function)),
      }) {}

Lambda::Lambda(std::function<Tensor(const Tensors&)> function, const LayerOptions& options)
    : BuiltInLayer({
          .kind = "Lambda",
          .name = options.name,
          .masks = Masks::chosen,
          .casting = Casting::floats,
          .max_inputs = any_number,
          .build = [function = std::move(function)](Site& /*site*/) -> Forward {
            return [function](const Call& call) { return Tensors{function(call.inputs)}; };
          },
      }) {}

Identity::Identity(const LayerOptions& options)
    : BuiltInLayer({
          .kind = "Identity",
          .name = options.name,
          .masks = Masks::chosen,
          .casting = Casting::floats,
          .max_inputs = any_number,
          .build = [](Site& /*site*/) -> Forward {
            return [](const Call& call) { return call.inputs; };
          },
      }) {
  remember(*this, options);
}

}  // namespace tenrill::nn
