// Tuning changes one setting at a time, and keeps a change that is right and measures faster.

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/fail.h"
#include "io/model_file.h"
#include "serve/agreement.h"
#include "serve/trial.h"

namespace tenrill {
namespace {

using Clock = std::chrono::steady_clock;
using Answers = std::vector<std::vector<Tensor>>;

// A smaller gain is not worth leaving the usual choice for.
constexpr double clear_gain = 1.02;

// A lower bound for the true median, by the sign test, which holds nineteen times in twenty.
double least_median(const std::vector<double>& sorted) {
  const auto count = static_cast<double>(sorted.size());
  return sorted[static_cast<std::size_t>((count - (1.65 * std::sqrt(count))) / 2)];
}

class Tuner {
 public:
  Tuner(const detail::BoundSignature& signature, const TensorMap& inputs,
        const TuneOptions& options)
      : signature_(signature),
        source_(signature.runner().source()),
        options_(options),
        inputs_(signature.info().inputs.size()) {
    signature.arrange(inputs, inputs_);
  }

  TuneReport run() {
    const Runner& runner = signature_.runner();
    runner.prepare(signature_.index());
    Settings settings;
    runner.exclusive([&](const std::unique_ptr<Engine>& engine) {
      if (!engine->is_optimized()) return report_.candidates.push_back(refused(*engine));
      state_ = engine->snapshot();
      settings = engine->settings();
      is_stateful_ = engine->is_stateful();
    });
    if (!report_.candidates.empty()) return report_;
    definition_ = io::parse_graph_def(source_.graph_def);
    best_ = Engine::as_saved(source_, state_, "it measured fastest", is_stateful_);
    expected_ = answers(*best_);
    const std::string varied =
        first_difference(answers(*Engine::as_saved(source_, state_, "", is_stateful_)));
    if (!varied.empty()) {
      return {
          {{"optimised", 0, false,
            "gives other answers each time, as one that draws random numbers does: " + varied}}};
    }
    consider("optimised", settings, 0);
    if (!best_->is_optimized()) {
      runner.fall_back("tuning found that it " + report_.candidates.at(0).refusal);
      return report_;
    }
    search();
    runner.exclusive([&](std::unique_ptr<Engine>& engine) {
      if (!engine->is_optimized()) return;
      engine = is_stateful_
                   ? Engine::optimized(source_, definition_, engine->snapshot(), best_->settings())
                   : std::move(best_);
    });
    return report_;
  }

 private:
  static TuneCandidate refused(const Engine& engine) {
    return {"optimised", 0, false, engine.notes().at(0)};
  }

  void search() {
    Settings fixed = best_->settings();
    auto& shapes = fixed.shapes[signature_.info().name];
    bool is_news = false;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      const TensorInfo& input = signature_.info().inputs[i];
      if (inputs_[i] != nullptr) shapes[input.name] = inputs_[i]->shape();
      is_news = is_news || !input.shape.is_fully_defined();
    }
    if (is_news) consider("fixed shapes", fixed, clear_gain);

    const auto flip = [&](std::optional<bool> Settings::* member, const char* on, const char* off) {
      Settings settings = best_->settings();
      const bool value = !(settings.*member).value_or(true);
      settings.*member = value;
      // Without TensorFlow's optimiser a model loads sooner, so that only has to be no slower.
      const bool loads_sooner = member == &Settings::grappler && !value;
      consider(value ? on : off, settings, loads_sooner ? 1 / clear_gain : clear_gain);
    };
    flip(&Settings::onednn, "oneDNN", "no oneDNN");
    flip(&Settings::widen, "widened convolutions", "convolutions as they are");
    flip(&Settings::grappler, "TensorFlow's optimiser", "no TensorFlow optimiser");
    for (const bool one_thread : {true, false}) {
      Settings settings = best_->settings();
      settings.one_thread = one_thread;
      if (is_news) settings.shapes = fixed.shapes;
      consider(one_thread ? "one thread for each op" : "every core for each op", settings,
               clear_gain);
    }
    flip(&Settings::calling_thread, "the calling thread", "TensorFlow's threads");

