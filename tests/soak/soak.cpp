// Sixteen threads serve, load and unload models: `soak SECONDS`. It fails at the first wrong answer
// or unreleased input, and prints the resident memory ten times on the way.

#include <tenrill/tenrill.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <fstream>
#include <mutex>
#include <random>
#include <thread>

#include "support/support.h"

namespace {

namespace fs = std::filesystem;

std::atomic<long> calls;
std::atomic<long> loads;
std::atomic<long> lent;

// A model's files, and rows of an input with the rows that it has to give.
struct Subject {
  fs::path path;
  tr::Tensor inputs;
  tr::Tensor expected;
};

Subject from_python() {
  const tr::TensorMap samples = tr::load_npz(support::source_path("examples/demo/samples.npz"));
  return {support::source_path("examples/demo/model"), samples.at("image"), samples.at("expected")};
}

Subject keras_file(const fs::path& path) {
  const tr::nn::Sequential model(tr::nn::Input({2}), tr::nn::Dense(1));
  model.set_weights({tr::tensor({{2.F}, {-1.F}}), tr::tensor({3.F})});
  tr::keras::save(model, path);
  return {path, tr::tensor({{1.F, 1.F}, {0.F, 5.F}, {4.F, 2.F}}),
          tr::tensor({{4.F}, {-2.F}, {9.F}})};
}

Subject with_a_table(const fs::path& path) {
  const tr::LookupTable table(tr::tensor({"one", "two"}), tr::tensor({1.F, 2.F}), -1.F);
  const auto look_up = [&](const tr::Tensor& words) {
    return table.lookup(tr::strings::lower(words));
  };
  tr::export_saved_model(path, tr::exported(look_up, {{"words", tr::DType::string, {-1}}}));
  return {path, tr::tensor({"Two", "a word that is too long to be stored in place", "ONE"}),
          tr::tensor({2.F, -1.F, 1.F})};
}

tr::Tensor borrowed_copy(const tr::Tensor& x) {
  if (x.dtype() == tr::DType::string) return x;
  const auto view = x.view<float>();
  auto* memory = new tr::AlignedVector<float>(view.begin(), view.end());
  ++lent;
  return tr::Tensor::borrow(std::span<const float>(*memory), x.shape(), [memory] {
    delete memory;
    --lent;
  });
}

template <class Call>
void check_some_rows(const Subject& subject, std::mt19937& chance, const Call& call) {
  const auto count = static_cast<std::uint32_t>(subject.inputs.shape()[0]);
  const auto first = static_cast<std::int64_t>(chance() % count);
  const tr::Slice rows{first, first + 1 + static_cast<std::int64_t>(chance() % 2)};
  const tr::Tensor answer = call(borrowed_copy(subject.inputs(rows))).only();
  if (const auto same = support::same(answer, subject.expected(rows), 1e-5); !same)
    throw std::runtime_error(subject.path.string() + ": " + same.message());
  ++calls;
}

// One model's current version, which callers share while it is replaced.
class Deployment {
 public:
  explicit Deployment(Subject subject)
      : subject_(std::move(subject)),
        current_(tr::Model::load(subject_.path).signature()),
        service_(current_, {.max_batch = 8}) {}

  void call(std::mt19937& chance) const { check_some_rows(subject_, chance, current()); }

  void ask_service(std::mt19937& chance) const {
    const std::string input = current().inputs().at(0).name;
    check_some_rows(subject_, chance, [&](const tr::Tensor& x) { return service_({{input, x}}); });
  }

  void reload(std::mt19937& chance) {
    const tr::Model model = tr::Model::load(subject_.path, {.optimize = chance() % 4 != 0});
    if (chance() % 2 == 0) model.warmup();
    check_some_rows(subject_, chance, model);
    service_.swap_model(model);
    const std::scoped_lock lock(mutex_);
    current_ = model.signature();
    ++loads;
  }

 private:
  tr::Signature current() const {
    const std::scoped_lock lock(mutex_);
    return current_;
  }

  Subject subject_;
  mutable std::mutex mutex_;
  tr::Signature current_;
  tr::Service service_;
};

double resident_megabytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize() / 1e6;
}

void soak(std::chrono::duration<double> length) {
  const support::TempDir folder;
  std::array deployments{Deployment(from_python()), Deployment(keras_file(folder / "model.keras")),
                         Deployment(with_a_table(folder / "table"))};
  const auto work = [&](const std::stop_token& stop, unsigned number) {
    std::mt19937 chance(number);
    do {
      Deployment& each = deployments.at(chance() % deployments.size());
      if (number % 4 == 0) each.reload(chance);
      if (number % 4 == 1) each.ask_service(chance);
      if (number % 4 > 1) each.call(chance);
    } while (!stop.stop_requested());
  };
  std::vector<std::jthread> threads(16);
  for (unsigned number = 0; number < threads.size(); ++number)
    threads[number] = std::jthread(work, number);  // an exception ends the program
  for (int tenth = 1; tenth <= 10; ++tenth) {
    std::this_thread::sleep_for(length / 10);
    std::printf("%6.0f s %10ld calls %7ld loads %7.1f MB\n", length.count() * tenth / 10,
                calls.load(), loads.load(), resident_megabytes());
    std::fflush(stdout);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: soak SECONDS");
  soak(std::chrono::duration<double>(std::stod(argv[1])));
  if (lent != 0) throw std::runtime_error(std::to_string(lent) + " inputs were never released");
} catch (const std::exception& error) {
  std::fprintf(stderr, "soak: %s\n", error.what());
  return 1;
}
