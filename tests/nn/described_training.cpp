#include <tenrill/tenrill.h>

#include "nn/arguments.h"

namespace described {

using namespace tr::nn;  // NOLINT(google-build-using-namespace): the tables name most of it

Loss loss(const Json& description) {
  static const Makers<Loss> makers{
      {"MeanSquaredError", make<Loss, MeanSquaredError, LossOptions>},
      {"MeanAbsoluteError", make<Loss, MeanAbsoluteError, LossOptions>},
      {"MeanAbsolutePercentageError", make<Loss, MeanAbsolutePercentageError, LossOptions>},
      {"MeanSquaredLogarithmicError", make<Loss, MeanSquaredLogarithmicError, LossOptions>},
      {"LogCosh", make<Loss, LogCosh, LossOptions>},
      {"Poisson", make<Loss, Poisson, LossOptions>},
      {"KLDivergence", make<Loss, KLDivergence, LossOptions>},
      {"Hinge", make<Loss, Hinge, LossOptions>},
      {"SquaredHinge", make<Loss, SquaredHinge, LossOptions>},
      {"CategoricalHinge", make<Loss, CategoricalHinge, LossOptions>},
      {"Huber", make<Loss, Huber, HuberOptions>},
      {"CosineSimilarity", make<Loss, CosineSimilarity, CosineSimilarityOptions>},
      {"Dice", make<Loss, Dice, DiceOptions>},
      {"Tversky", make<Loss, Tversky, TverskyOptions>},
      {"BinaryCrossentropy", make<Loss, BinaryCrossentropy, CrossentropyOptions>},
      {"CategoricalCrossentropy", make<Loss, CategoricalCrossentropy, CrossentropyOptions>},
      {"SparseCategoricalCrossentropy",
       make<Loss, SparseCategoricalCrossentropy, SparseCrossentropyOptions>},
      {"BinaryFocalCrossentropy", make<Loss, BinaryFocalCrossentropy, BinaryFocalOptions>},
      {"CategoricalFocalCrossentropy",
       make<Loss, CategoricalFocalCrossentropy, CategoricalFocalOptions>},
  };
  return makers.at(class_name(description))(description);
}

Metric metric(const Json& description) {
  namespace m = metrics;
  if (class_name(description) == "FBetaScore") {
    Json options = description["options"];
    options.erase("beta");
    return m::FBetaScore(description["options"]["beta"], options_from<m::FScoreOptions>(options));
  }
  static const Makers<Metric> makers{
      {"Mean", make<Metric, m::Mean, MetricOptions>},
      {"Sum", make<Metric, m::Sum, MetricOptions>},
      {"Accuracy", make<Metric, m::Accuracy, MetricOptions>},
      {"CategoricalAccuracy", make<Metric, m::CategoricalAccuracy, MetricOptions>},
      {"SparseCategoricalAccuracy", make<Metric, m::SparseCategoricalAccuracy, MetricOptions>},
      {"MeanSquaredError", make<Metric, m::MeanSquaredError, MetricOptions>},
      {"MeanAbsoluteError", make<Metric, m::MeanAbsoluteError, MetricOptions>},
      {"MeanAbsolutePercentageError", make<Metric, m::MeanAbsolutePercentageError, MetricOptions>},
      {"MeanSquaredLogarithmicError", make<Metric, m::MeanSquaredLogarithmicError, MetricOptions>},
      {"Poisson", make<Metric, m::Poisson, MetricOptions>},
      {"KLDivergence", make<Metric, m::KLDivergence, MetricOptions>},
      {"Hinge", make<Metric, m::Hinge, MetricOptions>},
      {"SquaredHinge", make<Metric, m::SquaredHinge, MetricOptions>},
      {"CategoricalHinge", make<Metric, m::CategoricalHinge, MetricOptions>},
      {"LogCoshError", make<Metric, m::LogCoshError, MetricOptions>},
      {"RootMeanSquaredError", make<Metric, m::RootMeanSquaredError, MetricOptions>},
      {"BinaryAccuracy", make<Metric, m::BinaryAccuracy, m::BinaryAccuracyOptions>},
      {"CosineSimilarity", make<Metric, m::CosineSimilarity, m::CosineSimilarityOptions>},
      {"R2Score", make<Metric, m::R2Score, m::R2ScoreOptions>},
      {"AUC", make<Metric, m::AUC, m::AUCOptions>},
      {"TopKCategoricalAccuracy", make<Metric, m::TopKCategoricalAccuracy, m::TopKOptions>},
      {"SparseTopKCategoricalAccuracy",
       make<Metric, m::SparseTopKCategoricalAccuracy, m::TopKOptions>},
      {"BinaryCrossentropy", make<Metric, m::BinaryCrossentropy, m::CrossentropyOptions>},
      {"CategoricalCrossentropy", make<Metric, m::CategoricalCrossentropy, m::CrossentropyOptions>},
      {"SparseCategoricalCrossentropy",
       make<Metric, m::SparseCategoricalCrossentropy, m::SparseCrossentropyOptions>},
      {"TruePositives", make<Metric, m::TruePositives, m::ThresholdOptions>},
      {"FalsePositives", make<Metric, m::FalsePositives, m::ThresholdOptions>},
      {"TrueNegatives", make<Metric, m::TrueNegatives, m::ThresholdOptions>},
      {"FalseNegatives", make<Metric, m::FalseNegatives, m::ThresholdOptions>},
      {"Precision", make<Metric, m::Precision, m::ThresholdOptions>},
      {"Recall", make<Metric, m::Recall, m::ThresholdOptions>},
      {"PrecisionAtRecall", make<Metric, m::PrecisionAtRecall, m::OperatingPointOptions, double>},
      {"RecallAtPrecision", make<Metric, m::RecallAtPrecision, m::OperatingPointOptions, double>},
      {"SensitivityAtSpecificity",
       make<Metric, m::SensitivityAtSpecificity, m::OperatingPointOptions, double>},
      {"SpecificityAtSensitivity",
       make<Metric, m::SpecificityAtSensitivity, m::OperatingPointOptions, double>},
      {"F1Score", make<Metric, m::F1Score, m::FScoreOptions>},
      {"MeanIoU", make<Metric, m::MeanIoU, m::MeanIoUOptions, Int>},
  };
  return makers.at(class_name(description))(description);
}

Optimizer optimizer(const Json& description) {
  static const Makers<Optimizer> makers{
      {"SGD", make<Optimizer, SGD, SGDOptions>},
      {"Adam", make<Optimizer, Adam, AdamOptions>},
      {"AdamW", make<Optimizer, AdamW, AdamWOptions>},
      {"RMSprop", make<Optimizer, RMSprop, RMSpropOptions>},
      {"Adagrad", make<Optimizer, Adagrad, AdagradOptions>},
      {"Adadelta", make<Optimizer, Adadelta, AdadeltaOptions>},
      {"Adamax", make<Optimizer, Adamax, AdamaxOptions>},
      {"Nadam", make<Optimizer, Nadam, NadamOptions>},
      {"Ftrl", make<Optimizer, Ftrl, FtrlOptions>},
      {"Lion", make<Optimizer, Lion, LionOptions>},
  };
  return makers.at(class_name(description))(description);
}

LearningRate schedule(const Json& description) {
  namespace s = schedules;
  if (class_name(description) == "PiecewiseConstantDecay") {
    return s::PiecewiseConstantDecay(description["args"][0], description["args"][1]);
  }
  static const Makers<LearningRate> makers{
      {"ExponentialDecay",
       make<LearningRate, s::ExponentialDecay, s::DecayOptions, double, Int, double>},
      {"InverseTimeDecay",
       make<LearningRate, s::InverseTimeDecay, s::DecayOptions, double, Int, double>},
      {"PolynomialDecay",
       make<LearningRate, s::PolynomialDecay, s::PolynomialDecayOptions, double, Int>},
      {"CosineDecay", make<LearningRate, s::CosineDecay, s::CosineDecayOptions, double, Int>},
      {"CosineDecayRestarts",
       make<LearningRate, s::CosineDecayRestarts, s::CosineDecayRestartsOptions, double, Int>},
  };
  return makers.at(class_name(description))(description);
}

}  // namespace described
