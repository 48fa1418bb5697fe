// Ops whose results do not change with their inputs, or only in steps.

#include "autodiff/rules/rules.h"

namespace tenrill::rules {
namespace {

constexpr Rule stopping_table[] = {
    Rule("StopGradient ZerosLike OnesLike"),
    Rule("Floor Ceil Round Rint FloorDiv TruncateDiv ArgMax ArgMin"),
    Rule("LookupTableFindV2"),
};

}  // namespace

std::span<const Rule> stopping_rules() { return stopping_table; }

}  // namespace tenrill::rules
