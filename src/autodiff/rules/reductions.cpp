#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> reductions_rules() { return {}; }

}  // namespace tenrill::rules
