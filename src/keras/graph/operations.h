#pragma once

#include <span>

#include "keras/config/context.h"

// The steps of a functional model that are no layers: `keras.ops`, and Keras 2's TensorFlow ops.
namespace tenrill::keras {

/// What an operation is given, by Keras 3's names for its parameters.
class Operands {
 public:
  /// In `values`, `{"__input__": n}` stands for one of `inputs`.
  Operands(const Json& values, const nn::Tensors& inputs) : values_(values), inputs_(inputs) {}

  /// Null if it was left out.
  const Json& operator[](std::string_view name) const { return member(values_, name); }
  [[nodiscard]] Tensor tensor(std::string_view name = "x") const;
  [[nodiscard]] nn::Tensors tensors(std::string_view name) const;
  /// Two of them in one dtype, by Keras's rules.
  [[nodiscard]] std::pair<Tensor, Tensor> pair(std::string_view a = "x1",
                                               std::string_view b = "x2") const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view name) const;
  /// Throws if it was left out.
  [[nodiscard]] std::int64_t needed(std::string_view name) const;
  [[nodiscard]] ops::Ints integers(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name, double otherwise) const;
  [[nodiscard]] Axes axes(std::string_view name = "axis") const;
  [[nodiscard]] Tensor tensor_of(const Json& value) const;

 private:
  const Json& values_;
  const nn::Tensors& inputs_;
};

struct OperationClass {
  const char* name;      ///< Keras 3's, after its module under keras.src.ops: "numpy.Add".
  const char* tf_names;  ///< Those of the same function in Keras 2's files, parted by spaces.
  /// The parameters of its call, and then after ";" those of its config. Any after "|" are
  /// TensorFlow's names for the one before. One that starts with "!" must be None or False.
  const char* parameters;
  std::function<nn::Tensors(const Operands&)> run;
};

std::span<const OperationClass> operation_classes();

bool is_operation(const Json& entry);

/// A step for one call of an operation, and the tensors in that call, which are the step's inputs.
/// Throws if the operation or one of its arguments is unknown.
std::pair<nn::Layer, Json> operation_from(const Json& entry, const Json& call);

/// The entry of such a step, or of arithmetic on symbols, given its inputs as they are serialized.
Json operation_entry(const nn::Layer& step, const Json& inputs);

}  // namespace tenrill::keras
