// tenrill's side of training_files_test.py.
//
// usage: training_files_peer copy (FROM TO)...    loads each checkpoint and saves it again
//        training_files_peer train FOLDER         resumes, then saves and logs until it is killed
//        training_files_peer log FOLDER VALUES    logs each tensor of a checkpoint

#include <tenrill/core/literal.h>
#include <tenrill/io/checkpoint.h>
#include <tenrill/io/events.h>

#include <iostream>
#include <thread>

namespace {

namespace fs = std::filesystem;
namespace tr = tenrill;

void train(const fs::path& folder) {
  tr::CheckpointManager manager(folder / "run", {.max_to_keep = 2});
  const tr::EventWriter log(folder / "logs");
  const std::optional<fs::path> latest = manager.latest();
  int step = latest ? tr::load_checkpoint(*latest).at("w").view<int>()(0) : 0;
  while (std::cout) {
    ++step;
    const tr::TensorMap weights{{"w", tr::Tensor::copy(std::vector(100'000, step), {100'000})}};
    manager.save(weights);
    tr::save_checkpoint(folder / "best", weights);
    log.scalar("step", step, step);
    std::cout << step << std::endl;
  }
}

// A thread for each tag, each with its copy of the writer.
void log_all(const fs::path& folder, const tr::TensorMap& tensors) {
  const tr::EventWriter log(folder);
  std::vector<std::jthread> threads;
  for (const auto& entry : tensors) {
    threads.emplace_back([log, tag = entry.first, value = entry.second] {
      for (const std::int64_t step : {0L, 1L << 40}) {
        if (tag.starts_with("scalar")) log.scalar(tag, value.item<double>(), step);
        if (tag.starts_with("histogram")) log.histogram(tag, value, step);
        if (tag.starts_with("text")) log.text(tag, value.item<std::string>(), step);
      }
      log.flush();
    });
  }
}

}  // namespace

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  const std::string& command = arguments.at(0);
  if (command == "train") train(arguments.at(1));
  if (command == "log") log_all(arguments.at(1), tr::load_checkpoint(arguments.at(2)));
  for (std::size_t i = 1; command == "copy" && i < arguments.size(); i += 2) {
    tr::save_checkpoint(arguments.at(i + 1), tr::load_checkpoint(arguments[i]));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
