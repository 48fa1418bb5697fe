#pragma once

#include <tenrill/nn/layer.h>

#include <functional>
#include <limits>
#include <map>

#include "ops/common.h"

// How a built-in layer is written: its constructor gives a blueprint, whose builder makes the
// weights for the first inputs and returns the function that computes with them.
namespace tenrill::nn {

using Tensors = std::vector<Tensor>;

/// One call of a layer.
struct Call {
  const Tensors& inputs;
  const CallOptions& options;
  bool training;
  bool frozen;

  [[nodiscard]] const Tensor& x() const { return inputs.front(); }
};

using Forward = std::function<Tensors(const Call&)>;

/// What the first input of every call must be like, so that nothing is broadcast by mistake.
struct InputRules {
  std::int64_t min_rank = 0;
  std::int64_t max_rank = std::numeric_limits<std::int64_t>::max();
  std::map<std::int64_t, std::int64_t> sizes;

  void check(const Shape& shape) const;
};

/// Draws the seeds that Keras's SeedGenerator would.
class SeedCounter {
 public:
  explicit SeedCounter(Variable state) : state_(std::move(state)) {}
  [[nodiscard]] Tensor next() const;

 private:
  Variable state_;
};

/// A layer while it is being built.
class Site {
 public:
  Site(const Layer& layer, const std::vector<Shape>& shapes) : layer_(layer), shapes_(shapes) {}

  [[nodiscard]] const std::vector<Shape>& shapes() const { return shapes_; }
  [[nodiscard]] std::int64_t rank() const;
  /// These hold for this input and for later ones.
  void require_rank(std::int64_t rank);
  void require_min_rank(std::int64_t rank);
  /// The first input's size along an axis, which must be known and cannot change afterwards.
  std::int64_t fixed_size(std::int64_t axis);

  Variable weight(std::string_view name, const Shape& shape, const WeightOptions& options);
  /// Lists a variable of any dtype among the weights that training leaves alone.
  void untrained(std::string_view name, const Variable& variable);
  /// A zeroed state that lasts from call to call.
  Variable recurrent_state(std::string_view name, const Shape& shape);
  SeedCounter seeds(std::optional<std::int64_t> seed);
  /// Registers a layer within this one.
  Layer part(std::string_view key, const Layer& layer);

 private:
  const Layer& layer_;
  const std::vector<Shape>& shapes_;
};

using Builder = std::function<Forward(Site&)>;

/// What becomes of inputs that are not float32.
enum class Casting : std::uint8_t {
  numbers,  ///< They are converted, as a layer that computes needs.
  floats,   ///< Only other floats are.
  none,
};

/// What a layer does with its first input's mask.
enum class Masks : std::uint8_t {
  dropped,
  kept,    ///< Its outputs get it, unless they have their own.
  chosen,  ///< Its outputs have the masks that it gave them.
};

/// Which of CallOptions' rarer members a layer has a use for.
enum class Extras : std::uint8_t { none, initial_state, attention };

constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

/// A layer within another.
struct Part {
  std::string key;
  Layer layer;
};

using detail::Blueprint;

struct detail::Blueprint {
  std::string kind = {};
  std::string name = {};
  Masks masks = Masks::dropped;
  Casting casting = Casting::numbers;
  std::size_t min_inputs = 1;
  std::size_t max_inputs = 1;
  Extras extras = Extras::none;
  Regularizer activity_regularizer = {};
  std::vector<Part> parts = {};
  Builder build = {};
};

/// The builder of a layer that has no weights and one input and output.
Builder computing(std::function<Tensor(const Tensor&)> function);

/// Checks of a constructor's arguments, whose messages start with the class's name.
class Arguments {
 public:
  explicit Arguments(std::string kind) : kind_(std::move(kind)) {}

  void positive(const char* name, auto value) const {
    if (!(value > 0)) fail("{}: {} is {}; expected more than 0", kind_, name, value);
  }
  void not_negative(const char* name, auto value) const {
    if (!(value >= 0)) fail("{}: {} is {}; expected 0 or more", kind_, name, value);
  }
  void fraction(const char* name, double value) const;
  /// The position of `value` among `choices`.
  std::size_t one_of(const char* name, std::string_view value,
                     std::initializer_list<std::string_view> choices) const;
  [[nodiscard]] const std::string& kind() const { return kind_; }

 private:
  std::string kind_;
};

}  // namespace tenrill::nn
