#include <cstdio>
#include <exception>
#include <map>
#include <string>

#include "benchmarks.h"

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)()> all{{"frames", bench::frames},
                                              {"calls", bench::calls},
                                              {"serving", bench::serving},
                                              {"tuned-serving", bench::tuned_serving},
                                              {"serving-peers", bench::serving_peers},
                                              {"loading", bench::loading},
                                              {"one-load", bench::one_load},
                                              {"batching", bench::batching},
                                              {"tensor-memory", bench::tensor_memory},
                                              {"call-memory", bench::call_memory},
                                              {"load-memory", bench::load_memory},
                                              {"eager-ops", bench::eager_ops},
                                              {"op-memory", bench::op_memory},
                                              {"graphs", bench::graphs},
                                              {"gradients", bench::gradients},
                                              {"gradient-memory", bench::gradient_memory},
                                              {"datasets", bench::datasets},
                                              {"dataset-memory", bench::dataset_memory},
                                              {"training", bench::training},
                                              {"training-memory", bench::training_memory},
                                              {"one-trainer", bench::one_trainer},
                                              {"cluster", bench::cluster},
                                              {"lost-workers", bench::lost_workers},
                                              {"one-worker", bench::one_worker},
                                              {"keras-files", bench::keras_files},
                                              {"one-keras-file", bench::one_keras_file},
                                              {"readers", bench::reader_scaling},
                                              {"refusals", bench::refusals},
                                              {"one-reader", bench::one_reader},
                                              {"compile", bench::compile}};
  if (argc != 2 || !all.contains(argv[1])) {
    std::fputs("usage: benchmarks NAME, one of:", stderr);
    for (const auto& [name, run] : all) std::fprintf(stderr, " %s", name.c_str());
    std::fputs("\n", stderr);
    return 2;
  }
  all.at(argv[1])();
} catch (const std::exception& error) {
  std::fprintf(stderr, "benchmarks: %s\n", error.what());
  return 1;
}
