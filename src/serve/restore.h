#pragma once

#include "io/restore.h"
#include "serve/engine.h"
#include "serve/optimizer/outline.h"

namespace tenrill {

/// Takes the steps in a session of their own, and gives what they made. Throws if they make
/// something that cannot be moved from there.
io::State restored_state(const optimizer::Outline& graph, const io::Restore& restore,
                         const Source& source);

}  // namespace tenrill
