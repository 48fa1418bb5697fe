// A run of `fit` for long_run_test.py to kill and to read: `long_run FOLDER`.
#include <tenrill/tenrill.h>

#include <csignal>
#include <iostream>

namespace tr = tenrill;
namespace nn = tenrill::nn;

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on files' sizes is like a full disk
  const std::filesystem::path folder = argv[1];
  tr::random::set_seed(1);
  const tr::Tensor x = tr::random::normal({200, 8});
  const nn::Sequential model(nn::Dense(300, {.activation = "relu", .name = "hidden"}),
                             nn::BatchNormalization(), nn::Dropout(0.2), nn::Dense(1));
  model.compile(nn::Adam(), "mse", {.metrics = {"mae"}});
  model.fit(x, tr::sum(x, {.axis = 1}),
            {.epochs = 12,
             .batch_size = 8,
             .callbacks = {nn::BackupAndRestore(folder / "backup",
                                                {.save_freq = 7, .delete_checkpoint = false}),
                           nn::CSVLogger(folder / "log.csv"),
                           nn::TensorBoard(folder / "board", {.histogram_freq = 6})},
             .validation_split = 0.1});
  model.save_checkpoint(folder / "final");
} catch (const tr::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
