#pragma once

#include <tenrill/nn/callback.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

// A callback that watches a value throws if the logs do not have it. Its `mode` is "min" or "max"
// for the direction in which the value improves, or "auto" to take the metric's own.
namespace tenrill::nn {

/// Options of `EarlyStopping`.
struct EarlyStoppingOptions {
  std::string monitor = "val_loss";     ///< The value to watch.
  double min_delta = 0;                 ///< A smaller change is no improvement.
  std::int64_t patience = 0;            ///< Stop after so many epochs without one.
  std::string mode = "auto";            ///< Or "min" or "max".
  std::optional<double> baseline = {};  ///< Improvements renew the patience only beyond this.
  bool restore_best_weights = false;    ///< End with the weights of the best epoch.
  std::int64_t start_from_epoch = 0;    ///< Ignore the epochs before this one.
};

/// Stops training when a value has stopped improving.
struct TENRILL_API EarlyStopping : Callback {
  /// A new one.
  explicit EarlyStopping(const EarlyStoppingOptions& options = {});
};

/// Options of `ReduceLROnPlateau`.
struct ReduceLROnPlateauOptions {
  std::string monitor = "val_loss";  ///< The value to watch.
  double factor = 0.1;               ///< What the rate is multiplied by.
  std::int64_t patience = 10;        ///< After so many epochs without improvement.
  std::string mode = "auto";         ///< Or "min" or "max".
  double min_delta = 1e-4;           ///< A smaller change is no improvement.
  std::int64_t cooldown = 0;         ///< Epochs to wait after a reduction.
  double min_lr = 0;                 ///< The lowest rate.
};

/// Lowers the learning rate when a value has stopped improving. It logs "learning_rate".
struct TENRILL_API ReduceLROnPlateau : Callback {
  /// A new one.
  explicit ReduceLROnPlateau(const ReduceLROnPlateauOptions& options = {});
};

/// Sets the learning rate before each epoch. It logs "learning_rate".
struct TENRILL_API LearningRateScheduler : Callback {
  /// `schedule` gives the new rate for an epoch and the present rate.
  explicit LearningRateScheduler(std::function<double(std::int64_t epoch, double rate)> schedule);
};

/// Stops training at the first step whose loss is NaN or infinite, or after an epoch that leaves a
/// weight so.
struct TENRILL_API TerminateOnNaN : Callback {
  /// A new one.
  TerminateOnNaN();
};

/// Options of `ModelCheckpoint`.
struct ModelCheckpointOptions {
  std::string monitor = "val_loss";            ///< The value that `save_best_only` goes by.
  bool save_best_only = false;                 ///< Save only when it is the best so far.
  std::string mode = "auto";                   ///< Or "min" or "max".
  std::optional<std::int64_t> save_freq = {};  ///< Save every so many steps, and not each epoch.
  std::optional<int> max_to_keep = 5;          ///< Older ones are deleted. Empty keeps them all.
};

/// Saves checkpoints, which `Model::load_weights` and `Model::load_checkpoint` open.
struct TENRILL_API ModelCheckpoint : Callback {
  /// They go in a folder, as with a CheckpointManager.
  explicit ModelCheckpoint(const std::filesystem::path& folder,
                           const ModelCheckpointOptions& options = {});
};

/// Options of `BackupAndRestore`.
struct BackupAndRestoreOptions {
  std::optional<std::int64_t> save_freq = {};  ///< Also save every so many steps.
  bool delete_checkpoint = true;               ///< Delete the checkpoints when training has ended.
  std::optional<int> max_to_keep = 1;          ///< Older ones are deleted. Empty keeps them all.
};

/// Saves the run after each epoch, and resumes from the last checkpoint if there is one. A run that
/// is killed and started again ends as one that was left alone.
struct TENRILL_API BackupAndRestore : Callback {
  /// The folder must serve this run only.
  explicit BackupAndRestore(const std::filesystem::path& folder,
                            const BackupAndRestoreOptions& options = {});
};

/// Options of `CSVLogger`.
struct CSVLoggerOptions {
  char separator = ',';  ///< Between the columns.
  bool append = false;   ///< Add to a file that exists, whose columns must be the same.
};

/// Writes the logs of each epoch as a row of a CSV file, with "NA" for a value that it lacks.
struct TENRILL_API CSVLogger : Callback {
  /// Into that file.
  explicit CSVLogger(const std::filesystem::path& path, const CSVLoggerOptions& options = {});
};

/// Options of `TensorBoard`.
struct TensorBoardOptions {
  std::int64_t histogram_freq = 0;  ///< Write the weights' histograms every so many epochs.
  std::optional<std::int64_t> update_freq = {};  ///< Also write the logs every so many steps.
};

/// Writes event files for TensorBoard, with Keras's tags.
struct TENRILL_API TensorBoard : Callback {
  /// They go in the folders "train" and "validation" within `log_dir`.
  explicit TensorBoard(const std::filesystem::path& log_dir = "logs",
                       const TensorBoardOptions& options = {});
};

}  // namespace tenrill::nn
