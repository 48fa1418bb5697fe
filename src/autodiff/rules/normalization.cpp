#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> normalization_rules() { return {}; }

}  // namespace tenrill::rules
