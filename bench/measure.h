#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

namespace bench {

using Work = std::function<void()>;

/// The seconds that two kinds of work took, round by round.
class Comparison {
 public:
  /// `batch` is how many operations each run of the work stands for.
  explicit Comparison(int batch = 1) : batch_(batch) {}

  /// Times both in short rounds, back to back and in random order, so that a swing in the machine's
  /// speed falls on both.
  void add_rounds(const Work& subject, const Work& baseline, int rounds);

  /// The median of the rounds' ratios.
  [[nodiscard]] double ratio() const;
  /// The baseline's median time.
  [[nodiscard]] double baseline_seconds() const;

  /// Prints both median times, and the median and quartiles of the rounds' ratios.
  void report(std::string_view name) const;

 private:
  [[nodiscard]] std::vector<double> ratios() const;

  int batch_;
  std::vector<double> subject_;
  std::vector<double> baseline_;
};

/// The value that this share of `values` is below.
double quantile(std::vector<double> values, double share);

/// The mean time of `repeats` runs.
double seconds_each(const Work& work, int repeats);

/// Prints the head of a table of comparisons.
void heading(std::string_view title, std::string_view subject, std::string_view baseline);

/// The memory that this process has resident now.
double resident_megabytes();

/// The most that it has had resident.
double peak_megabytes();

/// Prints by how much resident memory grows over `count` runs of `work`, after `warm_up` runs.
void report_growth(std::string_view name, const Work& work, std::size_t warm_up, std::size_t count);

/// Throws unless `condition` holds: a benchmark that computes something else measures nothing.
void require(bool condition, const char* what);

}  // namespace bench
