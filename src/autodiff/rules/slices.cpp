#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> slices_rules() { return {}; }

}  // namespace tenrill::rules
