#pragma once

#include <tenrill/base/export.h>
#include <tenrill/core/tensor.h>
#include <tenrill/core/tensor_map.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenrill::data {

/// Tensors that belong together, such as images and their labels. They have an order, and each can
/// have a name. `auto [x, y] = item` takes apart an item of two.
class TENRILL_API Item {
 public:
  /// No tensors.
  Item() = default;
  /// One tensor.
  Item(Tensor tensor) : tensors_{std::move(tensor)} {}
  /// Tensors in braces.
  Item(std::initializer_list<Tensor> tensors) : tensors_(tensors) {}
  /// The elements of a vector.
  Item(std::vector<Tensor> tensors) : tensors_(std::move(tensors)) {}
  /// Named tensors, in the order of their names.
  Item(const TensorMap& tensors);
  /// Tensors with a name each, where an empty name is none. Throws if a name repeats.
  Item(std::vector<Tensor> tensors, std::vector<std::string> names);

  /// How many tensors it has.
  [[nodiscard]] std::size_t size() const noexcept { return tensors_.size(); }
  /// The tensors.
  [[nodiscard]] const std::vector<Tensor>& tensors() const noexcept { return tensors_; }
  /// A name for each tensor, or nothing if none has one.
  [[nodiscard]] const std::vector<std::string>& names() const noexcept { return names_; }

  /// The tensor at a position. Throws if there is none.
  [[nodiscard]] const Tensor& operator[](std::size_t position) const;
  /// The tensor of that name. Throws an Error that lists the names if there is none.
  [[nodiscard]] const Tensor& at(std::string_view name) const;

  /// The tensors, for `auto [x, y, weight] = item.unpack<3>()`. Throws unless there are `Count`.
  template <std::size_t Count>
  [[nodiscard]] std::array<Tensor, Count> unpack() const {
    require_size(Count);
    std::array<Tensor, Count> all;
    std::copy_n(tensors_.begin(), Count, all.begin());
    return all;
  }

  /// What `auto [x, y] = item` calls. Throws unless there are two tensors.
  template <std::size_t Position>
  [[nodiscard]] Tensor get() const {
    require_size(2);
    return tensors_[Position];
  }

 private:
  void require_size(std::size_t count) const;

  std::vector<Tensor> tensors_;
  std::vector<std::string> names_;
};

}  // namespace tenrill::data

/// @cond
/// An Item binds to two names.
template <>
struct std::tuple_size<tenrill::data::Item> : std::integral_constant<std::size_t, 2> {};

/// Each of them is a Tensor.
template <std::size_t Position>
struct std::tuple_element<Position, tenrill::data::Item> : std::type_identity<tenrill::Tensor> {};
/// @endcond
