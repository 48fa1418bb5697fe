#include <tenrill/core/eager_scope.h>
#include <tenrill/core/literal.h>
#include <tenrill/graph/scope.h>
#include <tenrill/graph/session.h>
#include <tenrill/io/files.h>
#include <tenrill/ops/activations.h>
#include <tenrill/ops/audio.h>
#include <tenrill/ops/convolution.h>
#include <tenrill/ops/creation.h>
#include <tenrill/ops/image.h>
#include <tenrill/ops/pooling.h>
#include <tenrill/ops/random.h>
#include <tenrill/ops/signal.h>
#include <tenrill/ops/strings.h>

#include <set>
#include <thread>

#include "ops/cases.h"
#include "support/support.h"

namespace {

tr::Tensor seed_number(int number) {
  const tr::EagerScope even_in_a_graph;
  tr::random::set_seed(5);
  for (int i = 1; i < number; ++i) tr::random::next_seed();
  return tr::random::next_seed();
}

using cases::Call;
using cases::Results;
using tr::random::Seed;

template <class Options>
Options sliding(const Call& c) {
  Options options = {.strides = c.integers("strides"), .padding = c.text("padding")};
  if constexpr (requires { options.dilations; }) options.dilations = c.integer("dilations");
  if constexpr (requires { options.groups; }) options.groups = c.integer("groups");
  if constexpr (requires { options.output_size; }) options.output_size = c.integers("size");
  return options;
}

Results parts(const tr::strings::Ragged& rows) { return {rows.values, rows.row_splits}; }
Results parts(const tr::audio::Wav& wav) { return {wav.audio, wav.sample_rate}; }

tr::strings::FormatOptions format(const Call& c) {
  return {.precision = c.optional_integer("precision"),
          .scientific = c.flag("scientific"),
          .shortest = c.flag("shortest"),
          .width = c.optional_integer("width"),
          .fill = c.has("fill") ? c.text("fill")[0] : ' '};
}

// What is read back after writing. Each call has its own file.
Results written(const Call& c) {
  static const support::TempDir folder;
  static int count = 0;
  const std::filesystem::path path = folder / std::to_string(++count);
  const std::optional<tr::Operation> write = tr::write_file(path, c[0]);
  if (!write) return tr::read_file(path);
  const tr::ControlDependencies after({*write});
  return tr::read_file(path);
}

// An entry that calls the function of its name.
#define CALL(f, ...) ENTRY(#f, tr::f(__VA_ARGS__))
#define UNARY(f) CALL(f, c[0])
#define CONV(f, Options) CALL(f, c[0], c[1], sliding<tr::Options>(c))
#define POOL(f) CALL(f, c[0], c.integers("window"), sliding<tr::PoolOptions>(c))

std::vector<cases::Entry> networks() {
  return {
      UNARY(relu),
      UNARY(relu6),
      UNARY(leaky_relu),
      UNARY(elu),
      UNARY(selu),
      UNARY(gelu),
      UNARY(sigmoid),
      UNARY(silu),
      UNARY(log_sigmoid),
      UNARY(hard_sigmoid),
      UNARY(hard_silu),
      UNARY(mish),
      UNARY(softplus),
      UNARY(softsign),
      ENTRY("gelu/tanh", tr::gelu(c[0], {.approximate = true})),
      CALL(softmax, c[0], {.axis = c.integer("axis")}),
      CALL(log_softmax, c[0], {.axis = c.integer("axis")}),
      CONV(conv1d, ConvOptions),
      CONV(conv2d, ConvOptions),
      CONV(conv3d, ConvOptions),
      CONV(depthwise_conv1d, DepthwiseConvOptions),
      CONV(depthwise_conv2d, DepthwiseConvOptions),
      CONV(conv1d_transpose, ConvTransposeOptions),
      CONV(conv2d_transpose, ConvTransposeOptions),
      CONV(conv3d_transpose, ConvTransposeOptions),
      ENTRY("conv2d/counts", tr::conv2d(c[0], c[1], {.padding = {{1, 2}, {0, 1}}})),
      ENTRY("conv2d_transpose/default", tr::conv2d_transpose(c[0], c[1], {.strides = 2})),
      POOL(max_pool1d),
      POOL(max_pool2d),
      POOL(max_pool3d),
      POOL(avg_pool1d),
      POOL(avg_pool2d),
      POOL(avg_pool3d),
  };
}

std::vector<cases::Entry> signals() {
  return {
      CALL(signal::frame, c[0], c.integer("length"), c.integer("step"),
           {.pad_end = c.flag("pad"), .pad_value = 1}),
      CALL(signal::overlap_and_add, c[0], c.integer("step")),
      CALL(signal::stft, c[0], c.integer("length"), c.integer("step")),
      CALL(signal::inverse_stft, c[0], c.integer("length"), c.integer("step")),
      ENTRY("signal::stft/window",
            tr::signal::stft(c[0], c.integer("length"), c.integer("step"),
                             {.fft_length = 11, .window = c[1], .pad_end = true})),
      ENTRY("signal::inverse_stft/window",
            tr::signal::inverse_stft(c[0], c.integer("length"), c.integer("step"),
                                     {.fft_length = 11, .window = c[1]})),
      CALL(signal::hann_window, c.integer("length"),
           {.periodic = !c.flag("symmetric"), .dtype = c.dtype()}),
      CALL(signal::hamming_window, c.integer("length"), {.dtype = c.dtype()}),
      CALL(signal::inverse_stft_window, c[0], c.integer("step")),
      CALL(signal::linear_to_mel_weight_matrix, {.dtype = c.dtype()}),
      CALL(random::uniform, c.shape(),
           {.minval = -1, .maxval = 3, .dtype = c.dtype(), .seed = c[0]}),
      CALL(random::normal, c.shape(), {.mean = 1, .stddev = 2, .dtype = c.dtype(), .seed = c[0]}),
      CALL(random::truncated_normal, c.shape(),
           {.mean = 1, .stddev = 2, .dtype = c.dtype(), .seed = c[0]}),
      CALL(random::gamma, c.shape(), 2, {.beta = 3, .dtype = c.dtype(), .seed = c[0]}),
      CALL(random::randint, c.shape(), -5, 90, {.dtype = c.dtype(), .seed = c[0]}),
      CALL(random::bernoulli, c.shape(), 0.3, {.seed = c[0]}),
      CALL(random::categorical, c[1], 6, {.dtype = c.dtype(), .seed = c[0]}),
      CALL(random::shuffle, c[1], {.seed = c[0]}),
      CALL(random::permutation, 9, {.dtype = c.dtype(), .seed = c[0]}),
      CALL(random::split, c[0], 3),
      ENTRY("random::set_seed", seed_number(1)),
      ENTRY("random::next_seed", seed_number(2)),
  };
}

std::vector<cases::Entry> files() {
  return {
      CALL(image::resize, c[0], 3, 9,
           {.method = c.text("method"),
            .preserve_aspect_ratio = c.flag("fancy"),
            .antialias = c.flag("fancy")}),
      CALL(image::convert_image_dtype, c[0], c.dtype()),
      UNARY(image::rgb_to_grayscale),
      UNARY(image::grayscale_to_rgb),
      UNARY(image::rgb_to_hsv),
      UNARY(image::hsv_to_rgb),
      UNARY(image::flip_left_right),
      UNARY(image::flip_up_down),
      CALL(image::rot90, c[0], c.integer("k")),
      CALL(image::crop_to_bounding_box, c[0], 1, 2, c.integer("k"), c.integer("k")),
      CALL(image::pad_to_bounding_box, c[0], 1, 2, c.integer("k"), c.integer("k")),
      CALL(image::resize_with_crop_or_pad, c[0], 2, 9),
      CALL(image::decode_image, c[0], {.dtype = c.dtype()}),
      CALL(image::decode_png, c[0], {.dtype = c.dtype()}),
      CALL(image::decode_jpeg, c[0], {.dtype = c.dtype()}),
      CALL(image::decode_bmp, c[0], {.dtype = c.dtype()}),
      UNARY(image::decode_gif),
      ENTRY("image::encode_png", tr::image::decode_png(tr::image::encode_png(c[0]))),
      ENTRY("image::encode_jpeg",
            tr::image::decode_image(tr::image::encode_jpeg(c[0], {.quality = 80}),
                                    {.dtype = tr::DType::float32})),
      CALL(audio::encode_wav, c[0], 8000),
      ENTRY("audio::decode_wav", parts(tr::audio::decode_wav(c[0], {.desired_samples = 12}))),
      UNARY(read_file),
      {"write_file", written},
  };
}

std::vector<cases::Entry> strings() {
  return {
      CALL(strings::length, c[0], {.utf8 = c.flag("utf8")}),
      CALL(strings::lower, c[0], {.utf8 = c.flag("utf8")}),
      CALL(strings::upper, c[0], {.utf8 = c.flag("utf8")}),
      CALL(strings::substr, c[0], 0, 3, {.utf8 = c.flag("utf8")}),
      ENTRY("strings::substr/from", tr::strings::substr(c[0], c.integer("position"), -1)),
      ENTRY("strings::regex_replace/first",
            tr::strings::regex_replace(c[0], c.text("pattern"), c.text("rewrite"),
                                       {.replace_global = false})),
      UNARY(strings::strip),
      CALL(strings::join, {c[0], c[0]}, {.separator = "-"}),
      CALL(strings::reduce_join, c[0], {.separator = "-"}),
      ENTRY("strings::split",
            parts(tr::strings::split(c[0],
                                     {.separator = c.text("separator"),
                                      .maxsplit = c.optional_integer("maxsplit").value_or(-1)}))),
      CALL(strings::to_dense, {c[0], c[1]}),
      CALL(strings::regex_full_match, c[0], ".*b"),
      CALL(strings::regex_replace, c[0], "([a-z])", "<\\1>"),
      CALL(strings::to_hash_bucket_fast, c[0], 1000),
      CALL(strings::to_hash_bucket_strong, c[0], 1000, 1, 2),
      UNARY(strings::encode_base64),
      UNARY(strings::decode_base64),
      ENTRY("strings::unicode_decode",
            parts(tr::strings::unicode_decode(
                c[0], {.errors = c.has("errors") ? c.text("errors") : "replace"}))),
      CALL(strings::unicode_encode, {c[0], c[1]}),
      CALL(strings::as_string, c[0], format(c)),
      CALL(strings::to_number, c[0], c.dtype()),
  };
}

std::vector<cases::Entry> entries() {
  std::vector<cases::Entry> table;
  for (const auto& part : {networks(), signals(), files(), strings()})
    table.insert(table.end(), part.begin(), part.end());
  return table;
}

TEST(Media, AgreesWithTensorFlow) {
  cases::check("media",
               {"activations.h", "window.h", "convolution.h", "pooling.h", "signal.h", "random.h",
                "image.h", "audio.h", "strings.h"},
               entries());
}

TEST(Misuse, NeverCrashes) { cases::misuse("media", entries()); }

TEST(Files, AreWrittenAndReadWhole) {
  const support::TempDir folder;
  const std::filesystem::path path = folder / "new" / "straße";
  const std::string bytes("a\0b\xff", 4);
  tr::write_file(path, tr::tensor("a longer text, which is replaced"));
  tr::write_file(tr::tensor(path.string()), tr::tensor(bytes));
  EXPECT_EQ(support::read_file(path), bytes);
  EXPECT_TRUE(support::same(tr::read_file(path), tr::tensor(bytes)));
  EXPECT_ERROR_CODE(tr::read_file(folder / "missing"), not_found);
  EXPECT_ERROR(tr::read_file(folder.path()), "read_file", folder.path().string());
  EXPECT_ERROR(tr::write_file(folder.path(), tr::tensor("")), "write_file", folder.path().string());
}

TEST(Files, AreReadEachTimeAGraphRuns) {
  const support::TempDir folder;
  const tr::Graph graph;
  tr::Tensor contents;
  {
    const tr::GraphScope scope(graph);
    contents = tr::read_file(folder / "file");
  }
  const tr::Session session(graph);
  for (const char* text : {"first", "second"}) {
    support::write_file(folder / "file", text);
    EXPECT_TRUE(support::same(session.run({}, {contents})[0], tr::tensor(text)));
  }
}

TEST(Random, ThreadsShareTheStreamWithoutRepeatsOrGaps) {
  constexpr std::size_t thread_count = 4;
  constexpr std::size_t draws = 200;
  const auto draw = [] {
    return tr::random::uniform({}, {.dtype = tr::DType::float64}).item<double>();
  };
  tr::random::set_seed(3);
  std::set<double> alone;
  for (std::size_t i = 0; i < thread_count * draws; ++i) alone.insert(draw());
  ASSERT_EQ(alone.size(), thread_count * draws);

  tr::random::set_seed(3);
  std::vector<double> together(alone.size());
  {
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    for (std::size_t t = 0; t < thread_count; ++t) {
      threads.emplace_back([&, t] {
        for (std::size_t i = 0; i < draws; ++i) together[t * draws + i] = draw();
      });
    }
  }
  EXPECT_EQ(std::set(together.begin(), together.end()), alone);
}

TEST(Random, TheStreamMovesOnAndRestarts) {
  tr::random::set_seed(1);
  const tr::Tensor first = tr::random::normal({8});
  EXPECT_FALSE(support::same(tr::random::normal({8}), first));
  tr::random::set_seed(1);
  EXPECT_TRUE(support::same(tr::random::normal({8}), first));
  EXPECT_TRUE(support::same(tr::random::normal({8}, {.seed = {1, 2}}),
                            tr::random::normal({8}, {.seed = Seed(1, 2).tensor()})));
}

TEST(Random, AGraphNeedsASeed) {
  tr::Graph graph;
  const tr::GraphScope scope(graph);
  EXPECT_ERROR(tr::random::uniform({2}), "random::uniform", "a graph needs a seed");
}

}  // namespace
