#include "nn/training/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>

#include "base/fail.h"

namespace tenrill::nn {
namespace {

bool can_redraw() {
  const char* terminal = std::getenv("TERM");  // NOLINT(concurrency-mt-unsafe): we set none
  return ::isatty(STDOUT_FILENO) == 1 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t terminal_columns() {
  winsize size{};
  return ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string duration_text(double seconds) {
  const long long whole = std::llround(seconds);
  if (whole >= 3600)
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
  return whole >= 60 ? fmt::format("{}:{:02}", whole / 60, whole % 60) : fmt::format("{}s", whole);
}

std::string pace_text(double seconds) {
  if (seconds >= 10) return fmt::format("{:.0f}s/step", seconds);
  return seconds >= 1e-2 ? fmt::format("{:.0f}ms/step", seconds * 1e3)
                         : fmt::format("{:.0f}us/step", seconds * 1e6);
}

// In Keras's order: those of the validation come last.
std::string logs_text(const Logs& logs) {
  std::string text;
  for (const bool of_validation : {false, true}) {
    for (const auto& [name, value] : logs) {
      if (name.starts_with("val_") != of_validation) continue;
      const bool is_tiny = value != 0 && std::abs(value) < 1e-3;
      text += is_tiny ? fmt::format(" - {}: {:.4e}", name, value)
                      : fmt::format(" - {}: {:.4f}", name, value);
    }
  }
  return text;
}

}  // namespace

Progress::Progress(int verbose, std::optional<std::int64_t> total, std::int64_t done)
    : verbose_(verbose),
      has_bar_(verbose == 1 && can_redraw()),
      total_(total),
      first_(done),
      done_(done) {
  check_level(verbose);
}

Progress::~Progress() { clear(); }

void Progress::check_level(int verbose) {
  if (verbose < 0 || verbose > 2) fail("verbose is {}; expected 0, 1 or 2", verbose);
}

double Progress::seconds_per_step() const {
  const std::int64_t steps = done_ - first_;
  const std::chrono::duration<double> taken = last_ - (steps > 1 ? warm_ : start_);
  return taken.count() / static_cast<double>(std::max<std::int64_t>(steps - 1, 1));
}

void Progress::advance(const std::function<Logs()>& logs) {
  last_ = Clock::now();
  if (++done_ == first_ + 1) warm_ = last_;
  if (!has_bar_ || last_ < due_) return;
  due_ = last_ + std::chrono::milliseconds(100);
  std::string line = fmt::format("{}/?", done_);
  if (total_) {
    constexpr std::int64_t width = 20;
    const std::int64_t left = std::max<std::int64_t>(*total_ - done_, 0);
    const std::string filled(static_cast<std::size_t>(width * done_ / (done_ + left)), '=');
    line =
        fmt::format("{:{}}/{} [{:.<{}}] ETA {}", done_, std::to_string(*total_).size(), *total_,
                    filled, width, duration_text(seconds_per_step() * static_cast<double>(left)));
  }
  // A line that wraps could not be drawn over.
  std::cout << '\r' << (line + logs_text(logs())).substr(0, terminal_columns() - 1) << "\x1b[K"
            << std::flush;
  is_drawn_ = true;
}

void Progress::clear() {
  if (std::exchange(is_drawn_, false)) std::cout << "\r\x1b[K" << std::flush;
}

void Progress::finish(const Logs& logs) {
  if (verbose_ == 0) return;
  clear();
  const std::chrono::duration<double> taken = Clock::now() - start_;
  std::cout << fmt::format("{}/{} - {} - {}{}\n", done_, total_.value_or(done_),
                           duration_text(taken.count()), pace_text(seconds_per_step()),
                           logs_text(logs))
            << std::flush;
}

}  // namespace tenrill::nn
