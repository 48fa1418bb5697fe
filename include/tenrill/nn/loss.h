#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/nn/detail.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tenrill::nn {

/// Gives a value for each sample, from its labels and its predictions.
using SampleFunction = std::function<Tensor(const Tensor& y_true, const Tensor& y_pred)>;

/// Options of the losses that have none of their own.
struct LossOptions {
  /// How the samples' losses become one: "sum_over_batch_size" or "mean", which are the same,
  /// "mean_with_sample_weight", "sum" or "none".
  std::string reduction = "sum_over_batch_size";
};

/// What training minimises. Labels must have the predictions' shape, but for a last axis of size 1:
/// they are never broadcast.
class TENRILL_API Loss : public detail::Remembering {
 public:
  /// One of Keras's by its name, such as "mse" or "sparse_categorical_crossentropy".
  template <tenrill::detail::Text T>
  Loss(const T& name) : Loss(named(tenrill::detail::as_text(name))) {}
  /// Your own, from a SampleFunction of float32 tensors. Their shapes are yours to check.
  template <class F>
    requires std::is_invocable_r_v<Tensor, const F&, const Tensor&, const Tensor&> &&
             (!std::is_base_of_v<Loss, F>) && (!std::is_same_v<F, Tensor>)
  Loss(F function, const LossOptions& options = {}) : Loss(custom(std::move(function), options)) {}

  /// The loss of a batch. Weights go with the leading axes. Masked steps do not count.
  Tensor operator()(const Tensor& y_true, const Tensor& y_pred,
                    const Tensor& sample_weight = {}) const;
  /// Its name, such as "mean_squared_error".
  [[nodiscard]] std::string name() const;

 protected:
  /// For the built-in losses.
  explicit Loss(detail::LossDefinition definition);

 private:
  friend struct detail::LossAccess;

  static Loss named(std::string_view name);
  static Loss custom(SampleFunction function, const LossOptions& options);

  std::shared_ptr<const detail::LossDefinition> definition_;
};

}  // namespace tenrill::nn
