// What ops do beyond computing their outputs.

#include <algorithm>
#include <array>

#include "core/op.h"
#include "core/tracer.h"

namespace tenrill {

Effect own_effect(const proto::OpDef& op) {
  static constexpr auto readers = std::to_array<std::string_view>(
      {"ReadVariableOp", "ResourceGather", "ResourceGatherNd", "VariableShape", "VarHandleOp",
       "VarIsInitializedOp", "LookupTableFindV2", "LookupTableSizeV2", "LookupTableExportV2"});
  static constexpr auto checkers =
      std::to_array<std::string_view>({"Assert", "CheckNumerics", "CheckNumericsV2"});
  if (!op.is_stateful || control_of(op.name) != Control::none) return Effect::none;
  if (std::ranges::count(readers, op.name) > 0) return Effect::reads;
  return std::ranges::count(checkers, op.name) > 0 ? Effect::checks : Effect::writes;
}

Control control_of(std::string_view op) {
  if (op == "PartitionedCall" || op == "StatefulPartitionedCall") return Control::call;
  if (op.starts_with("Stateless")) op.remove_prefix(std::string_view("Stateless").size());
  if (op == "If" || op == "Case") return Control::branch;
  return op == "While" ? Control::loop : Control::none;
}

Effect effect_of(const Op& op, const Attributes& attributes) {
  Effect worst = op.effect;
  if (op.control == Control::none) return worst;
  for (const auto& [name, value] : attributes) {
    const auto& callees = AttributeAccess::functions(value);
    for (const auto& callee : callees) worst = std::max(worst, callee->effect());
    // An attribute that was made from bytes only names its function.
    if (callees.empty() && value.kind() == AttributeKind::function) worst = Effect::writes;
  }
  return worst;
}

}  // namespace tenrill
