#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> pooling_rules() { return {}; }

}  // namespace tenrill::rules
