// Between tensors and tf.Example.

#include <tenrill/data/tfrecord.h>

#include <algorithm>

#include "base/sizes.h"
#include "core/thread_state.h"
#include "data/stage.h"
#include "ops/common.h"

namespace tenrill::data {
namespace {

// What ParseExampleV2 takes as the default. An empty one makes the feature required.
Tensor feature_default(const Feature& feature) {
  const auto& [name, dtype, shape, missing] = feature;
  if (dtype != DType::float32 && dtype != DType::int64 && dtype != DType::string) {
    fail("got the dtype {}; an example holds float32, int64 or string", to_string(dtype));
  }
  const bool varies = shape.has_rank() && shape.rank() > 0 && shape[0] == Shape::unknown;
  const Shape fixed = varies ? row_shape(shape) : shape;
  if (!fixed.is_fully_defined() || checked_byte_size(1, fixed) == 0) {
    fail("got the shape {}; expected sizes above 0, of which only the first can be unknown",
         to_string(shape));
  }
  Tensor value = missing ? missing->to_tensor(dtype)
                         : (dtype == DType::string ? Value("") : Value(0)).to_tensor(dtype);
  ops::require(value.shape() == Shape() || (!varies && value.shape() == shape), value,
               varies ? "a scalar for .missing" : "a scalar or the feature's shape for .missing");
  if (varies) return value;
  return ops::run("BroadcastTo", {value, ops::index_vector(missing ? shape.dims() : ops::Ints{0})});
}

void set_feature(Example& example, const std::string& name, const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  if (dtype == DType::string) {
    example.set_strings(name, tensor.to_vector<std::string>());
  } else if (ops::is_floating(dtype) && dtype != DType::float64) {
    example.set_floats(name, ops::convert(tensor, DType::float32).to_vector<float>());
  } else if (dtype == DType::boolean || (ops::is_integer(dtype) && dtype != DType::uint64)) {
    example.set_ints(name, ops::convert(tensor, DType::int64).to_vector<std::int64_t>());
  } else {
    fail("\"{}\" is {}, which an example cannot hold exactly. Cast it to float32 or int64.", name,
         to_string(dtype));
  }
}

}  // namespace

Item parse_example(const Tensor& serialized, const std::vector<Feature>& features) {
  return with_context("data::parse_example", [&] {
    ops::require(serialized.dtype() == DType::string && ops::rank_of(serialized) <= 1, serialized,
                 "a string scalar or vector");
    if (features.empty()) fail("got no features; expected one or more");
    std::vector<std::string> names;
    std::vector<Tensor> defaults;
    std::vector<Shape> shapes;
    for (const Feature& feature : features) {
      if (feature.name.empty() || std::ranges::count(names, feature.name) != 0) {
        fail("the name \"{}\" is empty or repeated; expected names that differ", feature.name);
      }
      names.push_back(feature.name);
      defaults.push_back(with_context(fmt::format("feature \"{}\"", feature.name),
                                      [&] { return feature_default(feature); }));
      shapes.push_back(feature.shape);
    }
    const Tensor none = Tensor::copy(std::vector<std::string>(), {0});
    const std::vector<DType> no_dtypes;
    return Item(
        dispatch("ParseExampleV2",
                 {serialized, none, none, Tensor::copy(names, {names.size()}), none, defaults},
                 {{"num_sparse", 0},
                  {"sparse_types", no_dtypes},
                  {"ragged_value_types", no_dtypes},
                  {"ragged_split_types", no_dtypes},
                  {"dense_shapes", shapes}}),
        names);
  });
}

Example to_example(const Item& item) {
  return with_context("data::to_example", [&] {
    const HostScope on_host;
    Example example;
    for (std::size_t i = 0; i < item.size(); ++i) {
      if (item.names().empty() || item.names()[i].empty()) {
        fail("tensor {} has no name; expected a name for each, as a TensorMap gives", i);
      }
      set_feature(example, item.names()[i], item[i]);
    }
    return example;
  });
}

}  // namespace tenrill::data
