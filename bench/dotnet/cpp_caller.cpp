// C++'s side of dotnet/Tenrill.Benchmarks, which loads it to time both languages in one process.

#include <tenrill/tenrill.h>

namespace {

struct Caller {
  tenrill::Model model;
  tenrill::TensorMap inputs;
};

}  // namespace

extern "C" {

void* load_caller(const char* folder, const char* inputs) {
  return new Caller{tenrill::Model::load(folder), tenrill::load_npz(inputs)};
}

void run_caller(void* caller, int calls) {
  const auto& [model, inputs] = *static_cast<Caller*>(caller);
  for (int i = 0; i < calls; ++i) model(inputs);
}

void free_caller(void* caller) { delete static_cast<Caller*>(caller); }
}
