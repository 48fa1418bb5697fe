// Serves one model to many threads, with their requests in batches, and replaces it meanwhile.
//
// usage: serve_threads MODEL SAMPLES.npz

#include <tenrill/tenrill.h>

#include <future>
#include <iostream>
#include <vector>

namespace tr = tenrill;

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: serve_threads MODEL SAMPLES.npz\n";
    return 2;
  }
  const tr::Tensor images = tr::load_npz(argv[2]).at("image");
  // Threads can also call a Model directly. A Service adds batches and a limit on its queue.
  tr::Service service(tr::Model::load(argv[1]), {.max_batch = 8});

  const auto client = [&](std::int64_t row) {
    const tr::Tensor image = images(tr::Slice{row, row + 1});
    tr::TensorMap answer;
    for (int request = 0; request < 100; ++request) answer = service({{"image", image}});
    return tr::argmax(answer.at("probabilities")).item<std::int64_t>();
  };
  std::vector<std::future<std::int64_t>> clients(static_cast<std::size_t>(images.shape()[0]));
  for (std::size_t row = 0; row < clients.size(); ++row)
    clients[row] = std::async(std::launch::async, client, static_cast<std::int64_t>(row));

  service.swap_model(tr::Model::load(argv[1]));  // a new version; no request is lost

  for (auto& each : clients) std::cout << "class " << each.get() << '\n';
  const tr::ServiceStats stats = service.stats();
  std::cout << stats.requests << " requests in " << stats.batches << " batches\n";
} catch (const std::exception& error) {
  std::cerr << "serve_threads: " << error.what() << '\n';
  return 1;
}
