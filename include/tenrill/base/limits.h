#pragma once

#include <cstddef>
#include <cstdint>

namespace tenrill {

/// TensorFlow uses memory in place only if its address is a multiple of this many bytes.
inline constexpr std::size_t tensor_alignment = 64;

/// Input past one of these limits is refused with an Error.
namespace limits {

/// The most dimensions that a tensor can have. TensorFlow aborts above it.
inline constexpr std::size_t max_rank = 254;

/// The largest product of an empty tensor's other sizes, where it is an op's input. Such a tensor
/// takes no memory, but kernels loop over those sizes, and abort when they overflow.
inline constexpr std::int64_t max_empty_extent = (std::int64_t{1} << 31) - 1;

/// The most axes that one index expression can span. TensorFlow keeps them as the bits of an int.
inline constexpr std::size_t max_index_axes = 31;

/// The largest window, stride, dilation, padding or cropping. The kernels add them up in 32 bits.
inline constexpr std::int64_t max_window_size = std::int64_t{1} << 28;

/// The largest width or precision of a number that is written as text.
inline constexpr std::int64_t max_number_width = 1 << 16;

/// The most threads that one option can ask for. TensorFlow aborts when it cannot start a thread.
inline constexpr int max_threads = 1024;

/// The most CPU devices, and the most GPUs, that options can name.
inline constexpr int max_devices = 64;

/// The most tasks in a cluster.
inline constexpr int max_tasks = 4096;

/// The longest description of a cluster, in bytes.
inline constexpr std::size_t max_tf_config_bytes = std::size_t{1} << 20;

/// How deeply the brackets of that description can nest.
inline constexpr int max_tf_config_depth = 64;

/// How deeply a graph's functions can call one another.
inline constexpr int max_call_depth = 256;

/// The most tensors that one op can give in a list.
inline constexpr int max_op_outputs = 1 << 20;

/// About how much memory the kernels of eager ops take before they are dropped and made again.
inline constexpr std::size_t max_kernel_cache_bytes = std::size_t{8} << 20;

/// The largest graph or `saved_model.pb`, in bytes. Protocol buffers cannot be larger.
inline constexpr std::size_t max_proto_bytes = (std::size_t{1} << 31) - 1;

/// How deeply protocol buffer messages can nest.
inline constexpr int max_proto_depth = 100;

/// The size of the `tenrill.json` beside an optimised model.
inline constexpr std::size_t max_settings_bytes = std::size_t{1} << 20;

/// The longest header of an `.npy` file, in bytes.
inline constexpr std::size_t max_npy_header_bytes = std::size_t{1} << 20;

/// How deeply the brackets of an `.npy` header can nest.
inline constexpr int max_npy_header_depth = 64;

/// The most elements of an `.npy` array of dtype `S0` or `U0`, whose file size sets no bound.
inline constexpr std::size_t max_npy_empty_strings = std::size_t{1} << 16;

/// The most sources and transformations in one dataset.
inline constexpr std::size_t max_dataset_stages = 1024;

/// The most thresholds or classes that a metric keeps counts for. A Keras file gives the number,
/// and need not hold anything of that size. Keras's default is 200 thresholds.
inline constexpr std::int64_t max_metric_counts = std::int64_t{1} << 20;

/// The most items in a batch, or in the buffer of a shuffle or a prefetch. TensorFlow makes room
/// for them at once, and aborts if it cannot.
inline constexpr std::int64_t max_buffered_items = std::int64_t{1} << 26;

/// The longest line of a text file, or row of a CSV file, in bytes.
inline constexpr std::size_t max_line_bytes = std::size_t{1} << 26;

/// The most cells in a row of a CSV file.
inline constexpr std::size_t max_csv_columns = std::size_t{1} << 16;

/// The largest configuration of a Keras model, or vocabulary of one of its layers, in bytes.
inline constexpr std::size_t max_keras_config_bytes = std::size_t{1} << 27;

/// How deeply the brackets of that configuration can nest.
inline constexpr int max_keras_config_depth = 200;

/// The most groups in a Keras file of weights, where links can form cycles.
inline constexpr std::size_t max_keras_groups = 100'000;

/// The largest file of weights in a Keras archive, in bytes, once unpacked.
inline constexpr std::uint64_t max_keras_weights_bytes = std::uint64_t{1} << 36;

}  // namespace limits
}  // namespace tenrill
