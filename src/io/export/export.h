#pragma once

#include <tenrill/io/saved_model.h>

#include "io/saved_model_writer.h"

namespace tenrill::io {

/// What `export_saved_model` writes. `alias` is a second name for the first signature.
SavedModelContents lay_out(const std::map<std::string, ExportedFunction>& functions,
                           const char* alias = nullptr);

}  // namespace tenrill::io
