// Passes a WAV file, block by block, through a model that remembers the blocks before.
//
// usage: stream_audio MODEL IN.wav OUT.wav
// IN.wav is plain 16-bit PCM, the only kind that TensorFlow reads. Its channels are mixed into one.
// The model takes and gives one block of mono samples, like the one that export_echo writes.

#include <tenrill/tenrill.h>

#include <algorithm>
#include <iostream>
#include <vector>

namespace tr = tenrill;

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::cerr << "usage: stream_audio MODEL IN.wav OUT.wav\n";
    return 2;
  }
  // The state is in the model's variables, so each stream loads a Model of its own.
  const tr::Model model = tr::Model::load(argv[1]);
  model.warmup();  // the first block is then as quick as the rest, and the state is untouched
  const tr::Shape shape{1, model.signature().inputs().at(0).shape[-1]};
  tr::PreparedCall call(model.signature());

  const auto [channels, rate] = tr::audio::decode_wav(tr::read_file(argv[2]));
  const tr::Tensor audio = tr::mean(channels, {.axis = 1, .keepdims = true});
  std::vector<float> samples = audio.to_vector<float>();
  for (std::size_t at = 0; at < samples.size(); at += shape.num_elements()) {
    // This is what an audio callback would do. The last block is padded with silence.
    const std::size_t count = std::min(shape.num_elements(), samples.size() - at);
    tr::Buffer<float> block(shape);
    std::copy_n(&samples[at], count, block.data());
    const auto answer = call({std::move(block).freeze()})[0].view<float>();
    if (answer.size() < count) throw std::runtime_error("the model gives less than a block");
    std::copy_n(answer.data(), count, &samples[at]);
  }
  tr::write_file(argv[3], tr::audio::encode_wav(tr::Tensor::copy(samples, audio.shape()), rate));
} catch (const std::exception& error) {
  std::cerr << "stream_audio: " << error.what() << '\n';
  return 1;
}
