#include <tenrill/io/events.h>
#include <tenrill/nn/callbacks.h>

#include "nn/training/fitting.h"

namespace tenrill::nn {
namespace {

// Each is opened at its first use, so that a run without validation leaves no such folder.
class Boards {
 public:
  explicit Boards(std::filesystem::path folder) : folder_(std::move(folder)) {}

  const EventWriter& operator[](const std::string& name) {
    return writers_.try_emplace(name, folder_ / name).first->second;
  }
  void flush() const {
    for (const auto& [name, writer] : writers_) writer.flush();
  }
  void close() { writers_.clear(); }

 private:
  std::filesystem::path folder_;
  std::map<std::string, EventWriter> writers_;
};

void write_epoch(Boards& boards, Run& run, std::int64_t histogram_freq) {
  const Optimizer optimizer = run.model().optimizer();
  Logs logs = run.logs();
  logs["learning_rate"] = optimizer.learning_rate();
  for (const auto& [name, value] : logs) {
    if (name.starts_with("val_")) {
      boards["validation"].scalar("epoch_" + name.substr(4), value, run.epoch());
      boards["validation"].scalar(fmt::format("evaluation_{}_vs_iterations", name.substr(4)), value,
                                  optimizer.iterations());
    } else {
      boards["train"].scalar("epoch_" + name, value, run.epoch());
    }
  }
  if (histogram_freq > 0 && run.epoch() % histogram_freq == 0) {
    for (const Variable& weight : run.model().weights())
      boards["train"].histogram(weight.name() + "/histogram", weight, run.epoch());
  }
  boards.flush();
}

}  // namespace

TensorBoard::TensorBoard(const std::filesystem::path& log_dir, const TensorBoardOptions& options) {
  Arguments("TensorBoard").not_negative("histogram_freq", options.histogram_freq);
  Arguments("TensorBoard").positive("update_freq", options.update_freq.value_or(1));
  const auto boards = std::make_shared<Boards>(log_dir);
  on_train_begin = [boards](Run& run) {
    if (run.is_chief()) (*boards)["train"].flush();
  };
  on_epoch_end = [boards, options](Run& run) {
    if (run.is_chief()) write_epoch(*boards, run, options.histogram_freq);
  };
  if (options.update_freq) {
    on_train_batch_end = [boards, period = *options.update_freq](Run& run) {
      if (run.total_steps() % period != 0 || !run.is_chief()) return;
      for (const auto& [name, value] : run.logs())
        (*boards)["train"].scalar("batch_" + name, value, run.total_steps());
    };
  }
  on_train_end = [boards](Run& /*run*/) {
    boards->flush();
    boards->close();
  };
}

}  // namespace tenrill::nn
