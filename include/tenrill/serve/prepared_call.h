#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/serve/signature.h>

#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tenrill {

/// A signature with its names resolved once, for real-time loops. In a call, tenrill allocates
/// nothing but the results' handles. It keeps its model alive. Move-only, and for one thread at a
/// time.
class TENRILL_API PreparedCall {
 public:
  /// Takes `inputs` and gives `outputs`, in these orders. Empty is all of the signature's, in its
  /// order.
  explicit PreparedCall(const Signature& signature, const std::vector<std::string>& inputs = {},
                        const std::vector<std::string>& outputs = {});
  /// Takes over `other`, which throws if it is used afterwards.
  PreparedCall(PreparedCall&& other) noexcept;
  /// Lets go of this call and takes over `other`.
  PreparedCall& operator=(PreparedCall&& other) noexcept;
  PreparedCall(const PreparedCall&) = delete;
  PreparedCall& operator=(const PreparedCall&) = delete;
  /// Lets go of the last results and of the model.
  ~PreparedCall();

  /// Checks dtypes and shapes, and runs the model. The span lasts until the next call, whose inputs
  /// it may be; a Tensor copied from it lasts for good.
  std::span<const Tensor> operator()(std::span<const Tensor> inputs);
  /// As above, for inputs in braces: `call({x, y})`.
  std::span<const Tensor> operator()(std::initializer_list<Tensor> inputs) {
    return (*this)(std::span(inputs.begin(), inputs.size()));
  }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tenrill
