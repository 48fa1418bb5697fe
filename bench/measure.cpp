#include "measure.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <random>
#include <stdexcept>

namespace bench {
namespace {

std::string as_time(double seconds) {
  if (seconds >= 0.1) return fmt::format("{:.2f} s ", seconds);
  if (seconds >= 1e-3) return fmt::format("{:.2f} ms", seconds * 1e3);
  return fmt::format("{:.2f} us", seconds * 1e6);
}

// Some milliseconds of one side's work.
class Round {
 public:
  explicit Round(const Work& work) : work_(work) {
    work();
    repeats_ = 1 + static_cast<int>(length / seconds_each(work, 1));
  }

  [[nodiscard]] double seconds() const {
    // Short work would otherwise be timed on the caches that the other side left.
    if (repeats_ > 1) work_();
    return seconds_each(work_, repeats_);
  }

 private:
  static constexpr double length = 0.005;
  const Work& work_;
  int repeats_ = 1;
};

}  // namespace

double seconds_each(const Work& work, int repeats) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; ++i) work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size()))];
}

void Comparison::add_rounds(const Work& subject, const Work& baseline, int rounds) {
  const Round of_subject(subject);
  const Round of_baseline(baseline);
  std::mt19937 random(subject_.size());
  for (int round = 0; round < rounds; ++round) {
    const bool subject_first = random() % 2 == 0;
    if (subject_first) subject_.push_back(of_subject.seconds());
    baseline_.push_back(of_baseline.seconds());
    if (!subject_first) subject_.push_back(of_subject.seconds());
  }
}

std::vector<double> Comparison::ratios() const {
  std::vector<double> all(subject_.size());
  std::ranges::transform(subject_, baseline_, all.begin(), std::divides());
  return all;
}

double Comparison::ratio() const { return quantile(ratios(), 0.5); }

double Comparison::baseline_seconds() const { return quantile(baseline_, 0.5) / batch_; }

void Comparison::report(std::string_view name) const {
  fmt::print("  {:<34}{:>14}{:>14}{:>8.3f}   {:.2f} to {:.2f}\n", name,
             as_time(quantile(subject_, 0.5) / batch_), as_time(baseline_seconds()), ratio(),
             quantile(ratios(), 0.25), quantile(ratios(), 0.75));
}

void heading(std::string_view title, std::string_view subject, std::string_view baseline) {
  fmt::print("\n{:<36}{:>14}{:>14}{:>8}   quartiles\n", title, subject, baseline, "ratio");
}

double resident_megabytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize() / 1e6;
}

// getrusage would count what the parent had before this program started.
double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

void report_growth(std::string_view name, const Work& work, std::size_t warm_up,
                   std::size_t count) {
  for (std::size_t i = 0; i < warm_up; ++i) work();
  const double before = resident_megabytes();
  for (std::size_t i = 0; i < count; ++i) work();
  fmt::print("Resident memory over {} {}: {:+.2f} MB, from {:.0f} MB\n", count, name,
             resident_megabytes() - before, before);
}

void require(bool condition, const char* what) {
  if (!condition) throw std::logic_error(fmt::format("expected {}", what));
}

}  // namespace bench
