// Exports a small stateful model for stream_audio: an echo that comes 4,096 samples later.
//
// usage: export_echo FOLDER

#include <tenrill/tenrill.h>

#include <iostream>

namespace tr = tenrill;

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: export_echo FOLDER\n";
    return 2;
  }
  constexpr std::int64_t block = 512;
  const tr::Variable past(tr::zeros({8, block}));
  const auto echo = [&](const tr::Tensor& samples) {
    const tr::Tensor mixed = samples + (0.5 * past(0));
    past.assign(tr::concat({past("1:"), mixed}));
    return mixed;
  };
  tr::export_saved_model(argv[1],
                         tr::exported(echo, {{"samples", tr::DType::float32, {1, block}}}));
} catch (const std::exception& error) {
  std::cerr << "export_echo: " << error.what() << '\n';
  return 1;
}
