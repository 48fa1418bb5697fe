#include <tenrill/io/checkpoint.h>
#include <tenrill/nn/callbacks.h>

#include "nn/callbacks/monitor.h"
#include "nn/training/fitting.h"
#include "nn/training/saving.h"

namespace tenrill::nn {
namespace {

void call_every(Callback& callback, std::int64_t steps, std::function<void(Run&)> action) {
  callback.on_train_batch_end = [steps, action = std::move(action)](Run& run) {
    if (run.total_steps() % steps == 0) action(run);
  };
}

}  // namespace

ModelCheckpoint::ModelCheckpoint(const std::filesystem::path& folder,
                                 const ModelCheckpointOptions& options) {
  Arguments("ModelCheckpoint").positive("save_freq", options.save_freq.value_or(1));
  with_context(fmt::format("ModelCheckpoint(\"{}\")", folder.string()), [&] {
    if (folder.string().find("{epoch") != std::string::npos)
      fail("it takes a folder, in which it numbers the checkpoints, and not a pattern");
    refuse_keras_names(folder);
  });
  const auto monitor = std::make_shared<Monitor>("ModelCheckpoint", options.monitor, options.mode);
  const auto save = [monitor, options,
                     manager = CheckpointManager(folder, {options.max_to_keep})](Run& run) mutable {
    if (options.save_best_only) {
      const std::optional<double> cost = monitor->cost(run);
      if (!cost || !monitor->improves(*cost)) return;
    }
    if (run.is_chief()) manager.save(run.state());
  };
  if (options.save_freq) {
    call_every(*this, *options.save_freq, save);
  } else {
    on_epoch_end = save;
  }
  state_name = "ModelCheckpoint";
  state = [monitor] { return TensorMap{{"best", ops::scalar(monitor->best, DType::float64)}}; };
  restore = [monitor](const TensorMap& saved) { monitor->best = saved.at("best").item<double>(); };
}

BackupAndRestore::BackupAndRestore(const std::filesystem::path& folder,
                                   const BackupAndRestoreOptions& options) {
  Arguments("BackupAndRestore").positive("save_freq", options.save_freq.value_or(1));
  const auto manager =
      std::make_shared<CheckpointManager>(folder, CheckpointManagerOptions{options.max_to_keep});
  comes_last = true;
  on_train_begin = [manager](Run& run) {
    if (!run.is_chief()) return;
    const std::optional<std::filesystem::path> latest = manager->latest();
    if (!latest) return;
    with_context(fmt::format("BackupAndRestore: \"{}\"", latest->string()),
                 [&] { run.resume(load_checkpoint(*latest)); });
    Fitting::of(run).say(
        fmt::format("Resuming after {} steps, from {}", run.total_steps(), latest->string()));
  };
  on_epoch_end = [manager](Run& run) {
    if (run.is_chief()) manager->save(run.state());
  };
  if (options.save_freq) call_every(*this, *options.save_freq, on_epoch_end);
  if (options.delete_checkpoint)
    on_train_end = [manager](Run& run) {
      if (run.is_chief()) manager->clear();
    };
}

}  // namespace tenrill::nn
