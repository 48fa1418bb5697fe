#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> scatter_rules() { return {}; }

}  // namespace tenrill::rules
