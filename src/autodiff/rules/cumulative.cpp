#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> cumulative_rules() { return {}; }

}  // namespace tenrill::rules
