#pragma once

#include <tenrill/tenrill.h>

namespace tr = tenrill;

/// The layers that models_test.py also defines.
void register_peer_layers();

/// A model that is made in C++, by its name in models_test.py.
tr::nn::Model native_model(const std::string& name);