    Settings compiled = best_->settings();
    const bool was_compiled = compiled.xla.erase(signature_.info().name) > 0;
    if (!was_compiled) compiled.xla.insert(signature_.info().name);
    compiled.grappler = false;  // it would take a loop apart, which XLA then refuses
    compiled.shapes = fixed.shapes;
    consider(was_compiled ? "no XLA" : "XLA", compiled, clear_gain * clear_gain);
  }

  void consider(std::string name, const Settings& settings, double least_gain) {
    TuneCandidate candidate{.name = std::move(name)};
    try {
      std::unique_ptr<Engine> engine = Engine::optimized(source_, definition_, state_, settings);
      if (engine->fingerprint() == best_->fingerprint()) return;
      if (const std::string found = first_difference(answers(*engine)); !found.empty())
        fail("gives other answers once optimised: {}", found);
      const std::vector<double> gains = gains_of(*engine);
      candidate.speed_up = report_.speed_up * gains[gains.size() / 2];
      candidate.kept = least_median(gains) > least_gain;
      if (candidate.kept) {
        best_ = std::move(engine);
        report_.speed_up = candidate.speed_up;
      }
    } catch (const Error& error) {
      candidate.refusal = error.what();
    }
    report_.candidates.push_back(std::move(candidate));
  }

  [[nodiscard]] std::vector<Tensor> call(const Engine& engine) const {
    std::vector<Tensor> results(signature_.info().outputs.size());
    engine.run(engine.route(signature_.index(), inputs_), inputs_, {}, results);
    return results;
  }

  // Later calls show whether a stateful model's state moves on alike.
  [[nodiscard]] Answers answers(const Engine& engine) const {
    Answers all(is_stateful_ ? 4 : 1);
    std::ranges::generate(all, [&] { return call(engine); });
    return all;
  }

  [[nodiscard]] std::string first_difference(const Answers& given) const {
    for (std::size_t call = 0; call < given.size(); ++call) {
      for (std::size_t i = 0; i < given[call].size(); ++i) {
        const std::string found =
            difference(given[call][i], expected_[call][i], options_.tolerance);
        if (!found.empty())
          return fmt::format("output \"{}\" {}", signature_.info().outputs[i].name, found);
      }
    }
    return "";
  }

  // Calls for at least a millisecond, after one that refills the caches.
  [[nodiscard]] double seconds_each(const Engine& engine) const {
    static_cast<void>(call(engine));
    const Clock::time_point start = Clock::now();
    for (int calls = 1;; ++calls) {
      static_cast<void>(call(engine));
      const std::chrono::duration<double> taken = Clock::now() - start;
      if (taken >= std::chrono::milliseconds(1)) return taken.count() / calls;
    }
  }

  // In short rounds by turns, so that a swing in the machine's speed falls on both.
  [[nodiscard]] std::vector<double> gains_of(const Engine& engine) const {
    constexpr std::size_t least_rounds = 9;
    std::vector<double> ratios;
    for (const auto end = Clock::now() + options_.time_each;
         ratios.size() < least_rounds || Clock::now() < end;) {
      const bool goes_first = ratios.size() % 2 == 0;
      const double first = seconds_each(goes_first ? engine : *best_);
      const double second = seconds_each(goes_first ? *best_ : engine);
      ratios.push_back(goes_first ? second / first : first / second);
    }
    std::ranges::sort(ratios);
    return ratios;
  }

  const detail::BoundSignature& signature_;
  const Source& source_;
  const TuneOptions& options_;
  std::vector<const Tensor*> inputs_;
  proto::GraphDef definition_;
  io::State state_;
  bool is_stateful_ = false;
  Answers expected_;
  std::unique_ptr<Engine> best_;
  TuneReport report_;
};

}  // namespace

TuneReport tune(const detail::BoundSignature& signature, const TensorMap& inputs,
                const TuneOptions& options) {
  if (!(options.tolerance >= 0)) fail("tolerance is {}; expected 0 or more", options.tolerance);
  if (options.time_each.count() < 0 || options.time_each > std::chrono::hours(1)) {
    fail("time_each is {} ms; expected 0 to an hour", options.time_each.count());
  }
  TuneReport report = Tuner(signature, inputs, options).run();
  warm_up(signature, &inputs);
  return report;
}

}  // namespace tenrill
