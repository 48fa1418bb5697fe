// The NumPy-style functions, by name.

#include <functional>
#include <map>
#include <tuple>

#include "c/values.h"

namespace tenrill::c {
namespace {

using Results = std::vector<Tensor>;
struct Applied {
  std::function<Results(Arguments&)> call;
  std::string usage;
};

using Functions = std::map<std::string, Applied, std::less<>>;
using Ints = std::vector<std::int64_t>;

// Parameters that are to be options.
struct OptionalDType {
  std::optional<DType> dtype;
};
struct OptionalAxis {
  std::optional<std::int64_t> axis;
};
struct SomeAxes {
  Axes axis;
};
struct AxisOrder {
  Axes order;
};
struct Rounding {
  int decimals = 0;
};
struct Convolving {
  SpatialSizes strides = 1;
  std::string padding = "valid";
  SpatialSizes dilations = 1;
};

template <class Options>
Options options_from(Arguments& arguments) {
  Options options;
#define TENRILL_OPTION(name) \
  if constexpr (requires { options.name; }) arguments.option(#name, options.name);
  // clang-format off
  TENRILL_OPTION(alpha) TENRILL_OPTION(approximate) TENRILL_OPTION(atol) TENRILL_OPTION(axis)
  TENRILL_OPTION(batch_dims) TENRILL_OPTION(columns) TENRILL_OPTION(ddof) TENRILL_OPTION(descending)
  TENRILL_OPTION(dilations) TENRILL_OPTION(dtype) TENRILL_OPTION(endpoint) TENRILL_OPTION(equal_nan)
  TENRILL_OPTION(exclusive) TENRILL_OPTION(k) TENRILL_OPTION(keepdims) TENRILL_OPTION(maxval)
  TENRILL_OPTION(mean) TENRILL_OPTION(minval) TENRILL_OPTION(padding) TENRILL_OPTION(reverse)
  TENRILL_OPTION(rtol) TENRILL_OPTION(stddev) TENRILL_OPTION(strides) TENRILL_OPTION(transpose_a)
  TENRILL_OPTION(transpose_b) TENRILL_OPTION(method) TENRILL_OPTION(antialias)
  TENRILL_OPTION(preserve_aspect_ratio) TENRILL_OPTION(channels) TENRILL_OPTION(decimals)
  TENRILL_OPTION(order) TENRILL_OPTION(seed);
  // clang-format on
#undef TENRILL_OPTION
  return options;
}

template <class T>
T parameter(Arguments& arguments) {
  if constexpr (std::is_aggregate_v<T>) {
    return options_from<T>(arguments);
  } else {
    return arguments.next<T>();
  }
}

// How many arguments there are, and the options' names: "1: axis keepdims".
template <class... Parameters>
std::string usage_of() {
  Arguments none(tenrill_values{});
  int count = 0;
  const auto note = [&]<class T>(std::type_identity<T>) {
    if constexpr (std::is_aggregate_v<T>) {
      options_from<T>(none);
    } else {
      ++count;
    }
  };
  (note(std::type_identity<Parameters>()), ...);
  std::string usage = fmt::format("{}:", count);
  for (const std::string_view option : none.known()) usage += fmt::format(" {}", option);
  return usage;
}

// Its aggregates are read from the options, and its other parameters from the arguments in order.
template <class Result, class... Parameters>
Applied applying(Result (*function)(Parameters...)) {
  const auto call = [function](Arguments& arguments) {
    const std::tuple<std::decay_t<Parameters>...> given{
        parameter<std::decay_t<Parameters>>(arguments)...};
    arguments.finish();
    return Results{std::apply(function, given)};
  };
  return {call, usage_of<std::decay_t<Parameters>...>()};
}

// C has one kind of float and of integer, so numbers with no tensor beside them go as in Python.
DType plain_dtype(std::initializer_list<Value> values) {
  DType dtype = DType::boolean;
  for (const Value& value : values) {
    if (!value.is_number()) return value.dtype();
    if (value.dtype() == DType::float64) dtype = DType::float32;
    if (value.dtype() == DType::int64 && dtype == DType::boolean) dtype = DType::int32;
  }
  return dtype;
}

Value settled(const Value& a, const Value& b) {
  return a.is_number() && b.is_number() ? a.to_tensor(plain_dtype({a, b})) : a;
}

Applied applying(Tensor (*function)(const Value&, const Value&)) {
  const auto call = [function](Arguments& arguments) {
    const auto a = arguments.next<Value>();
    const auto b = arguments.next<Value>();
    arguments.finish();
    return Results{function(settled(a, b), b)};
  };
  return {call, usage_of<Value, Value>()};
}

// clang-format off
#define TENRILL_APPLY(name) all.emplace(#name, applying(&tenrill::name));

void add_elementwise(Functions& all) {
  TENRILL_APPLY(add) TENRILL_APPLY(subtract) TENRILL_APPLY(multiply) TENRILL_APPLY(divide)
  TENRILL_APPLY(floor_divide) TENRILL_APPLY(mod) TENRILL_APPLY(pow) TENRILL_APPLY(maximum)
  TENRILL_APPLY(minimum) TENRILL_APPLY(clip) TENRILL_APPLY(atan2) TENRILL_APPLY(negative)
  TENRILL_APPLY(abs) TENRILL_APPLY(sign) TENRILL_APPLY(square) TENRILL_APPLY(reciprocal)
  TENRILL_APPLY(sqrt) TENRILL_APPLY(rsqrt) TENRILL_APPLY(exp) TENRILL_APPLY(expm1)
  TENRILL_APPLY(log) TENRILL_APPLY(log2) TENRILL_APPLY(log10) TENRILL_APPLY(log1p)
  TENRILL_APPLY(sin) TENRILL_APPLY(cos) TENRILL_APPLY(tan) TENRILL_APPLY(asin) TENRILL_APPLY(acos)
  TENRILL_APPLY(atan) TENRILL_APPLY(sinh) TENRILL_APPLY(cosh) TENRILL_APPLY(tanh) TENRILL_APPLY(erf)
  TENRILL_APPLY(floor) TENRILL_APPLY(ceil) TENRILL_APPLY(equal)
  TENRILL_APPLY(not_equal) TENRILL_APPLY(less) TENRILL_APPLY(less_equal) TENRILL_APPLY(greater)
  TENRILL_APPLY(greater_equal) TENRILL_APPLY(isclose) TENRILL_APPLY(allclose) TENRILL_APPLY(isnan)
  TENRILL_APPLY(isinf) TENRILL_APPLY(isfinite) TENRILL_APPLY(logical_and) TENRILL_APPLY(logical_or)
  TENRILL_APPLY(logical_xor) TENRILL_APPLY(logical_not) TENRILL_APPLY(relu) TENRILL_APPLY(sigmoid)
  TENRILL_APPLY(leaky_relu) TENRILL_APPLY(gelu) TENRILL_APPLY(silu) TENRILL_APPLY(softplus)
  TENRILL_APPLY(softmax) TENRILL_APPLY(log_softmax) TENRILL_APPLY(cast) TENRILL_APPLY(stop_gradient)
}

void add_along_axes(Functions& all) {
  TENRILL_APPLY(sum) TENRILL_APPLY(prod) TENRILL_APPLY(mean) TENRILL_APPLY(max) TENRILL_APPLY(min)
  TENRILL_APPLY(all) TENRILL_APPLY(any) TENRILL_APPLY(var) TENRILL_APPLY(std) TENRILL_APPLY(median)
  TENRILL_APPLY(logsumexp) TENRILL_APPLY(argmax) TENRILL_APPLY(argmin) TENRILL_APPLY(cumsum)
  TENRILL_APPLY(sort) TENRILL_APPLY(argsort) TENRILL_APPLY(unique) TENRILL_APPLY(argwhere)
  TENRILL_APPLY(shape) TENRILL_APPLY(reshape) TENRILL_APPLY(flatten) TENRILL_APPLY(expand_dims)
  TENRILL_APPLY(broadcast_to) TENRILL_APPLY(swapaxes) TENRILL_APPLY(moveaxis) TENRILL_APPLY(tile)
  TENRILL_APPLY(gather) TENRILL_APPLY(one_hot) TENRILL_APPLY(matmul) TENRILL_APPLY(dot)
  TENRILL_APPLY(outer) TENRILL_APPLY(max_pool2d) TENRILL_APPLY(avg_pool2d)
  TENRILL_APPLY(random::uniform) TENRILL_APPLY(random::normal) TENRILL_APPLY(random::randint)
  TENRILL_APPLY(image::decode_image) TENRILL_APPLY(image::resize)
}

#undef TENRILL_APPLY
// clang-format on

// Those that are overloaded, or whose optional parameters are no aggregate.
void add_adapted(Functions& all) {
  const auto add = [&](const char* name, auto function) { all.emplace(name, applying(+function)); };
  add("where", [](const Tensor& condition, const Value& a, const Value& b) {
    return where(condition, settled(a, b), b);
  });
  add("zeros", [](const Sizes& shape, OptionalDType options) {
    return zeros(shape, options.dtype.value_or(DType::float32));
  });
  add("ones", [](const Sizes& shape, OptionalDType options) {
    return ones(shape, options.dtype.value_or(DType::float32));
  });
  add("full", [](const Sizes& shape, const Value& value, OptionalDType options) {
    return full(shape, value, options.dtype.value_or(plain_dtype({value})));
  });
  add("arange",
      [](const Value& start, const Value& stop, const Value& step, OptionalDType options) {
        return arange(start, stop, step, options.dtype.value_or(plain_dtype({start, stop, step})));
      });
  add("linspace",
      [](const Value& start, const Value& stop, std::int64_t count, LinspaceOptions options) {
        options.dtype = options.dtype.value_or(plain_dtype({start, stop, 0.0}));
        return linspace(start, stop, count, options);
      });
  add("zeros_like",
      [](const Tensor& x, OptionalDType options) { return zeros_like(x, options.dtype); });
  add("ones_like",
      [](const Tensor& x, OptionalDType options) { return ones_like(x, options.dtype); });
  add("eye", [](std::int64_t rows, const EyeOptions& options) { return eye(rows, options); });
  add("squeeze", [](const Tensor& x, const SomeAxes& options) { return squeeze(x, options.axis); });
  add("transpose",
      [](const Tensor& x, const AxisOrder& options) { return transpose(x, options.order); });
  add("round", [](const Tensor& x, Rounding options) { return round(x, options.decimals); });
  add("concat", [](const Results& tensors, OptionalAxis options) {
    return concat(tensors, options.axis.value_or(0));
  });
  add("stack", [](const Results& tensors, OptionalAxis options) {
    return stack(tensors, options.axis.value_or(0));
  });
  add("unstack",
      [](const Tensor& x, OptionalAxis options) { return unstack(x, options.axis.value_or(0)); });
  add("split", [](const Tensor& x, std::int64_t parts, OptionalAxis options) {
    return split(x, parts, options.axis.value_or(0));
  });
  add("take_along_axis", [](const Tensor& x, const Tensor& indices, OptionalAxis options) {
    return take_along_axis(x, indices, options.axis.value_or(-1));
  });
  add("flip", [](const Tensor& x, const SomeAxes& options) { return flip(x, options.axis); });
  add("repeat", [](const Tensor& x, std::int64_t repeats, OptionalAxis options) {
    return repeat(x, repeats, options.axis);
  });
  add("einsum", [](const std::string& equation, const Results& operands) {
    return einsum(equation, operands);
  });
  add("top_k", [](const Tensor& x, std::int64_t k, OptionalAxis options) {
    const auto [values, indices] = top_k(x, k, options.axis.value_or(-1));
    return Results{values, indices};
  });
  add("pad", [](const Tensor& x, const Ints& before, const Ints& after, const Value& value) {
    if (before.size() != after.size()) fail("the two lists of widths differ in length");
    std::vector<std::pair<std::int64_t, std::int64_t>> widths(before.size());
    for (std::size_t i = 0; i < before.size(); ++i) widths[i] = {before[i], after[i]};
    return pad(x, widths, {.value = value});
  });
  add("conv2d", [](const Tensor& x, const Tensor& filter, const Convolving& options) {
    return conv2d(x, filter, {options.strides, options.padding, options.dilations});
  });
}

const Functions& functions() {
  static const Functions* const all = [] {
    auto* made = new Functions;
    add_elementwise(*made);
    add_along_axes(*made);
    add_adapted(*made);
    return made;
  }();
  return *all;
}

Results apply_by_name(const char* function, tenrill_values values) {
  const auto found = functions().find(need_text(function, "function"));
  if (found == functions().end()) {
    fail(
        ErrorCode::not_found,
        "no function \"{}\". tenrill_apply_names lists them, and tenrill_op runs TensorFlow's ops.",
        function);
  }
  Arguments arguments(values);
  try {
    return found->second.call(arguments);
  } catch (const Error& error) {
    const std::string_view name = found->first;
    if (std::string_view(error.what()).starts_with(name.substr(name.rfind(':') + 1))) throw;
    fail(error.code(), "{}: {}", name, error.what());
  }
}

}  // namespace

extern "C" {

tenrill_error* tenrill_apply(const char* function, tenrill_values arguments,
                             tenrill_tensor** result) {
  return give(__func__, result, [&] {
    Results results = apply_by_name(function, arguments);
    if (results.size() != 1)
      fail("{} has {} results. Call tenrill_apply_all.", function, results.size());
    return std::move(results[0]);
  });
}

tenrill_error* tenrill_apply_all(const char* function, tenrill_values arguments,
                                 tenrill_list** results) {
  return give(__func__, results, [&] { return list_of(apply_by_name(function, arguments)); });
}

tenrill_error* tenrill_apply_names(tenrill_list** names) {
  return give(__func__, names, [] {
    List list;
    for (const auto& [name, function] : functions()) list.entries.push_back({name, function.usage});
    return list;
  });
}

}  // extern "C"
}  // namespace tenrill::c
