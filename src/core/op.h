#pragma once

#include <tenrill/core/dispatch.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/aliasing.h"
#include "proto/graph.h"

namespace tenrill {

/// The attribute that tells a graph the shapes of a node's outputs. Eager ops ignore it.
inline constexpr std::string_view shape_hints = "_output_shapes";

/// The attribute of a function whose ops are to run in turn, on one thread.
inline constexpr const char* runs_in_turn = "_tenrill_runs_in_turn";

/// The `shared_name` that makes a resource a new one each time.
inline constexpr std::string_view anonymous_resource = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

/// What a call does beyond computing its outputs, from the least to the most.
enum class Effect : std::uint8_t {
  none,
  reads,   ///< Its outputs depend on state, such as a variable.
  checks,  ///< It has to run, since it can fail, but can run twice.
  writes,  ///< It changes state, or draws random numbers.
};

/// How an op runs the functions that it is given, if that is all that it does.
enum class Control : std::uint8_t { none, call, branch, loop };

/// Something that can be dispatched: one of the runtime's ops, or a function.
struct Op {
  explicit Op(proto::OpDef definition);

  [[nodiscard]] const proto::AttrDef* find_attribute(std::string_view name) const;

  proto::OpDef def;
  std::vector<InputUse> uses;  ///< For each input argument.
  /// The ranks that its inputs must have, where a kernel would abort on others.
  std::span<const int> ranks;
  /// Whether its kernel holds state, which clearing the kernel cache would lose.
  bool has_seed;
  bool has_shared_name;
  bool adds_axis;    ///< Its kernel aborts if that is one too many.
  bool has_detours;  ///< See detour.h.
  Effect effect;     ///< Without that of the functions in its attributes.
  Control control;
  /// For a function that writes: whether it surely only reads the resource in each argument.
  std::vector<bool> only_reads;
  bool is_run_in_turn = false;               ///< Whether it is a function with `runs_in_turn`.
  const detail::Callee* function = nullptr;  ///< The function that owns this, if it is one.
};

/// One of the runtime's ops, valid for good; null if it has no such op.
const Op* find_op(std::string_view type);

/// As `find_op`, but throws.
const Op& require_op(std::string_view type);

Effect own_effect(const proto::OpDef& op);
Control control_of(std::string_view op);
/// The effect of one call.
Effect effect_of(const Op& op, const Attributes& attributes);

/// Whether the argument takes a list of tensors.
inline bool is_list(const proto::ArgDef& arg) {
  return !arg.number_attr.empty() || !arg.type_list_attr.empty();
}

/// How many tensors one of the op's outputs has in a call with these inputs and attributes.
std::size_t output_length(const Op& op, const proto::ArgDef& output,
                          std::span<const Operand> inputs, const Attributes& attributes);

/// The dtypes and list lengths that follow from the inputs.
Attributes inferred_attributes(const Op& op, std::span<const Operand> inputs);

/// Throws for a call that TensorFlow would crash on or silently accept.
void check_call(const Op& op, std::span<const Operand> inputs, const Attributes& attributes);

/// After a call has failed, throws a plainer error if its inputs' dtypes are the cause.
void explain_dtypes(const Op& op, std::span<const Operand> inputs);

/// The one path that every op takes, eager or traced.
std::vector<Tensor> dispatch(const Op& op, std::span<const Operand> inputs,
                             const Attributes& attributes);

}  // namespace tenrill
