#pragma once

#include <tenrill/serve/model.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/support.h"

// The models that make_optimizer.py wrote.
namespace support {

/// One step of a model's run of calls.
struct RecordedCall {
  std::string signature;
  tr::TensorMap inputs;
  tr::TensorMap outputs;
};

inline std::filesystem::path optimizer_model(const std::string& name) {
  return reference_path("optimizer/" + name + "/model");
}

std::vector<RecordedCall> recorded_calls(const std::string& name);

/// Makes each call in turn, and expects Python's answers.
void expect_answers(const tr::Model& model, std::span<const RecordedCall> calls);

/// The lines of `Model::explain` as one text.
std::string explanation(const tr::Model& model);

}  // namespace support
