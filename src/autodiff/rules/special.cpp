#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> special_rules() { return {}; }

}  // namespace tenrill::rules
