#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> activations_rules() { return {}; }

}  // namespace tenrill::rules
