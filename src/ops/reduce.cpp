#include <tenrill/ops/creation.h>
#include <tenrill/ops/math.h>
#include <tenrill/ops/operators.h>
#include <tenrill/ops/reduce.h>
#include <tenrill/ops/reshape.h>
#include <tenrill/ops/sort.h>

#include <algorithm>
#include <limits>

#include "ops/along.h"
#include "ops/elementwise.h"
#include "ops/layout.h"

namespace tenrill {

using namespace ops;

namespace {

Tensor fold(const char* op, const Tensor& x, const ReduceOptions& options) {
  Tensor axes;
  if (x.shape().has_rank()) {
    axes = int32_vector(resolve(options.axis, rank_of(x)));
  } else if (options.axis.is_all()) {
    axes = run("Range", {int32_scalar(0), run("Rank", {x}), int32_scalar(1)});
  } else {
    axes = int32_vector(options.axis.list());
  }
  return options.keepdims ? run(op, {x, axes}, {{"keep_dims", true}}) : run(op, {x, axes});
}

// `work` in a dtype that is wide enough for a total.
template <class Work>
Tensor total(const char* name, const Tensor& x, Work work) {
  return unary(name, x, kind::plain, [&](const Tensor& t) {
    if (size_of(t.dtype()) >= 4 || is_floating(t.dtype()))
      return convert(work(widened(t)), t.dtype());
    return work(convert(t, is_unsigned(t.dtype()) ? DType::uint64 : DType::int64));
  });
}

// `work` in at least float32. A real result is rounded to the precision of `x`.
template <class Work>
Tensor statistic(const char* name, const Tensor& x, unsigned kinds, Work work) {
  return unary(name, x, kinds, [&](const Tensor& t) {
    const Tensor number = inexact(t);
    const Tensor result = work(widened(number));
    return is_complex(t.dtype()) ? result : convert(result, number.dtype());
  });
}

Dim count_along(const Tensor& x, const Ints& axes) {
  Dim count = 1;
  for (const std::int64_t axis : axes) count = count * dim(x, axis);
  return count;
}

// TensorFlow gives the dtype's lowest or highest value for no elements.
Tensor extreme(const char* name, bool highest, const Tensor& x, const ReduceOptions& options) {
  return unary(name, x, kind::ordered, [&](const Tensor& t) {
    const Tensor some = nonempty(t, resolve(options.axis, rank_of(t)));
    if (t.dtype() == DType::boolean) return fold(highest ? "Any" : "All", some, options);
    return fold(highest ? "Max" : "Min", some, options);
  });
}

Tensor locate(const char* name, bool highest, const Tensor& x, const ArgOptions& options) {
  return unary(name, x, kind::ordered, [&](const Tensor& t) {
    auto [values, axis] = along_or_flat(t, options.axis);
    values = nonempty(values, {axis});
    const bool has_nan = is_floating(t.dtype());
    if (has_nan) {
      // The kernel passes over NaN, and over an infinity at the wrong end.
      const Tensor best = fold(highest ? "Max" : "Min", values, {.axis = axis, .keepdims = true});
      values = logical_or(values == best, isnan(values));
    }
    Tensor found = run(highest || has_nan ? "ArgMax" : "ArgMin", {values, int32_scalar(axis)});
    if (!options.keepdims) return found;
    return options.axis ? expand_dims(found, axis) : with_dims(found, Dims(t.rank(), 1));
  });
}

Tensor variance(const Tensor& x, const VarianceOptions& options) {
  const Dim count = count_along(x, resolve(options.axis, rank_of(x)));
  const Tensor offset = x - mean(x, {.axis = options.axis, .keepdims = true});
  const Tensor squares = square(is_complex(x.dtype()) ? abs(offset) : offset);
  return fold("Sum", squares, {.axis = options.axis, .keepdims = options.keepdims}) /
         convert(larger(count - options.ddof, 0).tensor(), squares.dtype());
}

Tensor middle(const Tensor& x, const ReduceOptions& options) {
  const Ints axes = resolve(options.axis, rank_of(x));
  Ints order;
  Dims lines;
  Dims result;
  for (const std::int64_t axis : every_axis(rank_of(x))) {
    if (std::ranges::count(axes, axis) == 0) {
      order.push_back(axis);
      lines.push_back(dim(x, axis));
      result.push_back(lines.back());
    } else if (options.keepdims) {
      result.emplace_back(1);
    }
  }
  order.insert(order.end(), axes.begin(), axes.end());
  const Dim count = count_along(x, axes);
  const Tensor sorted = sort(with_dims(transpose(x, order), Dims{product(lines), count}));
  const Tensor centre = mean(cut(sorted, 1, (count - 1) / 2, count / 2 + 1), {.axis = 1});
  const Tensor has_nan = any(isnan(sorted), {.axis = 1});
  return with_dims(choose(has_nan, std::numeric_limits<double>::quiet_NaN(), centre), result);
}

Tensor scan(const char* name, const char* op, const Tensor& x, const CumulativeOptions& options) {
  return total(name, x, [&](const Tensor& t) {
    const auto [values, axis] = along_or_flat(t, options.axis);
    return run(op, {values, int32_scalar(axis)},
               {{"exclusive", options.exclusive}, {"reverse", options.reverse}});
  });
}

}  // namespace

Tensor sum(const Tensor& x, const ReduceOptions& options) {
  return total("sum", x, [&](const Tensor& t) { return fold("Sum", t, options); });
}

Tensor prod(const Tensor& x, const ReduceOptions& options) {
  return total("prod", x, [&](const Tensor& t) { return fold("Prod", t, options); });
}

Tensor mean(const Tensor& x, const ReduceOptions& options) {
  return statistic("mean", x, kind::plain, [&](const Tensor& t) {
    if (!is_complex(t.dtype())) return fold("Mean", t, options);
    // The complex kernel gives 0 for no elements.
    return complex(fold("Mean", real(t), options), fold("Mean", imag(t), options));
  });
}

Tensor max(const Tensor& x, const ReduceOptions& options) {
  return extreme("max", true, x, options);
}

Tensor min(const Tensor& x, const ReduceOptions& options) {
  return extreme("min", false, x, options);
}

Tensor all(const Tensor& x, const ReduceOptions& options) {
  return with_context("all", [&] { return fold("All", truth(x), options); });
}

Tensor any(const Tensor& x, const ReduceOptions& options) {
  return with_context("any", [&] { return fold("Any", truth(x), options); });
}

Tensor count_nonzero(const Tensor& x, const ReduceOptions& options) {
  return with_context("count_nonzero",
                      [&] { return fold("Sum", convert(truth(x), DType::int64), options); });
}

Tensor var(const Tensor& x, const VarianceOptions& options) {
  return statistic("var", x, kind::plain, [&](const Tensor& t) { return variance(t, options); });
}

Tensor std(const Tensor& x, const VarianceOptions& options) {
  return statistic("std", x, kind::plain,
                   [&](const Tensor& t) { return sqrt(variance(t, options)); });
}

Tensor median(const Tensor& x, const ReduceOptions& options) {
  return statistic("median", x, kind::ordered, [&](const Tensor& t) { return middle(t, options); });
}

Tensor logsumexp(const Tensor& x, const ReduceOptions& options) {
  return statistic("logsumexp", x, kind::ordered, [&](const Tensor& t) {
    const Tensor top = fold("Max", t, {.axis = options.axis, .keepdims = true});
    const Tensor shift = stop_gradient(choose(isfinite(top), top, 0));
    const Tensor shifted = log(fold("Sum", exp(t - shift), options));
    return shifted + run("Reshape", {shift, shape_vector(shifted)});
  });
}

Tensor nansum(const Tensor& x, const ReduceOptions& options) {
  return total("nansum", x,
               [&](const Tensor& t) { return fold("Sum", choose(isnan(t), 0, t), options); });
}

Tensor nanmean(const Tensor& x, const ReduceOptions& options) {
  return statistic("nanmean", x, kind::plain, [&](const Tensor& t) {
    return nansum(t, options) / convert(count_nonzero(!isnan(t), options), t.dtype());
  });
}

Tensor argmax(const Tensor& x, const ArgOptions& options) {
  return locate("argmax", true, x, options);
}

Tensor argmin(const Tensor& x, const ArgOptions& options) {
  return locate("argmin", false, x, options);
}

Tensor reduce_sum(const Tensor& x, const ReduceOptions& options) { return sum(x, options); }
Tensor reduce_prod(const Tensor& x, const ReduceOptions& options) { return prod(x, options); }
Tensor reduce_mean(const Tensor& x, const ReduceOptions& options) { return mean(x, options); }
Tensor reduce_max(const Tensor& x, const ReduceOptions& options) { return max(x, options); }
Tensor reduce_min(const Tensor& x, const ReduceOptions& options) { return min(x, options); }
Tensor reduce_all(const Tensor& x, const ReduceOptions& options) { return all(x, options); }
Tensor reduce_any(const Tensor& x, const ReduceOptions& options) { return any(x, options); }

Tensor cumsum(const Tensor& x, const CumulativeOptions& options) {
  return scan("cumsum", "Cumsum", x, options);
}

Tensor cumprod(const Tensor& x, const CumulativeOptions& options) {
  return scan("cumprod", "Cumprod", x, options);
}

Tensor diff(const Tensor& x, const DiffOptions& options) {
  return unary("diff", x, kind::plain, [&](Tensor t) {
    if (options.n < 0) fail("n is {}; expected 0 or more", options.n);
    const std::int64_t axis = normalize_axis(options.axis, rank_of(t));
    for (std::int64_t i = 0; i < options.n && t.shape()[axis] != 0; ++i) {
      const Tensor later = cut(t, axis, 1, std::numeric_limits<std::int64_t>::max());
      t = run(t.dtype() == DType::boolean ? "NotEqual" : "Sub", {later, cut(t, axis, 0, -1)});
    }
    return t;
  });
}

}  // namespace tenrill
