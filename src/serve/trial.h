#pragma once

#include <tenrill/serve/profile.h>
#include <tenrill/serve/tune.h>

#include <filesystem>

#include "io/saved_model_writer.h"
#include "serve/bound_signature.h"

// What is done with a loaded model besides calling it. None of it changes the model's state.
namespace tenrill {

/// With null for `inputs`, it makes some up.
void warm_up(const detail::BoundSignature& signature, const TensorMap* inputs);

Profile profile(const detail::BoundSignature& signature, const TensorMap& inputs);

TuneReport tune(const detail::BoundSignature& signature, const TensorMap& inputs,
                const TuneOptions& options);

/// The model after the passes whose result any TensorFlow can run.
io::SavedModelContents optimized_contents(const Source& source, const proto::GraphDef& definition,
                                          const io::State& state);

void save_optimized(const Runner& runner, const std::filesystem::path& folder);

void save_frozen(const Runner& runner, const SignatureInfo& signature,
                 const std::filesystem::path& file);

}  // namespace tenrill
