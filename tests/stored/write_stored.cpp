// Writes one of each kind of file that users store: `write_stored FOLDER`. A release that changes a
// format commits a new folder of these, and leaves the older ones as they are.

#include <iostream>

#include "stored/training.h"

namespace tr = tenrill;

namespace {

void export_with_table_and_asset(const std::filesystem::path& folder) {
  tr::write_file(folder / "note.txt", tr::tensor("!"));
  const tr::Tensor note = tr::asset(folder / "note.txt");
  const tr::LookupTable table(tr::tensor({1L, 2L}), tr::tensor({"first", "second"}), "none");
  const auto answer = [&](const tr::Tensor& key) {
    return table.lookup(key) + tr::read_file(note);
  };
  tr::export_saved_model(folder / "table", tr::exported(answer, {{"key", tr::DType::int64, {-1}}}));
  std::filesystem::remove(folder / "note.txt");
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: write_stored FOLDER");
  const std::filesystem::path folder = argv[1];
  const tr::TensorMap tensors{{"step", tr::tensor(7)}, {"a/words", tr::tensor({"straße", ""})}};
  tr::save_checkpoint(folder / "tensors", tensors);
  tr::CheckpointManager(folder / "managed").save(tensors);
  tr::save_npz(folder / "tensors.npz", tensors);
  export_with_table_and_asset(folder);
  for ([[maybe_unused]] const auto& item : tr::data::range(3).cache(folder / "cache")) {
  }

  const tr::nn::Model model = stored::untrained();
  stored::fit(model, stored::stored_epochs, stored::backing_up(folder / "backup"));
  model.save_weights(folder / "weights");
  model.save_checkpoint(folder / "training");
  model.export_saved_model(folder / "saved_model");
  tr::keras::save(model, folder / "model.keras");
  tr::keras::save_weights(model, folder / "model.weights.h5");
  const tr::Model served = tr::Model::load(folder / "saved_model");
  served.save_optimized(folder / "optimized");
  served.save_frozen(folder / "frozen.pb");
} catch (const std::exception& error) {
  std::cerr << "write_stored: " << error.what() << '\n';
  return 1;
}
