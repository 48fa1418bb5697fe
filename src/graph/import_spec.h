#pragma once

#include "graph/builder.h"

namespace tenrill {

/// How to import `definition` with these options, in the scopes of `builder`. Adds a constant for
/// each eager tensor in the input map. Throws for a mapping that TensorFlow would ignore.
capi::ImportSpec import_spec(const GraphBuilder& builder, const proto::GraphDef& definition,
                             const ImportOptions& options);

}  // namespace tenrill
