#pragma once

#include <tenrill/core/dispatch.h>

#include <span>
#include <string>
#include <vector>

#include "core/op.h"

// What the graph layer implements for `dispatch`.
namespace tenrill {

/// Takes ops in place of running them.
class Tracer {
 public:
  /// Records a call that has been checked, and returns its symbolic outputs.
  virtual std::vector<Tensor> trace(const Op& op, std::span<const Operand> inputs,
                                    const Attributes& attributes) = 0;

  std::uint64_t serial = 0;  ///< A number that no other trace of a function has; 0 for a Graph.

 protected:
  ~Tracer() = default;
};

/// A function, as an op or as the value of an attribute.
class detail::Callee {
 public:
  /// Its name in the eager context, to which the first call adds it.
  [[nodiscard]] virtual const std::string& eager_name() const = 0;
  /// What it may do with the memory of each of its inputs.
  [[nodiscard]] virtual std::span<const InputUse> input_uses() const = 0;
  /// The greatest effect of any of its ops.
  [[nodiscard]] virtual Effect effect() const = 0;

 protected:
  ~Callee() = default;
};

/// The inside of an Attribute.
struct detail::AttributeAccess {
  using Functions = std::vector<std::shared_ptr<const Callee>>;

  static const Functions& functions(const Attribute& attribute) { return attribute.functions_; }

  static Attribute make(const proto::AttrValue& value, Functions functions = {}) {
    Attribute attribute;
    attribute.serialized_ = proto::serialize(value);
    attribute.functions_ = std::move(functions);
    return attribute;
  }
};

using detail::AttributeAccess;

}  // namespace tenrill
