#pragma once

#include <string>
#include <vector>

namespace tenrill::capi {

/// The names of the variables of libc and libstdc++ that the executable has, because it names
/// them or links that library statically. Their first places are never used again, nor initialised.
std::vector<std::string> moved_variables();

}  // namespace tenrill::capi
