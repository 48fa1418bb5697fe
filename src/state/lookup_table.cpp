#include <tenrill/state/lookup_table.h>

#include "core/aliasing.h"
#include "core/op.h"
#include "core/thread_state.h"
#include "ops/common.h"
#include "state/access.h"

namespace tenrill {

using namespace ops;

namespace {

Tensor new_table(DType key_dtype, const Tensor& missing) {
  refuse_new_state_in_trace("LookupTable");
  require(missing.shape().is_fully_defined() && missing.rank() <= 1, missing,
          "a scalar or a vector as the value of a missing key");
  Attributes attributes{{"key_dtype", key_dtype}, {"value_dtype", missing.dtype()}};
  if (missing.rank() == 1) attributes.emplace("value_shape", missing.shape());
  // Each run of the anonymous ops makes a table, so a Graph needs the ones that go by their name.
  const bool in_graph = thread_state().tracer != nullptr;
  if (in_graph) attributes.emplace("use_node_name_sharing", true);
  const std::string op = fmt::format("{}MutableHashTable{}{}", in_graph ? "" : "Anonymous",
                                     missing.rank() == 1 ? "OfTensors" : "", in_graph ? "V2" : "");
  try {
    Tensor handle = run(op, {}, attributes);
    TensorAccess::state(handle).table = std::make_unique<const detail::TableInfo>(
        detail::TableInfo{key_dtype, missing.dtype(), missing.shape()});
    return handle;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_found) throw;
    fail(ErrorCode::unimplemented,
         "TensorFlow has no table from {} to {}. Keys of int64 or strings take the most kinds of "
         "value.",
         to_string(key_dtype), describe(missing));
  }
}

Tensor like_a_value(const Value& missing, const Tensor& keys, const Tensor& values) {
  Tensor given = missing.to_tensor(values.dtype());
  if (!missing.is_number() || rank_of(values) <= rank_of(keys)) return given;
  return run("Fill", {dim_vector(Dims{dim(values, -1)}), given});
}

// The shape of the values of `keys`.
Shape values_shape(const Shape& keys, const Tensor& missing) {
  if (!keys.has_rank()) return keys;
  Ints sizes(keys.begin(), keys.end());
  sizes.insert(sizes.end(), missing.shape().begin(), missing.shape().end());
  return sizes;
}

Tensor as_keys(const Tensor& keys, DType dtype) {
  require(keys.dtype() == dtype, keys, fmt::format("keys of {}", to_string(dtype)));
  return keys;
}

}  // namespace

LookupTable::LookupTable(DType key_dtype, const Value& missing)
    : key_dtype_(key_dtype),
      missing_(protect(missing.to_tensor(), InputUse::keeps)),
      handle_(with_context("LookupTable", [&] { return new_table(key_dtype, missing_); })) {}

LookupTable::LookupTable(const Tensor& keys, const Tensor& values, const Value& missing)
    : LookupTable(keys.dtype(), with_context("LookupTable",
                                             [&] { return like_a_value(missing, keys, values); })) {
  insert(keys, values);
}

Tensor LookupTable::lookup(const Tensor& keys) const {
  return with_context("LookupTable::lookup", [&] {
    return run("LookupTableFindV2", {handle_, as_keys(keys, key_dtype_), missing_},
               {{std::string(shape_hints), std::vector{values_shape(keys.shape(), missing_)}}});
  });
}

void LookupTable::insert(const Tensor& keys, const Tensor& values) const {
  with_context("LookupTable::insert", [&] {
    const Shape shape = values_shape(keys.shape(), missing_);
    require(values.dtype() == missing_.dtype() && shape.is_compatible_with(values.shape()), values,
            "values of " + describe(missing_.dtype(), shape));
    dispatch("LookupTableInsertV2", {handle_, as_keys(keys, key_dtype_), values});
  });
}

void LookupTable::remove(const Tensor& keys) const {
  with_context("LookupTable::remove", [&] {
    dispatch("LookupTableRemoveV2",
             {handle_, run("Reshape", {as_keys(keys, key_dtype_), index_vector(Ints{-1})})});
  });
}

Tensor LookupTable::size() const { return run("LookupTableSizeV2", {handle_}); }

std::pair<Tensor, Tensor> LookupTable::entries() const {
  const Shape keys{Shape::unknown};
  const std::vector<Tensor> both =
      dispatch("LookupTableExportV2", {handle_},
               {{"Tkeys", key_dtype_},
                {"Tvalues", missing_.dtype()},
                {std::string(shape_hints), std::vector{keys, values_shape(keys, missing_)}}});
  return {both[0], both[1]};
}

}  // namespace tenrill
