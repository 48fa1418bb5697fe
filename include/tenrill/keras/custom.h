#pragma once

/// @file
/// Your own layer classes in Keras's files.

#include <tenrill/base/export.h>
#include <tenrill/nn/activation.h>
#include <tenrill/nn/layer.h>

#include <functional>
#include <string>
#include <string_view>

namespace tenrill::keras {

namespace detail {
class Fields;
}  // namespace detail

/// What a layer's `get_config` gave in Python. The loader sees to "name", "trainable" and "dtype",
/// and refuses the file if any other key was not asked for.
class TENRILL_API Config {
 public:
  /// Whether the key is there with a value other than None. It then need not be read.
  [[nodiscard]] bool has(std::string_view key) const;
  /// A value. `T` is bool, std::int64_t, double, std::string, a std::vector of one of the last
  /// three, Shape, Tensor, or nn's ActivationFunction, Initializer, Regularizer, Constraint or
  /// Layer.
  template <class T>
  [[nodiscard]] T get(std::string_view key) const;

 private:
  friend class detail::Fields;
  explicit Config(detail::Fields& fields) : fields_(&fields) {}

  detail::Fields* fields_;
};

/// Has every later load make the layers of a class by a function, which can also stand in for one
/// of Keras's. The name is the registered one, such as "my_package>Block", or the class's own.
TENRILL_API void register_layer(const std::string& class_name,
                                std::function<nn::Layer(const Config&)> make);

/// Lets `save` write a hand-written layer as that Python class, with the arguments in a JSON
/// object. One that was loaded needs no such call.
TENRILL_API void set_config(const nn::Layer& layer, const std::string& class_name,
                            std::string_view json = "{}");

}  // namespace tenrill::keras
