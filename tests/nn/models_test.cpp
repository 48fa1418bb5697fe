// Putting layers together: sequential, functional and hand-written models.
#include <sstream>
#include <thread>

#include "nn/small.h"

namespace {

using namespace tr::nn;  // NOLINT(google-build-using-namespace): as a script would
using testing::HasSubstr;

class Residual : public Model {
 protected:
  void create_weights(const std::vector<tr::Shape>& shapes) override {
    gain_ = add_weight("gain", {shapes[0][-1]},
                       {.initializer = "ones", .regularizer = regularizers::l1(0.5)});
  }
  [[nodiscard]] tr::Tensor call(const tr::Tensor& x,
                                const CallOptions& /*options*/) const override {
    add_loss(tr::mean(x));
    return (x * gain_) + drop_(dense_(x));
  }

 private:
  Dense dense_ = add("dense", Dense(2, {.kernel_initializer = "ones"}));
  Dropout drop_ = add("drop", Dropout(1));
  tr::Variable gain_;
};

TEST(HandWritten, HasItsOwnWeightsLossesAndTrainingMode) {
  const Model model = Residual();
  const tr::Tensor x = tr::tensor({{1.F, 2.F}});
  EXPECT_TRUE(support::same(model(x), tr::tensor({{4.F, 5.F}})));
  EXPECT_TRUE(support::same(Sequential(model)(x, {.training = true}), x));
  EXPECT_EQ(model.kind(), "Residual");
  EXPECT_EQ(model.count_params(), 8);
  EXPECT_EQ(model.weight("dense/kernel").shape(), (tr::Shape{2, 2}));
  EXPECT_TRUE(support::same(tr::stack(model.losses()), tr::tensor({1.5F, 1.F})));
  model.compile(SGD(0.25), "mse");
  // With the dropout, the error is 0, and only the penalty moves the gain.
  EXPECT_DOUBLE_EQ(model.train_on_batch(x, x).at("loss"), 2.5);
  EXPECT_TRUE(support::same(model.weight("gain").read(), tr::full({2}, 0.875F)));
}

TEST(HandWritten, IsTakenOverWhereverALayerIsExpected) {
  Layer layer;
  layer = Residual();
  Model model;
  model = Residual();
  const Sequential grown;
  grown.add(Residual());
  const tr::Tensor x = tr::tensor({{{1.F, 2.F}}});
  for (const Layer& each :
       std::vector<Layer>{layer, model, grown, Residual(), Sequential(Residual()),
                          Sequential(Identity(), Residual()), TimeDistributed(Residual())}) {
    EXPECT_TRUE(support::same(each(x), x + 3));
  }
}

TEST(HandWritten, TrainsWithoutBeingHandedOver) {
  const Residual model;
  model.compile(SGD(0.0), "mse");
  EXPECT_DOUBLE_EQ(model.fit(tr::ones({3, 2}), tr::ones({3, 2}), {.verbose = 0}).at("loss").at(0),
                   2);
  EXPECT_TRUE(support::same(model.predict(tr::ones({1, 2})), tr::full({1, 2}, 3.F)));
}

TEST(Sequential, BuildsAtItsFirstCallAndKeepsToThatSize) {
  const Sequential model(Dense(3, {.name = "first"}), Dense(2));
  EXPECT_ERROR(model.count_params(), "has not made its weights");
  EXPECT_EQ(model(tr::ones({5, 4})).shape(), (tr::Shape{5, 2}));
  EXPECT_EQ(model.count_params(), 23);
  EXPECT_ERROR(model(tr::ones({5, 6})), "Dense \"first\"", "[5,6]");
  EXPECT_EQ(model.predict(tr::ones({5, 4})).shape(), (tr::Shape{5, 2}));
  model.pop();
  EXPECT_EQ(model.predict(tr::ones({5, 4})).shape(), (tr::Shape{5, 3}));
  model.add(Dense(7));
  EXPECT_EQ(model.predict(tr::ones({0, 4})).shape(), (tr::Shape{0, 7}));
}

TEST(Functional, MatchesTensorsWithInputsAndOutputsByName) {
  const Input b({1}, {.name = "b"});
  const Input a({1}, {.name = "a"});
  const Model model({b, a}, {Subtract({.name = "z"})({b, a}), Add({.name = "y"})({b, a})});
  const tr::TensorMap x{{"a", tr::ones({2, 1})}, {"b", tr::full({2, 1}, 5.F)}};
  EXPECT_TRUE(support::same(model.predict_all(x).at("z"), tr::full({2, 1}, 4.F)));
  model.compile("sgd", {{"z", Loss("mae")}});
  EXPECT_EQ(model.evaluate(x, tr::zeros({2})).at("loss"), 4);
  model.compile("sgd", "mae");
  const tr::TensorMap y{{"y", tr::zeros({2})}, {"z", tr::ones({2})}};
  const Logs expected{{"loss", 9}, {"y_loss", 6}, {"z_loss", 3}};
  EXPECT_EQ(model.evaluate(x, y), expected);
  tr::TensorMap all = x;
  all.insert(y.begin(), y.end());
  EXPECT_EQ(model.evaluate(tr::data::from_tensors(all)), expected);
  all["id"] = tr::ones({2});
  EXPECT_ERROR(model.evaluate(tr::data::from_tensors(all)), "\"id\" is neither");
  EXPECT_ERROR(model.predict_all(tr::TensorMap{{"a", x.at("a")}, {"c", x.at("b")}}), "\"b\", \"a\"",
               "\"c\"");
  EXPECT_ERROR(model.predict(x), "predict_all");
  EXPECT_ERROR(model.compile("sgd", {{"w", Loss("mae")}}), "\"w\"", "\"z\", \"y\"");
  EXPECT_ERROR(model.compile("sgd", {"mae", "mae", "mae"}), "3 losses");
  EXPECT_ERROR(model.compile("sgd", "mae", {.loss_weights = {1}}), "loss_weights");
}

TEST(Functional, RefusesAGraphThatIsNotWhole) {
  const Input a({2}, {.name = "a"});
  const Input b({2}, {.name = "b"});
  EXPECT_ERROR(Model(a, a + b), "\"b\"", "not among the inputs");
  EXPECT_ERROR(Model({a, b}, Dense(1)(a)), "no output depends", "\"b\"");
  EXPECT_ERROR(Add()({a, Dense(3)(b)}), "Add");
}

TEST(Functional, GivesPartsOfItselfAsNewModels) {
  const Sequential model(Input({2}), Dense(3, {.name = "features"}), Dense(1));
  const Model features(model.inputs(), model.output_of("features"));
  const tr::Tensor x = tr::random::normal({4, 2});
  EXPECT_TRUE(support::same(features(x), model.get_layer("features")(x)));
}

TEST(Freezing, TakesEffectAtTheNextStep) {
  const Sequential model(Input({1}), Dense(2, {.name = "base"}),
                         BatchNormalization({.name = "norm"}), Dense(1));
  model.compile(Adam(0.1), "mse");
  const tr::Tensor x = small::counting(4);
  for (const bool is_frozen : {false, true, false}) {
    for (const char* name : {"base", "norm"}) model.get_layer(name).set_trainable(!is_frozen);
    const tr::TensorMap before = model.state();
    model.train_on_batch(x, x * x);
    for (const char* key : {"0/kernel", "1/gamma", "1/moving_mean"}) {
      EXPECT_EQ(static_cast<bool>(support::same(model.state().at(key), before.at(key))), is_frozen)
          << key;
    }
    EXPECT_FALSE(support::same(model.state().at("2/kernel"), before.at("2/kernel")));
  }
}

TEST(Summary, ListsShapesAndCounts) {
  const Sequential model(Input({28, 28, 1}), Conv2D(32, 3, {.name = "conv"}),
                         BatchNormalization({.name = "norm"}), Flatten({.name = "flat"}),
                         Dense(10, {.name = "out"}));
  std::ostringstream text;
  model.summary(text);
  EXPECT_THAT(text.str(), testing::ContainsRegex(R"(conv \(Conv2D\) +\[\?,26,26,32\] +320)"));
  EXPECT_THAT(
      text.str(),
      HasSubstr("Total params: 216,778\nTrainable params: 216,714\nNon-trainable params: 64\n"));
}

TEST(Predict, ServesSeveralThreads) {
  const Sequential model = small::line(3);
  std::vector<std::jthread> threads;
  for (int rows = 1; rows <= 4; ++rows) {
    threads.emplace_back([&, x = small::counting(rows * 5)] {
      for (int i = 0; i < 20; ++i)
        EXPECT_TRUE(support::same(model.predict(x, {.batch_size = 4}), x * 3));
    });
  }
}

TEST(Layers, RefuseBadOptionsAndInputsByName) {
  EXPECT_ERROR(Dense(0), "Dense", "units");
  EXPECT_ERROR(Dense(1, {.activation = "rleu"}), "\"rleu\"", "\"relu\"");
  EXPECT_ERROR(Conv2D(1, 3, {.padding = "full"}), "padding", "\"same\"");
  EXPECT_ERROR(Conv2D(1, 3)(tr::ones({1, 2, 2, 1})), "Conv2D");
  EXPECT_ERROR(Conv2D(1, 3)(tr::ones({5, 5, 1})), "Conv2D", "4 axes");
  EXPECT_ERROR(Dropout(1.5), "rate");
  EXPECT_ERROR(GRU(2, {.unit_forget_bias = true}), "unit_forget_bias");
  EXPECT_ERROR(LSTM(2, {.stateful = true})(Input({3, 1})), "stateful");
  EXPECT_ERROR(Dense(1)(tr::tensor({{"text"}})), "string");
  EXPECT_ERROR(Embedding(3, 2)(tr::tensor({3})), "Embedding");
  EXPECT_ERROR(Embedding(3, 2)(tr::tensor({-1})), "Embedding");
  EXPECT_ERROR(TextVectorization()(tr::tensor({"a"})), "adapt");
}

TEST(ExportedModel, TakesAnyBatchUnlessItIsStateful) {
  const support::TempDir folder;
  const auto served = [&](const Model& model, const ExportOptions& options = {}) {
    model.export_saved_model(folder / "m", options);
    return tr::Model::load(folder / "m");
  };
  const tr::Tensor x = tr::tensor({{1.F, 2.F}, {0.F, 0.F}});
  const Residual hand_written;
  EXPECT_ERROR(served(hand_written), "not made its weights");
  hand_written.build({7, 2});
  EXPECT_TRUE(support::same(served(hand_written)({{"input_1", x}}).at("output_1"),
                            tr::tensor({{4.F, 5.F}, {0.F, 0.F}})));
  const ExportOptions options{.inputs = {{"x", tr::DType::float32, {-1, 2}}}, .training = true};
  EXPECT_TRUE(support::same(served(Residual(), options)({{"x", x}}).only(), x));

  const Sequential adding(SimpleRNN(1, {.activation = "linear",
                                        .kernel_initializer = "ones",
                                        .recurrent_initializer = "ones",
                                        .stateful = true}));
  adding(tr::ones({2, 3, 1}));
  const tr::Model model = served(adding);
  for (const double total : {6, 9}) {
    EXPECT_TRUE(support::same(model({{"input_1", tr::ones({2, 3, 1})}}).only(),
                              tr::full({2, 1}, total, tr::DType::float32)));
  }
  EXPECT_ERROR(model({{"input_1", tr::ones({1, 3, 1})}}), "float32[2,3,1]");
}

TEST(Weights, GoToAFileAndBackOrNotAtAll) {
  const support::TempDir folder;
  const auto make = [](int units) {
    const TextVectorization words({.output_sequence_length = 2});
    words.adapt(tr::tensor({units == 3 ? "c b" : "a"}));
    return Sequential(Input({}, {.dtype = tr::DType::string}), words, Embedding(5, 2),
                      Dense(units));
  };
  const Sequential saved = make(3);
  const Sequential loaded(Input({}, {.dtype = tr::DType::string}),
                          TextVectorization({.output_sequence_length = 2}), Embedding(5, 2),
                          Dense(3));
  saved.save_weights(folder / "weights");
  loaded.load_weights(folder / "weights");
  EXPECT_TRUE(
      support::same(loaded.predict(tr::tensor({"b c"})), saved.predict(tr::tensor({"b c"}))));

  const Sequential other = make(4);
  const tr::TensorMap before = other.state();
  EXPECT_ERROR(other.load_weights(folder / "weights"), "float32[3]", "float32[4]");
  EXPECT_TRUE(support::same(other.state(), before));
  loaded.compile("sgd", "mse");
  EXPECT_ERROR(loaded.load_checkpoint(folder / "weights"), "weights only");
  EXPECT_ERROR(saved.save_weights(folder / "m.weights.h5"), "Keras file");
  EXPECT_ERROR_CODE(loaded.load_weights(folder / "missing"), not_found);
}

TEST(HandWritten, IsNotTrainedWithALayerThatItDidNotRegister) {
  struct Forgetful : Model {
    [[nodiscard]] tr::Tensor call(const tr::Tensor& x,
                                  const CallOptions& /*options*/) const override {
      return last(first(x));
    }
    Dense first = Dense(2, {.name = "forgotten"});
    Dense last = add("last", Dense(1));
  };
  const Forgetful model;
  model.compile("sgd", "mse");
  EXPECT_ERROR(model.train_on_batch(small::counting(2), small::counting(2)), "forgotten/kernel");
  model.first.set_trainable(false);
  EXPECT_TRUE(model.train_on_batch(small::counting(2), small::counting(2)).contains("loss"));
}

}  // namespace
