// What each of `keras.ops` computes.

#include <tenrill/ops/activations.h>
#include <tenrill/ops/gather.h>
#include <tenrill/ops/image.h>
#include <tenrill/ops/logic.h>
#include <tenrill/ops/products.h>

#include "keras/graph/operations.h"
#include "nn/layers/common.h"

namespace tenrill::keras {
namespace {

using nn::Tensors;
using In = const Operands&;
using Table = std::vector<OperationClass>;

Tensor floats(const Tensor& x) { return ops::is_floating(x.dtype()) ? x : nn::as_float(x); }
Tensor truths(const Tensor& x) { return ops::convert(x, DType::boolean); }
Tensor numbers(const Tensor& x) {
  return x.dtype() == DType::boolean ? ops::convert(x, DType::int32) : x;
}
Tensor unchanged(const Tensor& x) { return ops::run("Identity", {x}); }

using Unary = Tensor (*)(const Tensor&);

void add(Table& table, const char* name, const char* tf_names, const char* parameters,
         const std::function<Tensor(In)>& run) {
  table.push_back({name, tf_names, parameters, [run](In in) { return Tensors{run(in)}; }});
}

void add_elementwise(Table& table) {
  const auto unary = [&](const char* name, const char* tf_names, Unary run,
                         Unary prepare = floats) {
    add(table, name, tf_names, "x", [=](In in) { return run(prepare(in.tensor())); });
  };
  unary("numpy.Abs", "math.abs", abs, numbers);
  unary("numpy.Absolute", "", abs, numbers);
  unary("numpy.Negative", "math.negative", negative, numbers);
  unary("numpy.Sign", "math.sign", sign, numbers);
  unary("numpy.Square", "math.square", square, numbers);
  unary("numpy.LogicalNot", "math.logical_not", logical_not, truths);
  unary("numpy.Copy", "identity", unchanged, unchanged);
  unary("core.StopGradient", "stop_gradient", stop_gradient, unchanged);
  unary("numpy.Exp", "math.exp", exp);
  unary("numpy.Expm1", "math.expm1", expm1);
  unary("numpy.Log", "math.log", log);
  unary("numpy.Log1p", "math.log1p", log1p);
  unary("numpy.Log2", "", log2);
  unary("numpy.Log10", "", log10);
  unary("numpy.Sqrt", "math.sqrt", sqrt);
  unary("math.Rsqrt", "math.rsqrt", rsqrt);
  unary("math.Erf", "math.erf", erf);
  unary("numpy.Reciprocal", "math.reciprocal", reciprocal);
  unary("numpy.Sin", "math.sin", sin);
  unary("numpy.Cos", "math.cos", cos);
  unary("numpy.Tan", "math.tan", tan);
  unary("numpy.Sinh", "math.sinh", sinh);
  unary("numpy.Cosh", "math.cosh", cosh);
  unary("numpy.Tanh", "math.tanh", tanh);
  unary("numpy.Arcsin", "math.asin", asin);
  unary("numpy.Arccos", "math.acos", acos);
  unary("numpy.Arctan", "math.atan", atan);
  unary("numpy.Floor", "math.floor", floor);
  unary("numpy.Ceil", "math.ceil", ceil);
  unary("numpy.Isnan", "math.is_nan", isnan);
  unary("numpy.Isfinite", "math.is_finite", isfinite);
  unary("nn.Relu", "nn.relu", relu);
  unary("nn.Relu6", "nn.relu6", relu6);
  unary("nn.Selu", "nn.selu", selu);
  unary("nn.Silu", "nn.silu", silu);
  unary("nn.Softplus", "math.softplus", softplus);
  unary("nn.Softsign", "nn.softsign", softsign);
  unary("nn.LogSigmoid", "math.log_sigmoid", log_sigmoid);
  unary("nn.HardSigmoid", "", hard_sigmoid);
  unary("nn.HardSilu", "", hard_silu);
  unary("nn.Sigmoid", "math.sigmoid",
        [](const Tensor& x) { return nn::ActivationFunction("sigmoid")(x); });

  using Binary = Tensor (*)(const Value&, const Value&);
  const auto binary = [&](const char* name, const char* tf_names, Binary run,
                          Unary prepare = numbers) {
    add(table, name, tf_names, "x1|x x2|y", [=](In in) {
      const auto [a, b] = in.pair();
      return run(prepare(a), prepare(b));
    });
  };
  binary("numpy.Add", "__operators__.add math.add", tenrill::add);
  binary("numpy.Subtract", "math.subtract", subtract);
  binary("numpy.Multiply", "math.multiply", multiply);
  binary("numpy.Divide", "math.divide", divide, floats);
  binary("numpy.TrueDivide", "math.truediv", divide, floats);
  binary("numpy.DivideNoNan", "math.divide_no_nan", divide_no_nan, floats);
  binary("numpy.FloorDivide", "compat.v1.floor_div math.floordiv", floor_divide);
  binary("numpy.Mod", "math.floormod", mod);
  binary("numpy.Power", "math.pow", pow);
  binary("numpy.Maximum", "math.maximum", maximum);
  binary("numpy.Minimum", "math.minimum", minimum);
  binary("numpy.Arctan2", "", atan2, floats);
  binary("numpy.Equal", "math.equal __operators__.eq", equal);
  binary("numpy.NotEqual", "math.not_equal __operators__.ne", not_equal);
  binary("numpy.Less", "math.less", less);
  binary("numpy.LessEqual", "math.less_equal", less_equal);
  binary("numpy.Greater", "math.greater", greater);
  binary("numpy.GreaterEqual", "math.greater_equal", greater_equal);
  binary("numpy.LogicalAnd", "math.logical_and", logical_and, truths);
  binary("numpy.LogicalOr", "math.logical_or", logical_or, truths);
  binary("numpy.LogicalXor", "math.logical_xor", logical_xor, truths);
}

Tensor as_named_dtype(const Tensor& x, In in) {
  return in["dtype"].is_null() ? x : ops::convert(x, dtype_named(in["dtype"]));
}

void add_with_options(Table& table) {
  add(table, "core.Cast", "cast", "x ; dtype",
      [](In in) { return as_named_dtype(in.tensor(), in); });
  add(table, "core.ConvertToTensor", "convert_to_tensor", "x ; dtype !sparse !ragged !dtype_hint",
      [](In in) { return as_named_dtype(in.tensor(), in); });
  add(table, "numpy.ZerosLike", "zeros_like", "x ; dtype",
      [](In in) { return as_named_dtype(zeros_like(in.tensor()), in); });
  add(table, "numpy.OnesLike", "ones_like", "x ; dtype",
      [](In in) { return as_named_dtype(ones_like(in.tensor()), in); });
  add(table, "numpy.Round", "math.round", "x ; decimals", [](In in) {
    return round(in.tensor(), static_cast<int>(in.integer("decimals").value_or(0)));
  });
  add(table, "numpy.Clip", "clip_by_value", "x ; x_min|clip_value_min x_max|clip_value_max",
      [](In in) {
        const auto [x, low] = in.pair("x", "x_min");
        return clip(x, low, ops::convert(in.tensor("x_max"), x.dtype()));
      });
  add(table, "numpy.Where", "where", "condition x1|x x2|y", [](In in) {
    const auto [a, b] = in.pair();
    return where(truths(in.tensor("condition")), a, b);
  });
  add(table, "nn.LeakyRelu", "nn.leaky_relu", "x ; negative_slope|alpha",
      [](In in) { return leaky_relu(in.tensor(), {in.number("negative_slope", 0.2)}); });
  add(table, "nn.Elu", "nn.elu", "x ; alpha",
      [](In in) { return elu(in.tensor(), {in.number("alpha", 1)}); });
  add(table, "nn.Gelu", "nn.gelu", "x ; approximate",
      [](In in) { return gelu(in.tensor(), {in["approximate"] != false}); });
  add(table, "nn.Softmax", "nn.softmax", "x ; axis", [](In in) {
    const ops::Ints axes = in["axis"].is_null() ? ops::Ints{-1} : in.integers("axis");
    return axes == ops::Ints{-1} ? nn::ActivationFunction("softmax")(in.tensor())
                                 : nn::softmax_over(in.tensor(), axes);
  });
  add(table, "nn.LogSoftmax", "nn.log_softmax", "x ; axis",
      [](In in) { return log_softmax(in.tensor(), {in.integer("axis").value_or(-1)}); });
  add(table, "nn.OneHot", "", "x ; num_classes axis dtype !sparse", [](In in) {
    return as_named_dtype(one_hot(ops::convert(in.tensor(), DType::int64), in.needed("num_classes"),
                                  {.axis = in.integer("axis").value_or(-1)}),
                          in);
  });
  add(table, "nn.Normalize", "", "x ; axis order epsilon", [](In in) {
    if (in.integer("order").value_or(2) != 2) fail("only the order 2 is supported");
    const Tensor x = floats(in.tensor());
    const Tensor squares = sum(square(x), {.axis = in.axes(), .keepdims = true});
    return x * minimum(rsqrt(squares), 1 / in.number("epsilon", nn::epsilon));
  });
  add(table, "numpy.Matmul", "linalg.matmul",
      "x1|a x2|b ; !transpose_a !transpose_b !adjoint_a !adjoint_b !a_is_sparse !b_is_sparse "
      "!output_type",
      [](In in) { return std::apply([](const auto&... x) { return matmul(x...); }, in.pair()); });
  add(table, "numpy.Dot", "", "x1 x2", [](In in) { return std::apply(dot, in.pair()); });
  add(table, "numpy.Einsum", "", "operands ; subscripts",
      [](In in) { return einsum(function_name(in["subscripts"]), in.tensors("operands")); });
}

void add_reductions(Table& table) {
  using Reduce = Tensor (*)(const Tensor&, const ReduceOptions&);
  const auto reduction = [&](const char* name, const char* tf_names, Reduce run, Unary prepare) {
    add(table, name, tf_names, "x ; axis keepdims !initial !dtype",
        [=](In in) { return run(prepare(in.tensor()), {in.axes(), in["keepdims"] == true}); });
  };
  reduction("numpy.Sum", "math.reduce_sum", sum, numbers);
  reduction("numpy.Prod", "math.reduce_prod", prod, numbers);
  reduction("numpy.Mean", "math.reduce_mean", mean, floats);
  reduction("numpy.Max", "math.reduce_max", max, numbers);
  reduction("numpy.Amax", "", max, numbers);
  reduction("numpy.Min", "math.reduce_min", min, numbers);
  reduction("numpy.Amin", "", min, numbers);
  reduction("numpy.Any", "math.reduce_any", any, truths);
  reduction("numpy.All", "math.reduce_all", all, truths);
  reduction("math.Logsumexp", "math.reduce_logsumexp", logsumexp, floats);
  const Reduce variance = [](const Tensor& x, const ReduceOptions& over) {
    return var(x, {over.axis, over.keepdims});
  };
  reduction("numpy.Var", "math.reduce_variance", variance, floats);
  reduction(
      "numpy.Std", "math.reduce_std",
      [](const Tensor& x, const ReduceOptions& over) {
        return sqrt(var(x, {over.axis, over.keepdims}));
      },
      floats);
  for (const auto& [name, run] :
       {std::make_pair("numpy.Argmax", &argmax), {"numpy.Argmin", &argmin}}) {
    add(table, name, "", "x ; axis keepdims", [find = run](In in) {
      return ops::convert(find(in.tensor(), {in.integer("axis"), in["keepdims"] == true}),
                          DType::int32);
    });
  }
  add(table, "numpy.Cumsum", "", "x ; axis dtype",
      [](In in) { return cumsum(as_named_dtype(numbers(in.tensor()), in), {in.integer("axis")}); });
}

Tensor indexed(In in) {
  const Tensors none;
  std::vector<Index> indices;
  const Json& key = in["key"];
  for (const Json& each : key.is_array() ? key : Json::array({key})) {
    const Operands bounds(member(each, "config"), none);
    if (each.is_null()) {
      indices.emplace_back(newaxis);
    } else if (class_of(each) == "__ellipsis__") {
      indices.emplace_back(ellipsis);
    } else if (class_of(each) == "__slice__") {
      indices.emplace_back(Slice{bounds.integer("start"), bounds.integer("stop"),
                                 bounds.integer("step").value_or(1)});
    } else if (each.is_number_integer()) {
      indices.emplace_back(each.get<std::int64_t>());
    } else {
      indices.emplace_back(in.tensor_of(each));
    }
  }
  return in.tensor()(indices);
}

Tensor padded(In in) {
  const Tensor x = in.tensor();
  const ops::Ints ends = in.integers("pad_width");
  if (ends.size() > 2 && ends.size() != 2 * x.rank()) fail("pad_width lacks a pair for each axis");
  std::vector<std::pair<std::int64_t, std::int64_t>> widths;
  for (std::size_t i = 0; i < x.rank() && !ends.empty(); ++i)
    widths.emplace_back(ends[2 * i % ends.size()], ends[(2 * i + 1) % ends.size()]);
  const std::size_t mode = nn::Arguments("Pad").one_of(
      "mode", in["mode"].is_null() ? "constant" : function_name(in["mode"]),
      {"constant", "reflect", "symmetric"});
  PadOptions options{std::array{PadMode::constant, PadMode::reflect, PadMode::symmetric}.at(mode)};
  if (mode == 0 && !in["constant_values"].is_null())
    options.value = ops::convert(in.tensor("constant_values"), x.dtype());
  return pad(x, widths, options);
}

void add_rearranging(Table& table) {
  add(table, "numpy.GetItem", "__operators__.getitem", "x key|slice_spec ; !var", indexed);
  add(table, "numpy.Pad", "compat.v1.pad pad", "x constant_values ; pad_width|paddings mode",
      padded);
  add(table, "numpy.Reshape", "reshape", "x ; newshape|shape",
      [](In in) { return reshape(in.tensor(), in.integers("newshape")); });
  add(table, "numpy.Transpose", "compat.v1.transpose transpose", "x ; axes|perm !conjugate",
      [](In in) { return transpose(in.tensor(), in.axes("axes")); });
  add(table, "numpy.ExpandDims", "expand_dims", "x ; axis",
      [](In in) { return expand_dims(in.tensor(), in.integers("axis")); });
  add(table, "numpy.Squeeze", "compat.v1.squeeze squeeze", "x ; axis",
      [](In in) { return squeeze(in.tensor(), in.axes()); });
  add(table, "numpy.Flip", "reverse", "x ; axis",
      [](In in) { return flip(in.tensor(), in.axes()); });
  add(table, "numpy.Moveaxis", "", "x ; source destination",
      [](In in) { return moveaxis(in.tensor(), in.needed("source"), in.needed("destination")); });
  add(table, "numpy.Swapaxes", "", "x ; axis1 axis2",
      [](In in) { return swapaxes(in.tensor(), in.needed("axis1"), in.needed("axis2")); });
  add(table, "numpy.Roll", "roll", "x ; shift axis",
      [](In in) { return roll(in.tensor(), in.needed("shift"), in.integer("axis")); });
  add(table, "numpy.BroadcastTo", "broadcast_to", "x ; shape",
      [](In in) { return broadcast_to(in.tensor(), in.integers("shape")); });
  add(table, "numpy.Tile", "tile", "x ; repeats|multiples",
      [](In in) { return tile(in.tensor(), in.integers("repeats")); });
  add(table, "numpy.Repeat", "repeat", "x ; repeats axis",
      [](In in) { return repeat(in.tensor(), in.needed("repeats"), in.integer("axis")); });
  add(table, "numpy.Take", "", "x indices ; axis",
      [](In in) { return take(in.tensor(), in.tensor("indices"), in.integer("axis")); });
  add(table, "numpy.TakeAlongAxis", "", "x indices ; axis",
      [](In in) { return take_along_axis(in.tensor(), in.tensor("indices"), in.needed("axis")); });
  add(table, "numpy.Concatenate", "concat", "xs ; axis",
      [](In in) { return concat(in.tensors("xs"), in.integer("axis").value_or(0)); });
  add(table, "numpy.Stack", "stack", "x ; axis",
      [](In in) { return stack(in.tensors("x"), in.integer("axis").value_or(0)); });
  table.push_back({"core.Unstack", "unstack", "x ; num axis",
                   [](In in) { return unstack(in.tensor(), in.integer("axis").value_or(0)); }});
  table.push_back(
      {"numpy.Split", "split", "x ; indices_or_sections|num_or_size_splits axis !num", [](In in) {
         constexpr const char* where = "indices_or_sections";
         const std::int64_t axis = in.integer("axis").value_or(0);
         return in[where].is_number() ? split(in.tensor(), in.needed(where), axis)
                                      : split_at(in.tensor(), in.integers(where), axis);
       }});
  add(table, "image.Resize", "",
      "x ; size interpolation antialias !crop_to_aspect_ratio !pad_to_aspect_ratio fill_mode "
      "fill_value data_format",
      [](In in) {
        const auto word = [&](const char* name, const char* otherwise) {
          return in[name].is_null() ? otherwise : function_name(in[name]);
        };
        const nn::Layout layout(nn::Arguments("Resize"), word("data_format", "channels_last"));
        const ops::Ints size = in.integers("size");
        if (size.size() != 2) fail("size is {}; expected a height and a width", shown(in["size"]));
        return layout.from_last(image::resize(
            layout.to_last(in.tensor()), size[0], size[1],
            {.method = word("interpolation", "bilinear"), .antialias = in["antialias"] == true}));
      });
}

}  // namespace

std::span<const OperationClass> operation_classes() {
  static const Table* const table = [] {
    auto* all = new Table;
    add_elementwise(*all);
    add_with_options(*all);
    add_reductions(*all);
    add_rearranging(*all);
    return all;
  }();
  return *table;
}

}  // namespace tenrill::keras
