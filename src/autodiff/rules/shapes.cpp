#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> shapes_rules() { return {}; }

}  // namespace tenrill::rules
