#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> losses_rules() { return {}; }

}  // namespace tenrill::rules
