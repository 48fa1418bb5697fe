#include <tenrill/tenrill.h>

#include "c/abi.h"
#include "c/shared_case.h"

namespace abi_test {
namespace {

namespace fs = std::filesystem;
using Models = AbiTest;

TEST_F(Models, OfThirdPartiesGivePythonsAnswersFromC) {
  if (!fs::exists(TENRILL_SHARED_MODELS)) GTEST_SKIP() << "there is no " TENRILL_SHARED_MODELS;
  const support::TempDir scratch;
  int cases = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(TENRILL_SHARED_MODELS)) {
    if (!file.string().ends_with(".in.npz")) continue;
    const std::string stem = file.stem().stem();
    std::string signature = stem;
    std::ranges::replace(signature, '+', '/');
    const fs::path model = file.parent_path().parent_path() / "model";
    EXPECT_WORKS(
        run_case(model.c_str(), signature.c_str(), file.c_str(), (scratch / "out").c_str()));
    EXPECT_TRUE(support::same(tr::load_npz(scratch / "out"),
                              tr::load_npz(file.parent_path() / (stem + ".out.npz")), 1e-4))
        << file;
    ++cases;
  }
  EXPECT_GE(cases, 8);
}

TEST_F(Models, CheckTheirInputsAndTheRoomForOutputs) {
  const fs::path folder = support::source_path("examples/demo/model");
  auto* model = made<tenrill_model>(tenrill_model_load, folder.c_str(),
                                    values({tenrill_int_value("intra_op_threads", 1)}));
  auto* serve = made<tenrill_signature>(tenrill_model_signature, model, nullptr);
  tenrill_tensor* output = nullptr;
  tenrill_tensor* x = floats(shape({1}), {0});
  EXPECT_REFUSED(tenrill_signature_call(serve, values({just(x)}), &output, 1), "float32[?,28,28]");
  EXPECT_REFUSED(tenrill_signature_call(serve, values({just(x)}), &output, 0), "has 1 outputs");
  EXPECT_REFUSED(tenrill_signature_call(serve, values({just(x), just(x)}), &output, 1), "no name");
  EXPECT_EQ(output, nullptr);
}

// With w = 0, x = 1 and y = 1, each step of 0.25 on the squared error halves the distance to 1.
TEST_F(Models, OfKerasAreTrainedAndSaved) {
  const support::TempDir scratch;
  const fs::path file = scratch / "line.keras";
  tr::keras::save(
      tr::nn::Sequential(tr::nn::Input({1}),
                         tr::nn::Dense(1, {.use_bias = false, .kernel_initializer = "zeros"})),
      file);
  auto* model = made<tenrill_keras>(tenrill_keras_load, file.c_str(), values({}));
  EXPECT_WORKS(tenrill_keras_compile(
      model, values({tenrill_text_value("optimizer", "sgd"), tenrill_text_value("loss", "mse"),
                     tenrill_float_value("learning_rate", 0.25)})));
  const tenrill_value one = just(floats(shape({1, 1}), {1}));
  const tenrill_epoch_callback stop_at_two = [](void* argument, std::int64_t epoch, tenrill_list*,
                                                std::int32_t* stop) -> tenrill_error* {
    EXPECT_REFUSED(tenrill_keras_compile(static_cast<tenrill_keras*>(argument), {}),
                   "being trained");
    *stop = epoch == 1 ? 1 : 0;
    return nullptr;
  };
  tenrill_list* history =
      list(tenrill_keras_fit, model, values({one}), values({one}),
           values({tenrill_int_value("epochs", 9), tenrill_int_value("verbose", 0)}), stop_at_two,
           model);
  EXPECT_EQ(got<std::size_t>(tenrill_list_size, history), 4);
  EXPECT_STREQ(item(history, 3).name, "loss");
  EXPECT_EQ(item(history, 3).data.real, 0.25);
  EXPECT_WORKS(tenrill_keras_save(model, file.c_str(), {}));
  EXPECT_EQ(tr::keras::load(file).predict(tr::ones({1, 1})).item<float>(), 0.75);
}

}  // namespace
}  // namespace abi_test
