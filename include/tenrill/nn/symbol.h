#pragma once

#include <tenrill/base/dtype.h>
#include <tenrill/base/export.h>
#include <tenrill/base/shape.h>
#include <tenrill/nn/detail.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace tenrill::nn {

/// Stands for a tensor while a functional model is put together, as a `KerasTensor` does. Calling
/// a layer on symbols gives symbols, and `Model(inputs, outputs)` makes a model of what is between.
class TENRILL_API Symbol {
 public:
  /// An undefined symbol.
  Symbol() = default;

  /// Whether it stands for anything.
  [[nodiscard]] bool defined() const noexcept { return node_ != nullptr; }
  /// The type of the elements.
  [[nodiscard]] DType dtype() const;
  /// The shape, whose first size is that of the batch and is usually unknown.
  [[nodiscard]] Shape shape() const;

 private:
  friend struct detail::SymbolAccess;

  std::shared_ptr<const detail::Node> node_;
  std::size_t index_ = 0;
};

/// Options of `Input`.
struct InputOptions {
  std::int64_t batch_size = Shape::unknown;  ///< Only stateful layers need it.
  DType dtype = DType::float32;              ///< What the model converts this input to.
  std::string name = {};                     ///< Matches it with a named tensor.
};

/// An input of a functional or sequential model.
class TENRILL_API Input final : public Symbol {
 public:
  /// `shape` is that of one sample, with -1 for a size that varies.
  explicit Input(const Shape& shape, const InputOptions& options = {});
};

/// The sum, as a step of the model.
TENRILL_API Symbol operator+(const Symbol& a, const Symbol& b);
/// The sum, as a step of the model.
TENRILL_API Symbol operator+(const Symbol& a, double b);
/// The sum, as a step of the model.
TENRILL_API Symbol operator+(double a, const Symbol& b);
/// The difference, as a step of the model.
TENRILL_API Symbol operator-(const Symbol& a, const Symbol& b);
/// The difference, as a step of the model.
TENRILL_API Symbol operator-(const Symbol& a, double b);
/// The difference, as a step of the model.
TENRILL_API Symbol operator-(double a, const Symbol& b);
/// The product, as a step of the model.
TENRILL_API Symbol operator*(const Symbol& a, const Symbol& b);
/// The product, as a step of the model.
TENRILL_API Symbol operator*(const Symbol& a, double b);
/// The product, as a step of the model.
TENRILL_API Symbol operator*(double a, const Symbol& b);
/// The quotient, as a step of the model.
TENRILL_API Symbol operator/(const Symbol& a, const Symbol& b);
/// The quotient, as a step of the model.
TENRILL_API Symbol operator/(const Symbol& a, double b);
/// The quotient, as a step of the model.
TENRILL_API Symbol operator/(double a, const Symbol& b);

}  // namespace tenrill::nn
