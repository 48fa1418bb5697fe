#pragma once

#include <tenrill/graph/function.h>
#include <tenrill/io/saved_model.h>

namespace tenrill::io {

/// One signature of a SavedModel, brought into the eager context.
struct SignatureFunction {
  std::vector<InputSpec> inputs;
  std::vector<InputSpec> outputs;
  /// Its variables' and tables' handles and its assets' paths.
  std::vector<Tensor> held;
  Function function;  ///< Takes the inputs, and then `held`.
};

/// An empty `signature` is the default one, and empty `outputs` are all of them.
SignatureFunction load_signature(const std::filesystem::path& folder,
                                 const std::vector<std::string>& tags, const std::string& signature,
                                 const std::vector<std::string>& outputs, bool refuses_io);

}  // namespace tenrill::io
