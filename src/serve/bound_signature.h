#pragma once

#include <tenrill/core/tensor_map.h>
#include <tenrill/serve/signature.h>

#include <memory>
#include <span>
#include <string_view>

#include "base/fail.h"
#include "serve/call_into.h"
#include "serve/runner.h"

namespace tenrill::detail {

/// One of a loaded model's signatures, which checks inputs and names outputs.
class BoundSignature {
 public:
  /// Whether "x" and "x:0" name the same input, as they do in a graph.
  enum class Names : bool { exact, of_graph };

  /// `defaults` has values for optional inputs whose nodes have no default of their own.
  BoundSignature(std::shared_ptr<const Runner> runner, std::size_t index, TensorMap defaults,
                 Names names);

  [[nodiscard]] const SignatureInfo& info() const { return info_; }
  [[nodiscard]] const Runner& runner() const { return *runner_; }
  /// Its place among the runner's signatures.
  [[nodiscard]] std::size_t index() const { return index_; }
  /// The input's place in `info().inputs`. Throws if there is none of that name.
  [[nodiscard]] std::size_t input_index(std::string_view name) const;
  [[nodiscard]] bool copies_input(std::size_t index) const;

  /// Checks `inputs`, and puts each in its place. `places` starts out null.
  void arrange(const TensorMap& inputs, std::span<const Tensor*> places) const;
  /// Puts defaults in the places that are null. Throws if an input is missing.
  void add_defaults(std::span<const Tensor*> places) const;
  /// Gives each result its name.
  [[nodiscard]] TensorMap named(std::span<Tensor> results) const;

  [[nodiscard]] TensorMap call(const TensorMap& inputs) const;
  void call(std::span<const NamedInput> inputs, std::span<Tensor> results) const;

 private:
  template <class Inputs>
  void place_all(const Inputs& inputs, std::span<const Tensor*> places) const;

  std::shared_ptr<const Runner> runner_;
  std::size_t index_;
  const SignatureInfo& info_;
  TensorMap defaults_;
  std::map<std::string, std::size_t, std::less<>> input_indices_;
};

/// The inside of a Signature.
struct SignatureAccess {
  static const BoundSignature& bound(const Signature& signature) { return *signature.bound_; }
};

}  // namespace tenrill::detail

namespace tenrill {

/// Runs `work`, and names the signature in any Error from it.
template <class Work>
decltype(auto) in_signature(const Signature& signature, const Work& work) {
  return with_context([&] { return fmt::format("signature \"{}\"", signature.name()); }, work);
}

}  // namespace tenrill
