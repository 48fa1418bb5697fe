#include <tenrill/graph/graph.h>
#include <tenrill/state/variable.h>

#include "graph/builder.h"
#include "ops/common.h"
#include "state/access.h"

namespace tenrill {

using namespace ops;
using detail::VariableInfo;

namespace {

VariableInfo& info_of(const Variable& variable) {
  if (!variable.defined()) {
    fail(ErrorCode::failed_precondition,
         "the Variable is undefined: it was default-constructed or moved from");
  }
  return *TensorAccess::state(variable.handle()).variable;
}

bool can_train(DType dtype) { return is_floating(dtype) || is_complex(dtype); }

template <class Work>
decltype(auto) as_method(const char* method, const Variable& variable, const Work& work) {
  const VariableInfo& info = info_of(variable);
  return with_context([&] { return fmt::format("Variable::{} of \"{}\"", method, info.name); },
                      [&] { return work(info); });
}

// A tensor as it is, or a number spread over the variable's shape.
Tensor whole_value(const Variable& variable, const VariableInfo& info, const Value& value) {
  Tensor given = value.to_tensor(info.dtype);
  if (!value.is_number() || info.shape == Shape()) {
    require(info.shape.is_compatible_with(given.shape()), given, describe(info.dtype, info.shape));
    return given;
  }
  const Tensor sizes = info.shape.is_fully_defined() ? index_vector(info.shape.dims())
                                                     : run("VariableShape", {variable.handle()});
  return run("Fill", {sizes, given});
}

void update(const char* method, const char* op, const Variable& variable, const Value& value) {
  as_method(method, variable, [&](const VariableInfo& info) {
    Tensor whole = whole_value(variable, info, value);
    // Only a run can tell whether a value of unknown shape fits.
    if (!whole.shape().is_fully_defined() && info.shape.has_rank()) {
      whole = run("EnsureShape", {whole}, {{"shape", info.shape}});
    }
    dispatch(op, {variable.handle(), whole});
  });
}

const Tensor& checked_indices(const VariableInfo& info, const Tensor& indices) {
  if (info.shape == Shape()) fail("it is a scalar, which has no axis to index");
  require(indices.dtype() == DType::int32 || indices.dtype() == DType::int64, indices,
          "indices of int32 or int64");
  return indices;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the expression
}

// The shape of the slices at `indices`.
Shape slices_shape(const VariableInfo& info, const Tensor& indices) {
  if (!info.shape.has_rank() || !indices.shape().has_rank()) return Shape::unknown_rank();
  Ints sizes(indices.shape().begin(), indices.shape().end());
  sizes.insert(sizes.end(), info.shape.begin() + 1, info.shape.end());
  return sizes;
}

void scatter(const char* method, const char* op, const Variable& variable, const Tensor& indices,
             const Value& updates) {
  as_method(method, variable, [&](const VariableInfo& info) {
    const Shape expected = slices_shape(info, checked_indices(info, indices));
    const Tensor values = updates.to_tensor(info.dtype);
    require(values.shape() == Shape() || expected.is_compatible_with(values.shape()), values,
            "a scalar or " + describe(info.dtype, expected));
    dispatch(op, {variable.handle(), indices, values});
  });
}

void scatter_at(const char* method, const char* op, const Variable& variable, const Tensor& indices,
                const Tensor& updates) {
  as_method(method, variable, [&](const VariableInfo& info) {
    dispatch(op, {variable.handle(), checked_indices(info, indices),
                  Value(updates).to_tensor(info.dtype)});
  });
}

}  // namespace

void refuse_new_state_in_trace(const char* what) {
  const GraphBuilder* builder = GraphBuilder::current();
  if (builder == nullptr || builder->body == nullptr) return;
  fail(ErrorCode::failed_precondition,
       "a {} cannot be made in a traced function, whose C++ code does not run at each call. Make "
       "it outside, or under an EagerScope.",
       what);
}

Variable::Variable(const Tensor& initial_value, const VariableOptions& options) {
  with_context("Variable", [&] {
    refuse_new_state_in_trace("Variable");
    const DType dtype = initial_value.dtype();
    const Shape shape = options.shape.value_or(initial_value.shape());
    require(dtype != DType::resource && shape.is_compatible_with(initial_value.shape()),
            initial_value, "a value of shape " + to_string(shape));
    const Attributes attributes{{"dtype", dtype}, {"shape", shape}};
    const GraphBuilder* builder = GraphBuilder::current();
    handle_ = builder == nullptr ? run("VarHandleOp", {}, attributes)
                                 : GraphAccess::graph(builder->graph)
                                       .add("VarHandleOp", {}, attributes, options.name)
                                       .output();
    dispatch("AssignVariableOp", {handle_, initial_value});
    const auto info = std::make_shared<VariableInfo>();
    info->dtype = dtype;
    info->shape = shape;
    info->name = options.name;
    info->trainable = options.trainable && can_train(dtype);
    info->typed = {{"dtype", dtype}};
    info->initializer = builder != nullptr ? builder->last : nullptr;
    TensorAccess::state(handle_).variable = info;
  });
}

DType Variable::dtype() const { return info_of(*this).dtype; }

Shape Variable::shape() const { return info_of(*this).shape; }

std::string Variable::name() const { return info_of(*this).name; }

bool Variable::trainable() const { return info_of(*this).trainable; }

void Variable::set_trainable(bool trainable) const {
  if (trainable && !can_train(dtype())) {
    fail("Variable::set_trainable of \"{}\": {} has no gradients", name(), to_string(dtype()));
  }
  info_of(*this).trainable = trainable;
}

Operation Variable::initializer() const {
  return as_method("initializer", *this, [&](const VariableInfo& info) {
    if (info.initializer == nullptr) fail("it is eager, and has had its value from the start");
    return GraphAccess::operation(GraphAccess::symbol(handle_).graph, info.initializer);
  });
}

Tensor Variable::read() const {
  return as_method("read", *this, [&](const VariableInfo& info) {
    return run("ReadVariableOp", {handle_}, info.typed);
  });
}

Tensor Variable::gather(const Tensor& indices) const {
  return as_method("gather", *this, [&](const VariableInfo& info) {
    Attributes attributes = info.typed;
    attributes.emplace(shape_hints,
                       std::vector{slices_shape(info, checked_indices(info, indices))});
    return run("ResourceGather", {handle_, indices}, attributes);
  });
}

void Variable::assign(const Value& value) const {
  update("assign", "AssignVariableOp", *this, value);
}

void Variable::assign_add(const Value& value) const {
  update("assign_add", "AssignAddVariableOp", *this, value);
}

void Variable::assign_sub(const Value& value) const {
  update("assign_sub", "AssignSubVariableOp", *this, value);
}

void Variable::scatter_update(const Tensor& indices, const Value& updates) const {
  scatter("scatter_update", "ResourceScatterUpdate", *this, indices, updates);
}

void Variable::scatter_add(const Tensor& indices, const Value& updates) const {
  scatter("scatter_add", "ResourceScatterAdd", *this, indices, updates);
}

void Variable::scatter_sub(const Tensor& indices, const Value& updates) const {
  scatter("scatter_sub", "ResourceScatterSub", *this, indices, updates);
}

void Variable::scatter_mul(const Tensor& indices, const Value& updates) const {
  scatter("scatter_mul", "ResourceScatterMul", *this, indices, updates);
}

void Variable::scatter_div(const Tensor& indices, const Value& updates) const {
  scatter("scatter_div", "ResourceScatterDiv", *this, indices, updates);
}

void Variable::scatter_min(const Tensor& indices, const Value& updates) const {
  scatter("scatter_min", "ResourceScatterMin", *this, indices, updates);
}

void Variable::scatter_max(const Tensor& indices, const Value& updates) const {
  scatter("scatter_max", "ResourceScatterMax", *this, indices, updates);
}

void Variable::scatter_nd_update(const Tensor& indices, const Tensor& updates) const {
  scatter_at("scatter_nd_update", "ResourceScatterNdUpdate", *this, indices, updates);
}

void Variable::scatter_nd_add(const Tensor& indices, const Tensor& updates) const {
  scatter_at("scatter_nd_add", "ResourceScatterNdAdd", *this, indices, updates);
}

void Variable::scatter_nd_sub(const Tensor& indices, const Tensor& updates) const {
  scatter_at("scatter_nd_sub", "ResourceScatterNdSub", *this, indices, updates);
}

VariableSelection Variable::at(const std::vector<Index>& indices) const { return {*this, indices}; }

bool Variable::is(const Variable& other) const { return &info_of(*this) == &info_of(other); }

// Not ResourceStridedSliceAssign, after which TensorFlow copies the variable at every read.
void VariableSelection::assign(const Value& values) const {
  as_method("at(...).assign", variable_, [&](const VariableInfo&) {
    variable_.assign(variable_.read().at(indices_).set(values));
  });
}

void VariableSelection::assign_add(const Value& values) const {
  as_method("at(...).assign_add", variable_, [&](const VariableInfo&) {
    variable_.assign(variable_.read().at(indices_).add(values));
  });
}

}  // namespace tenrill
