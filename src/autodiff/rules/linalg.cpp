#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> linalg_rules() { return {}; }

}  // namespace tenrill::rules
