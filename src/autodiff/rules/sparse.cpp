#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> sparse_rules() { return {}; }

}  // namespace tenrill::rules
