#include "keras/config/objects.h"

#include <tenrill/nn/confusion_metrics.h>
#include <tenrill/nn/losses.h>
#include <tenrill/nn/metrics.h>
#include <tenrill/nn/optimizers.h>
#include <tenrill/nn/schedules.h>

#include "keras/config/classes.h"
#include "nn/numerics.h"

namespace tenrill::keras {
namespace {

using namespace nn;  // NOLINT(google-build-using-namespace): the tables name most of it
using Int = std::int64_t;

template <class T>
struct Family {
  const char* module;
  const char* noun;
  Classes<T> classes;
};

template <class T>
Family<T> make_family();

template <class T>
const Family<T>& family() {
  static const auto* const made = new Family<T>(make_family<T>());
  return *made;
}

template <>
Family<Initializer> make_family() {
  namespace of = initializers;
  const auto seeded = [](auto make) { return made_by<Initializer, of::SeedOptions>(make); };
  const auto constant = [](double value) { return of::constant(value); };
  return {
      "keras.initializers",
      "initialiser",
      {{"Zeros", made_by<Initializer, NoOptions>(of::zeros)},
       {"Ones", made_by<Initializer, NoOptions>(of::ones)},
       {"Constant", made_by<Initializer, NoOptions, double>(constant, {"value"})},
       {"Identity", made_by<Initializer, NoOptions, double>(of::identity, {"gain"})},
       {"Orthogonal", made_by<Initializer, of::OrthogonalOptions>(of::orthogonal)},
       {"RandomNormal", made_by<Initializer, of::NormalOptions>(of::random_normal)},
       {"TruncatedNormal", made_by<Initializer, of::NormalOptions>(of::truncated_normal)},
       {"RandomUniform", made_by<Initializer, of::UniformOptions>(of::random_uniform)},
       {"VarianceScaling", made_by<Initializer, of::VarianceScalingOptions>(of::variance_scaling)},
       {"GlorotUniform", seeded(of::glorot_uniform)},
       {"GlorotNormal", seeded(of::glorot_normal)},
       {"HeUniform", seeded(of::he_uniform)},
       {"HeNormal", seeded(of::he_normal)},
       {"LecunUniform", seeded(of::lecun_uniform)},
       {"LecunNormal", seeded(of::lecun_normal)}}};
}

template <>
Family<Regularizer> make_family() {
  namespace of = regularizers;
  return {"keras.regularizers",
          "regulariser",
          {{"L1", made_by<Regularizer, NoOptions, double>(of::l1, {"l1"})},
           {"L2", made_by<Regularizer, NoOptions, double>(of::l2, {"l2"})},
           {"L1L2", made_by<Regularizer, NoOptions, double, double>(of::l1_l2, {"l1", "l2"})},
           {"OrthogonalRegularizer", made_by<Regularizer, of::OrthogonalOptions>(of::orthogonal)}}};
}

template <>
Family<Constraint> make_family() {
  namespace of = constraints;
  return {"keras.constraints",
          "constraint",
          {{"MaxNorm", made_by<Constraint, of::NormOptions, double>(of::max_norm, {"max_value"})},
           {"MinMaxNorm", made_by<Constraint, of::MinMaxNormOptions>(of::min_max_norm)},
           {"UnitNorm", made_by<Constraint, of::NormOptions>(of::unit_norm)},
           {"NonNeg", made_by<Constraint, NoOptions>(of::non_neg)}}};
}

template <>
Family<LearningRate> make_family() {
  using namespace schedules;  // NOLINT(google-build-using-namespace)
  using Rate = LearningRate;
  constexpr const char* first = "initial_learning_rate";
  constexpr std::array decay{first, "decay_steps", "decay_rate"};
  return {
      "keras.optimizers.schedules",
      "schedule",
      {{"ExponentialDecay",
        class_for<Rate, ExponentialDecay, DecayOptions, double, Int, double>(decay)},
       {"InverseTimeDecay",
        class_for<Rate, InverseTimeDecay, DecayOptions, double, Int, double>(decay)},
       {"PiecewiseConstantDecay",
        class_for<Rate, PiecewiseConstantDecay, NoOptions, std::vector<Int>, std::vector<double>>(
            {"boundaries", "values"})},
       {"PolynomialDecay", class_for<Rate, PolynomialDecay, PolynomialDecayOptions, double, Int>(
                               {first, "decay_steps"})},
       {"CosineDecay",
        class_for<Rate, CosineDecay, CosineDecayOptions, double, Int>({first, "decay_steps"})},
       {"CosineDecayRestarts",
        class_for<Rate, CosineDecayRestarts, CosineDecayRestartsOptions, double, Int>(
            {first, "first_decay_steps"})}}};
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TENRILL_OPTIMIZER(name) {#name, class_for<Optimizer, name, name##Options>()}
#define TENRILL_LOSS(name, Options) {#name, class_for<Loss, name, Options>()}
#define TENRILL_METRIC(name, Options) {#name, class_for<Metric, m::name, Options>()}
#define TENRILL_METRIC_OF(name, Options, Argument, key) \
  {#name, class_for<Metric, m::name, Options, Argument>({key})}
// NOLINTEND(bugprone-macro-parentheses)

template <>
Family<Optimizer> make_family() {
  return {"keras.optimizers",
          "optimiser",
          {TENRILL_OPTIMIZER(SGD), TENRILL_OPTIMIZER(Adam), TENRILL_OPTIMIZER(AdamW),
           TENRILL_OPTIMIZER(RMSprop), TENRILL_OPTIMIZER(Adagrad), TENRILL_OPTIMIZER(Adadelta),
           TENRILL_OPTIMIZER(Adamax), TENRILL_OPTIMIZER(Nadam), TENRILL_OPTIMIZER(Ftrl),
           TENRILL_OPTIMIZER(Lion)}};
}

template <>
Family<Loss> make_family() {
  return {
      "keras.losses",
      "loss",
      {TENRILL_LOSS(MeanSquaredError, LossOptions), TENRILL_LOSS(MeanAbsoluteError, LossOptions),
       TENRILL_LOSS(MeanAbsolutePercentageError, LossOptions),
       TENRILL_LOSS(MeanSquaredLogarithmicError, LossOptions), TENRILL_LOSS(LogCosh, LossOptions),
       TENRILL_LOSS(Poisson, LossOptions), TENRILL_LOSS(KLDivergence, LossOptions),
       TENRILL_LOSS(Hinge, LossOptions), TENRILL_LOSS(SquaredHinge, LossOptions),
       TENRILL_LOSS(CategoricalHinge, LossOptions), TENRILL_LOSS(Huber, HuberOptions),
       TENRILL_LOSS(CosineSimilarity, CosineSimilarityOptions), TENRILL_LOSS(Dice, DiceOptions),
       TENRILL_LOSS(Tversky, TverskyOptions), TENRILL_LOSS(BinaryCrossentropy, CrossentropyOptions),
       TENRILL_LOSS(CategoricalCrossentropy, CrossentropyOptions),
       TENRILL_LOSS(SparseCategoricalCrossentropy, SparseCrossentropyOptions),
       TENRILL_LOSS(BinaryFocalCrossentropy, BinaryFocalOptions),
       TENRILL_LOSS(CategoricalFocalCrossentropy, CategoricalFocalOptions)}};
}

template <>
Family<Metric> make_family() {
  namespace m = metrics;
  using Point = m::OperatingPointOptions;
  return {"keras.metrics",
          "metric",
          {TENRILL_METRIC(Mean, MetricOptions),
           TENRILL_METRIC(Sum, MetricOptions),
           TENRILL_METRIC(Accuracy, MetricOptions),
           TENRILL_METRIC(CategoricalAccuracy, MetricOptions),
           TENRILL_METRIC(SparseCategoricalAccuracy, MetricOptions),
           TENRILL_METRIC(MeanSquaredError, MetricOptions),
           TENRILL_METRIC(MeanAbsoluteError, MetricOptions),
           TENRILL_METRIC(MeanAbsolutePercentageError, MetricOptions),
           TENRILL_METRIC(MeanSquaredLogarithmicError, MetricOptions),
           TENRILL_METRIC(Poisson, MetricOptions),
           TENRILL_METRIC(KLDivergence, MetricOptions),
           TENRILL_METRIC(Hinge, MetricOptions),
           TENRILL_METRIC(SquaredHinge, MetricOptions),
           TENRILL_METRIC(CategoricalHinge, MetricOptions),
           TENRILL_METRIC(LogCoshError, MetricOptions),
           TENRILL_METRIC(RootMeanSquaredError, MetricOptions),
           TENRILL_METRIC(BinaryAccuracy, m::BinaryAccuracyOptions),
           TENRILL_METRIC(CosineSimilarity, m::CosineSimilarityOptions),
           TENRILL_METRIC(R2Score, m::R2ScoreOptions),
           TENRILL_METRIC(AUC, m::AUCOptions),
           TENRILL_METRIC(TopKCategoricalAccuracy, m::TopKOptions),
           TENRILL_METRIC(SparseTopKCategoricalAccuracy, m::TopKOptions),
           TENRILL_METRIC(BinaryCrossentropy, m::CrossentropyOptions),
           TENRILL_METRIC(CategoricalCrossentropy, m::CrossentropyOptions),
           TENRILL_METRIC(SparseCategoricalCrossentropy, m::SparseCrossentropyOptions),
           TENRILL_METRIC(TruePositives, m::ThresholdOptions),
           TENRILL_METRIC(FalsePositives, m::ThresholdOptions),
           TENRILL_METRIC(TrueNegatives, m::ThresholdOptions),
           TENRILL_METRIC(FalseNegatives, m::ThresholdOptions),
           TENRILL_METRIC(Precision, m::ThresholdOptions),
           TENRILL_METRIC(Recall, m::ThresholdOptions),
           TENRILL_METRIC(F1Score, m::FScoreOptions),
           TENRILL_METRIC_OF(FBetaScore, m::FScoreOptions, double, "beta"),
           TENRILL_METRIC_OF(PrecisionAtRecall, Point, double, "recall"),
           TENRILL_METRIC_OF(RecallAtPrecision, Point, double, "precision"),
           TENRILL_METRIC_OF(SensitivityAtSpecificity, Point, double, "specificity"),
           TENRILL_METRIC_OF(SpecificityAtSensitivity, Point, double, "sensitivity"),
           TENRILL_METRIC_OF(MeanIoU, m::MeanIoUOptions, Int, "num_classes")}};
}

#undef TENRILL_OPTIMIZER
#undef TENRILL_LOSS
#undef TENRILL_METRIC
#undef TENRILL_METRIC_OF

// Keras has had other names for some classes and options, and leaves a few of those out.
std::string settle_older_forms(std::string name, Fields& fields) {
  if (name.starts_with("Custom>")) name.erase(0, name.find('>') + 1);
  if (name == "OrthogonalInitializer") name = "Orthogonal";
  if (name == "IoU") name = "MeanIoU";
  if (name == "Identity") fields.left.emplace("gain", 1);
  if (name == "Constant" && !member(fields.left, "value").is_number()) {
    fields.take("value");  // it is the first value of weights that the file has
    name = "Zeros";
  }
  fields.rename("lr", "learning_rate");
  return name;
}

std::string lower_case(std::string name) {
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return name;
}

// Its name in the logs, as a function's, is not its own.
Metric wrapped_metric(const Json& config, Reading& reading) {
  Metric metric = object_from<Metric>(member(config, "fn"), reading);
  MetricDefinition definition = metric.definition();
  definition.name = text_at(config, "name");
  Metric named(std::move(definition));
  RecipeAccess::of(named) = RecipeAccess::of(metric);
  return named;
}

}  // namespace

template <class T>
T object_from(const Json& value, Reading& reading) {
  if constexpr (std::is_default_constructible_v<T>) {
    if (value.is_null()) return {};
  }
  if constexpr (std::same_as<T, LearningRate>) {
    if (value.is_number()) return value.get<double>();
  }
  if constexpr (std::same_as<T, Metric>) {
    if (class_of(value) == "MeanMetricWrapper")
      return wrapped_metric(member(value, "config"), reading);
  }
  const auto& [module, noun, classes] = family<T>();
  const bool is_named =
      class_of(value).empty() || class_of(value) == "function" || class_of(value) == "__lambda__";
  const std::string given = is_named ? function_name(value) : class_of(value);
  Fields fields(is_named ? Json() : member(value, "config"), reading,
                fmt::format("the {} {}", noun, given));
  if (is_named) fields.left["name"] = given;
  const auto found = classes.find(settle_older_forms(given, fields));
  const bool is_foreign = !is_named && value.contains("module") &&
                          !text_at(value, "registered_name").empty() &&
                          text_at(value, "module").find("keras") == std::string::npos;
  if (found != classes.end() && !is_foreign) return found->second.read(fields);
  if constexpr (std::is_constructible_v<T, std::string>) {
    if (is_named) return T(lower_case(given));
  }
  fail("the {} \"{}\" is unknown", noun, given);
}

template <class T>
std::optional<Json> object_json(const T& object, Writing& writing) {
  const Recipe* recipe = RecipeAccess::find(object);
  if (recipe == nullptr) {
    if constexpr (std::same_as<T, Initializer>) return std::nullopt;
    if constexpr (std::is_default_constructible_v<T>) {
      if (!object) return Json();
    }
    if constexpr (std::same_as<T, LearningRate>) {
      if (!object.is_schedule()) return nested_lists(object(0));
    }
    fail("the {} is a C++ function", family<T>().noun);
  }
  if (recipe->kind.empty())
    return Json(std::get<0>(std::any_cast<const std::tuple<std::string>&>(recipe->arguments)));
  Json config = family<T>().classes.at(recipe->kind).write(recipe->arguments, writing);
  const bool is_of_some = config.contains("target_class_ids");
  return serialized(family<T>().module, is_of_some ? "IoU" : recipe->kind, std::move(config));
}

template <>
ActivationFunction object_from(const Json& value, Reading& reading) {
  if (value.is_null()) return {};
  if (value.is_object() && member(value, "config").is_object() && class_of(value) != "__lambda__") {
    const Layer layer = layer_from(value, reading, "");
    return [layer](const Tensor& x) {
      Tensor y = layer(x);
      if (!layer.weights().empty()) fail("its activation, {}, has weights", title_of(layer));
      return y;
    };
  }
  const std::string name = function_name(value);
  if (name == "hard_sigmoid" && reading.is_keras_2)
    return [](const Tensor& x) { return clip((x * 0.2) + 0.5, 0, 1); };
  return name;
}

template <>
std::optional<Json> object_json(const ActivationFunction& object, Writing& /*writing*/) {
  if (object.name() == "custom") fail("the activation is not one of Keras 3's");
  return Json(object.name());
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TENRILL_FAMILY(T)                           \
  template T object_from<T>(const Json&, Reading&); \
  template std::optional<Json> object_json<T>(const T&, Writing&)
// NOLINTEND(bugprone-macro-parentheses)
TENRILL_FAMILY(Initializer);
TENRILL_FAMILY(Regularizer);
TENRILL_FAMILY(Constraint);
TENRILL_FAMILY(LearningRate);
TENRILL_FAMILY(Optimizer);
TENRILL_FAMILY(Loss);
TENRILL_FAMILY(Metric);
#undef TENRILL_FAMILY

}  // namespace tenrill::keras
