// What tenrill adds to an eager op, and how memory and time grow with the number of ops.

#include <fmt/format.h>
#include <tenrill/tenrill.h>

#include "benchmarks.h"
#include "c_api.h"
#include "measure.h"
#include "python.h"

namespace tr = tenrill;

namespace bench {
namespace {

// AddV2 on scalars at its cheapest: the op, the status and the input are all made once.
Work plain_add() {
  TF_Status* status = RUNTIME(TF_NewStatus)();
  TFE_Context* context = RUNTIME(TFE_NewContext)(RUNTIME(TFE_NewContextOptions)(), status);
  TF_Tensor* value = RUNTIME(TF_AllocateTensor)(TF_FLOAT, nullptr, 0, sizeof(float));
  *static_cast<float*>(RUNTIME(TF_TensorData)(value)) = 1;
  // The header overloads this name.
  const auto new_handle = reinterpret_cast<TFE_TensorHandle* (*)(const TF_Tensor*, TF_Status*)>(
      find_symbol("TFE_NewTensorHandle"));
  TFE_TensorHandle* x = new_handle(value, status);
  TFE_Op* op = RUNTIME(TFE_NewOp)(context, "AddV2", status);
  return [=] {
    RUNTIME(TFE_OpReset)(op, "AddV2", nullptr, status);
    RUNTIME(TFE_OpAddInput)(op, x, status);
    RUNTIME(TFE_OpAddInput)(op, x, status);
    TFE_TensorHandle* sum = nullptr;
    int count = 1;
    RUNTIME(TFE_Execute)(op, &sum, &count, status);
    require(RUNTIME(TF_GetCode)(status) == TF_OK, "the op to run");
    RUNTIME(TFE_DeleteTensorHandle)(sum);
  };
}

Work building(int nodes) {
  return [nodes] {
    const tr::Graph graph;
    const tr::GraphScope scope(graph);
    const tr::Tensor x = graph.placeholder(tr::DType::float32, {tr::Shape::unknown, 4});
    tr::Tensor y = x;
    for (int i = 1; i < nodes; ++i) y = y + x;
  };
}

}  // namespace

void eager_ops() {
  const tr::Tensor x = tr::tensor(1.F);
  const Work plain = plain_add();
  heading("An eager op on scalars", "tenrill", "TFE_Execute");
  for (const auto& [name, work] :
       {std::pair<const char*, Work>{"x + x", [&] { static_cast<void>(x + x); }},
        {"dispatch(\"AddV2\", {x, x})", [&] { tr::dispatch("AddV2", {x, x}); }}}) {
    Comparison comparison;
    comparison.add_rounds(work, plain, 500);
    comparison.report(name);
  }
  heading("The same in Python", "Python", "tenrill");
  compare_with_python("x + x", [&] { static_cast<void>(x + x); }, "add");
}

void op_memory() {
  const tr::Tensor x = tr::tensor(-1.F);
  report_growth("eager ops", [&] { static_cast<void>(x + x); }, 100, 10'000'000);
  float alpha = 0;
  const auto vary = [&] { tr::dispatch("LeakyRelu", {x}, {{"alpha", ++alpha}}); };
  report_growth("ops with attribute values that all differ", vary, 1, 20'000);
  report_growth("more of them", vary, 0, 200'000);
}

void graphs() {
  heading("Building a graph", "one", "ten smaller");
  for (const int nodes : {10'000, 100'000}) {
    Comparison comparison;
    comparison.add_rounds(
        building(nodes),
        [small = building(nodes / 10)] {
          for (int i = 0; i < 10; ++i) small();
        },
        5);
    comparison.report(fmt::format("{} nodes", nodes));
  }
}

}  // namespace bench
