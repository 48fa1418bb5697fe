#pragma once

#include <tenrill/base/dtype.h>
#include <tenrill/base/export.h>
#include <tenrill/base/shape.h>
#include <tenrill/core/tensor.h>
#include <tenrill/core/tensor_map.h>
#include <tenrill/serve/profile.h>

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tenrill {

/// One input or output of a model.
struct TensorInfo {
  std::string name;              ///< Its key in a TensorMap.
  DType dtype = DType::float32;  ///< The dtype that it must have.
  Shape shape;                   ///< The shape that it must fit. Parts of it may be unknown.
  std::string graph_name;        ///< Its name in the graph, such as "StatefulPartitionedCall:0".
  bool optional = false;         ///< Whether it is an input that a call can leave out.
};

/// What a signature takes and gives. Inputs and outputs are sorted by name, with "y2" before "y10".
struct SignatureInfo {
  std::string name;                       ///< Such as "serving_default".
  std::vector<TensorInfo> inputs;         ///< What it takes.
  std::vector<TensorInfo> outputs;        ///< What it gives.
  std::vector<std::string> targets = {};  ///< The graph's operations that it runs for their effect.
};

namespace detail {
class BoundSignature;
struct SignatureAccess;
}  // namespace detail

/// One named way to call a Model. It is cheap to copy, keeps its model alive, and can be called
/// from many threads at once.
class TENRILL_API Signature {
 public:
  /// Signatures are never moved, so none is left empty.
  Signature(const Signature&) = default;
  /// Refers to what another signature does.
  Signature& operator=(const Signature&) = default;
  /// Lets go of the model.
  ~Signature() = default;

  /// Its name in the model.
  [[nodiscard]] const std::string& name() const;
  /// What it takes.
  [[nodiscard]] const std::vector<TensorInfo>& inputs() const;
  /// What it gives.
  [[nodiscard]] const std::vector<TensorInfo>& outputs() const;
  /// The input of that name. Throws an Error that lists the inputs if there is none.
  [[nodiscard]] const TensorInfo& input(std::string_view name) const;

  /// Whether borrowed memory is copied when it is passed as that input. That is so only where the
  /// model might keep or overwrite the input itself, say by assigning it to a variable.
  [[nodiscard]] bool copies_input(std::string_view name) const;

  /// Checks the names, dtypes and shapes of `inputs`, runs the model and returns every output.
  TensorMap operator()(const TensorMap& inputs = {}) const;

  /// Calls a signature that needs one input, without naming it.
  TensorMap operator()(const std::same_as<Tensor> auto& input) const {
    return call_with_only_input(input);
  }

  /// Does now what would make the first call slow, by calls on zeros with 1 for each open size.
  /// The model's state stays as it is.
  void warmup() const;
  /// As above, on inputs like the real ones. It throws if the model fails on them.
  void warmup(const TensorMap& inputs) const;

  /// Times each op of a call. It changes no state, unless the model runs as it was saved.
  [[nodiscard]] Profile profile(const TensorMap& inputs = {}) const;

 private:
  friend class Model;
  friend struct detail::SignatureAccess;
  explicit Signature(std::shared_ptr<const detail::BoundSignature> bound);
  [[nodiscard]] TensorMap call_with_only_input(const Tensor& input) const;

  std::shared_ptr<const detail::BoundSignature> bound_;
};

}  // namespace tenrill
