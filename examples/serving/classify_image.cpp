// Prints the likeliest classes of a PNG, JPEG, BMP or GIF file.
//
// usage: classify_image MODEL IMAGE
// The model takes [batch, height, width] or [batch, height, width, channels], from 0 to 1.

#include <tenrill/tenrill.h>

#include <cstdio>
#include <iostream>

namespace tr = tenrill;

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: classify_image MODEL IMAGE\n";
    return 2;
  }
  const tr::Model model = tr::Model::load(argv[1]);
  const tr::Shape shape = model.signature().inputs().at(0).shape;
  const bool has_channels = shape.rank() == 4;

  // Prepare the pixels exactly as they were for training. Many models want 0 to 255, or -1 to 1.
  tr::Tensor pixels =
      tr::image::decode_image(tr::read_file(argv[2]), {.channels = 3, .dtype = tr::DType::float32});
  if (!has_channels || shape[3] == 1) pixels = tr::image::rgb_to_grayscale(pixels);
  if (shape[1] > 0 && shape[2] > 0)  // else it takes any size
    pixels = tr::image::resize(pixels, shape[1], shape[2], {.antialias = true});
  const tr::Tensor batch = tr::expand_dims(has_channels ? pixels : tr::squeeze(pixels, -1), 0);

  const tr::Tensor scores = model(batch).only()[0];
  const auto [best, classes] = tr::top_k(scores, std::min<std::int64_t>(3, scores.shape()[0]));
  for (std::size_t i = 0; i < best.size(); ++i)
    std::printf("class %ld: %.4f\n", classes[i].item<std::int64_t>(), best[i].item<float>());
} catch (const std::exception& error) {
  std::cerr << "classify_image: " << error.what() << '\n';
  return 1;
}
