#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> unary_rules() { return {}; }

}  // namespace tenrill::rules
