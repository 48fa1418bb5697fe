// Ops, graphs, functions and gradients. The .NET tests go through the rest of each.

#include <thread>

#include "c/abi.h"

namespace abi_test {
namespace {

using testing::ElementsAre;
using Computing = AbiTest;

TEST_F(Computing, RunsOpsWithListsAndAttributes) {
  tenrill_tensor* x = floats(shape({2}), {1, 2});
  tenrill_list* stacked = list(tenrill_op, "Pack",
                               values({tenrill_list_value(nullptr, values({just(x), just(x)})),
                                       tenrill_int_value("axis", 1)}));
  tenrill_tensor* y = tensor(tenrill_list_tensor, stacked, nullptr);
  EXPECT_THAT(read(y), ElementsAre(1, 1, 2, 2));
  const tenrill_value backwards = tenrill_text_value(nullptr, "::-1");
  EXPECT_THAT(read(tensor(tenrill_index, y, values({backwards, tenrill_int_value(nullptr, 0)}))),
              ElementsAre(2, 1));
  const tenrill_value nine = tenrill_int_value(nullptr, 9);
  EXPECT_THAT(read(tensor(tenrill_index_set, x, values({tenrill_int_value(nullptr, -1)}), &nine)),
              ElementsAre(1, 9));
}

TEST_F(Computing, NumbersTakeTheirDTypesAsInPython) {
  const tenrill_value half = tenrill_float_value(nullptr, 0.5);
  const tenrill_value two = tenrill_int_value(nullptr, 2);
  EXPECT_THAT(read(tensor(tenrill_apply, "add", values({two, half}))), ElementsAre(2.5));
  EXPECT_THAT(read<std::int32_t>(tensor(tenrill_apply, "add", values({two, two}))), ElementsAre(4));
  const double one = 1;
  tenrill_tensor* wide = tensor(tenrill_tensor_copy, TENRILL_FLOAT64, shape({}), &one, 8U);
  const tenrill_value tenth = tenrill_float_value(nullptr, 0.1);
  EXPECT_THAT(read<double>(tensor(tenrill_apply, "multiply", values({tenth, just(wide)}))),
              ElementsAre(0.1));
}

// Compiled programs rely on these, which follow from C++ declarations.
TEST_F(Computing, FunctionsKeepTheirArgumentsAndOptions) {
  tenrill_list* functions = list(tenrill_apply_names);
  std::string lines;
  for (std::size_t i = 0; i < got<std::size_t>(tenrill_list_size, functions); ++i) {
    const tenrill_value usage = item(functions, i);
    lines.append(usage.name).append(" ").append(usage.data.text.data, usage.data.text.size) += '\n';
  }
  EXPECT_EQ(lines, support::read_file(support::source_path("tests/c/functions.txt")));
}

TEST_F(Computing, BuildsAGraphAndRunsItsGradient) {
  auto* graph = made<tenrill_graph>(tenrill_graph_new);
  tenrill_tensor* x = tensor(tenrill_graph_placeholder, graph, TENRILL_FLOAT32, shape({-1}), "x");
  const auto scope = got<tenrill_scope>(tenrill_scope_graph, graph);
  tenrill_tensor* y = tensor(tenrill_apply, "square", values({just(x)}));
  EXPECT_WORKS(tenrill_scope_end(scope));
  const tenrill_value slope =
      item(list(tenrill_graph_gradients, values({just(y)}), values({just(x)})), 0);
  auto* session = made<tenrill_session>(tenrill_session_new, graph, values({}));
  tenrill_list* results = list(tenrill_session_run, session,
                               values({tenrill_handle_value("x", floats(shape({2}), {3, 4}))}),
                               values({just(y), slope}), values({}));
  EXPECT_THAT(read(item(results, 0).data.handle), ElementsAre(9, 16));
  EXPECT_THAT(read(item(results, 1).data.handle), ElementsAre(6, 8));
}

TEST_F(Computing, ScopesEndInOrderAndOnTheirThread) {
  const auto outer = got<tenrill_scope>(tenrill_scope_device, "cpu");
  const auto inner = got<tenrill_scope>(tenrill_scope_name, "inner");
  EXPECT_REFUSED(tenrill_scope_end(outer), "innermost");
  std::thread([&] {
    EXPECT_REFUSED(tenrill_scope_end(inner), "innermost");
    got<tenrill_scope>(tenrill_scope_graph, made<tenrill_graph>(tenrill_graph_new));
  }).join();
  EXPECT_WORKS(tenrill_scope_end(inner));
  EXPECT_WORKS(tenrill_scope_end(outer));
  EXPECT_REFUSED(tenrill_scope_end(outer), "innermost");
}

tenrill_error* squaring(void* /*argument*/, tenrill_tensor* const* inputs, std::size_t count,
                        tenrill_list* outputs) {
  tenrill_scope left_open = 0;
  if (tenrill_error* error = tenrill_scope_name("body", &left_open)) return error;
  if (count != 1) return tenrill_error_new(TENRILL_ABORTED, "only one, please");
  tenrill_tensor* y = nullptr;
  tenrill_error* error = tenrill_apply("square", values({just(inputs[0])}), &y);
  if (error == nullptr) error = tenrill_jit_output(outputs, values({just(y)}));
  tenrill_release(y);
  return error;
}

TEST_F(Computing, TracesACallbackOnceAndDifferentiatesIt) {
  auto* jit = made<tenrill_jit>(tenrill_jit_new, squaring, nullptr, nullptr, values({}));
  auto* w = made<tenrill_variable>(tenrill_variable_new, floats(shape({2}), {1, 2}), values({}));
  const tenrill_value one = tenrill_int_value(nullptr, 1);
  for (const float first : {2.F, 4.F}) {
    auto* tape = made<tenrill_tape>(tenrill_tape_new, values({}));
    const tenrill_value y = item(list(tenrill_jit_call, jit, values({just(w)})), 0);
    tenrill_list* slopes =
        list(tenrill_tape_gradient, tape, values({y}), values({just(w)}), values({}));
    EXPECT_THAT(read(item(slopes, 0).data.handle), ElementsAre(first, first + 2));
    EXPECT_WORKS(tenrill_variable_assign_add(w, &one));
    std::thread([&] { EXPECT_REFUSED(tenrill_tape_stop(tape), "another thread"); }).join();
    EXPECT_REFUSED(tenrill_jit_output(slopes, {}), "not the outputs");
  }
  EXPECT_EQ(got<std::size_t>(tenrill_jit_trace_count, jit), 1);

  tenrill_list* none = nullptr;
  tenrill_error* error = tenrill_jit_call(jit, {}, &none);
  EXPECT_EQ(tenrill_error_code(error), TENRILL_ABORTED);
  EXPECT_REFUSED(error, "only one, please");
  EXPECT_THAT(read(tensor(tenrill_variable_read, w)), ElementsAre(3, 4));
}

TEST_F(Computing, NoExceptionLeavesACallback) {
  const tenrill_jit_body throwing = [](void*, tenrill_tensor* const*, std::size_t,
                                       tenrill_list*) -> tenrill_error* { throw std::exception(); };
  auto* jit = made<tenrill_jit>(tenrill_jit_new, throwing, nullptr, nullptr, values({}));
  tenrill_list* none = nullptr;
  EXPECT_REFUSED(tenrill_jit_call(jit, {}, &none), "tenrill_jit_call");
}

}  // namespace
}  // namespace abi_test
