#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> decompositions_rules() { return {}; }

}  // namespace tenrill::rules
