#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> products_rules() { return {}; }

}  // namespace tenrill::rules
