#include "autodiff/rules/rules.h"

#include <algorithm>

#include "autodiff/call.h"
#include "graph/access.h"

namespace tenrill::rules {

std::vector<std::string_view> Rule::ops() const {
  std::vector<std::string_view> names;
  for (std::size_t start = 0; start < ops_.size(); start += names.back().size() + 1) {
    names.push_back(ops_.substr(start, ops_.find(' ', start) - start));
  }
  return names;
}

GradientRule Rule::function() const {
  if (all_ != nullptr) return all_;
  if (first_dense_ == nullptr && first_ == nullptr && each_dense_ == nullptr && each_ == nullptr)
    return {};
  return [this](Recorded op) {
    Gradients results(op.inputs().size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (!op.needs(i)) continue;
      if (each_ != nullptr || each_dense_ != nullptr) {
        results[i] = each_ != nullptr ? each_(op, i) : each_dense_(op, i);
      } else {
        if (i > 0) no_rule_for(op, i);
        results[i] = first_ != nullptr ? first_(op) : first_dense_(op);
      }
    }
    return results;
  };
}

void no_rule_for(Recorded op, std::size_t input) {
  const std::vector<proto::ArgDef>& names = RecordedOpAccess::call(op).op->def.input_arg;
  const bool is_named = names.size() == op.inputs().size();
  fail(ErrorCode::unimplemented,
       "there is no rule for its input {}. Put stop_gradient before that.",
       is_named ? '"' + names[input].name + '"' : std::to_string(input));
}

Attributes forwarded(Recorded op, std::initializer_list<std::string_view> names) {
  const Attributes& given = RecordedOpAccess::call(op).attributes;
  Attributes some;
  for (const std::string_view name : names) {
    if (const auto found = given.find(name); found != given.end()) some.insert(*found);
  }
  return some;
}

bool flag(Recorded op, std::string_view name) { return op.attribute(name).as<bool>(); }

std::int64_t integer(Recorded op, std::string_view name) {
  return op.attribute(name).as<std::int64_t>();
}

std::string text(Recorded op, std::string_view name) {
  return op.attribute(name).as<std::string>();
}

std::optional<Ints> known_ints(const Tensor& x) {
  Tensor value = x;
  if (const detail::Symbol* symbol = TensorAccess::state(x).symbol()) {
    capi::HostTensor constant = symbol->graph->handle().constant_value(symbol->output);
    if (!constant) return std::nullopt;
    value = TensorAccess::make(std::move(constant));
  }
  if (value.dtype() == DType::int64) return value.to_vector<std::int64_t>();
  if (value.dtype() != DType::int32) return std::nullopt;
  const View<const std::int32_t> narrow = value.view<std::int32_t>();
  return Ints(narrow.begin(), narrow.end());
}

Ints constant_ints(const Tensor& x, std::string_view what) {
  std::optional<Ints> values = known_ints(x);
  if (!values) fail(ErrorCode::unimplemented, "{} must be a constant of the graph", what);
  return *std::move(values);
}

Tensor conjugate(const Tensor& x) { return is_complex(x.dtype()) ? run("Conj", {x}) : x; }

std::vector<Tensor> all_grads(Recorded op) {
  std::vector<Tensor> grads;
  grads.reserve(op.outputs().size());
  for (std::size_t i = 0; i < op.outputs().size(); ++i) grads.push_back(op.grad(i));
  return grads;
}

Tensor real_part(const Tensor& x) { return convert(convert(x, real_dtype(x.dtype())), x.dtype()); }

Ints inverse(const Ints& order) {
  Ints back(order.size());
  for (std::int64_t place = 0; const std::int64_t axis : order) {
    back[static_cast<std::size_t>(normalize_axis(axis, std::ssize(order)))] = place++;
  }
  return back;
}

Dim element_count(const Tensor& x) {
  if (x.shape().is_fully_defined()) return static_cast<std::int64_t>(x.size());
  return Dim(run("Size", {x}, {{"out_type", DType::int64}}));
}

Tensor int32_shape(const Tensor& x) {
  return x.shape().is_fully_defined() ? int32_vector(x.shape().dims()) : run("Shape", {x});
}

Tensor reshaped_like(const Tensor& x, const Tensor& like) {
  if (like.shape().is_fully_defined() && x.shape() == like.shape()) return x;
  return run("Reshape", {x, shape_vector(like)});
}

namespace {

// The axes to sum over, where the static shapes settle them. `stretches` tells of an axis of
// `like`, counted from the end and of unknown size, whether it may have been 1.
template <class Stretches>
std::optional<Ints> known_axes(const Shape& from, const Shape& like, const Stretches& may_stretch) {
  if (!from.has_rank() || !like.has_rank()) return std::nullopt;
  const auto rank = static_cast<std::int64_t>(from.rank());
  Ints axes;
  for (std::int64_t axis = -rank; axis < 0; ++axis) {
    const bool is_new = -axis > std::ssize(like.dims());
    if (!is_new && like[axis] == Shape::unknown && may_stretch(axis)) return std::nullopt;
    if (is_new || (like[axis] == 1 && from[axis] != 1)) axes.push_back(axis + rank);
  }
  return axes;
}

Tensor sum_over(const Tensor& grad, const Tensor& like, const std::optional<Ints>& axes) {
  if (!axes) {
    const Tensor found =
        dispatch("BroadcastGradientArgs", {shape_vector(like), shape_vector(grad)})[0];
    return reshaped_like(run("Sum", {grad, found}), like);
  }
  if (axes->empty()) return grad;
  const std::size_t added = grad.rank() - like.rank();
  if (added == axes->size() || added == 0)
    return run("Sum", {grad, index_vector(*axes)}, {{"keep_dims", added == 0}});
  return reshaped_like(run("Sum", {grad, index_vector(*axes)}), like);
}

}  // namespace

Tensor summed_to(const Tensor& grad, const Tensor& like) {
  return sum_over(grad, like,
                  known_axes(grad.shape(), like.shape(), [](std::int64_t) { return true; }));
}

Tensor unbroadcast(Recorded op, std::size_t input, const Tensor& grad) {
  const Tensor& like = op.input(input);
  const auto may_stretch = [&](std::int64_t axis) {
    return std::ranges::any_of(op.inputs(), [&](const Tensor& other) {
      const Shape& shape = other.shape();
      if (TensorKey(other) == TensorKey(like)) return false;
      return !shape.has_rank() || (-axis <= std::ssize(shape.dims()) && shape[axis] != 1);
    });
  };
  return sum_over(grad, like, known_axes(grad.shape(), like.shape(), may_stretch));
}

}  // namespace tenrill::rules
