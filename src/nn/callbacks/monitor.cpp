#include "nn/callbacks/monitor.h"

#include <cmath>

#include "nn/training/fitting.h"

namespace tenrill::nn {

Monitor::Monitor(std::string owner, std::string name, const std::string& mode, double min_delta)
    : best(std::numeric_limits<double>::infinity()),
      owner_(std::move(owner)),
      name_(std::move(name)),
      mode_(Arguments(owner_).one_of("mode", mode, {"auto", "max", "min"})),
      min_delta_(std::abs(min_delta)) {}

std::optional<double> Monitor::cost(Run& run) const {
  const Fitting& fitting = Fitting::of(run);
  if (name_.starts_with("val_") && fitting.has_validation() && !fitting.validates_epoch())
    return std::nullopt;
  return cost_of(run, with_context(owner_, [&] { return run.logs().at(name_); }));
}

double Monitor::cost_of(Run& run, double value) const {
  const Direction direction =
      std::array{Fitting::of(run).direction_of(name_), Direction::up, Direction::down}.at(mode_);
  if (direction == Direction::unknown) {
    fail("{}: it is not known which way \"{}\" improves. Set mode to \"min\" or \"max\".", owner_,
         name_);
  }
  return direction == Direction::up ? -value : value;
}

bool Monitor::improves(double cost) {
  if (!beats(cost, best)) return false;
  best = cost;
  return true;
}

void Monitor::reset() { best = std::numeric_limits<double>::infinity(); }

}  // namespace tenrill::nn
