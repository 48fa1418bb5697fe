#include "autodiff/rules/rules.h"

namespace tenrill::rules {

std::span<const Rule> convolution_rules() { return {}; }

}  // namespace tenrill::rules
