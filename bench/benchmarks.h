#pragma once

#include <string_view>

// Each prints its figures. docs/performance.md says what they measure.
namespace bench {

void frames();
void calls();
void serving();
void tuned_serving();
void serving_peers();
void loading();
void one_load();
void batching();
void tensor_memory();
void call_memory();
void load_memory();
void eager_ops();
void op_memory();
void graphs();
void gradients();
void gradient_memory();
void datasets();
void dataset_memory();
void training();
void training_memory();
void one_trainer();
void cluster();
void lost_workers();
void one_worker();
void keras_files();
void one_keras_file();
void reader_scaling();
void refusals();
void one_reader();
void compile();

inline constexpr const char* demo_model = TENRILL_SOURCE_DIR "/examples/demo/model";

/// A graph that hands back what it is given, so that only the way in and out is measured.
inline constexpr std::string_view pass_through = R"(
  node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
  node { name: "y" op: "Identity" input: "x" attr { key: "T" value { type: DT_FLOAT } } })";

}  // namespace bench
