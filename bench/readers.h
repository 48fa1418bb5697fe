#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace bench {

/// What reading a file cost a new process, which had 2 GiB beyond what the runtime had taken.
struct Reading {
  double seconds;
  double megabytes;   ///< By how much the peak of resident memory rose.
  std::string error;  ///< Empty if it was read.
};

/// Gives a file to the reader of that name. One of text, such as "slices", gets the file's bytes.
Reading read_in_child(std::string_view reader, const std::filesystem::path& file);

/// As above, in this process.
void read_here(std::string_view reader, const std::filesystem::path& file);

/// An empty folder for the files.
std::filesystem::path fresh_folder();

void write_bytes(const std::filesystem::path& file, std::string_view bytes);
std::string repeated(std::string_view piece, std::size_t count);

/// The start of an `.npy` file with that header.
std::string npy_start(std::string header);

/// A length-delimited field of a protocol buffer.
std::string proto_field(int number, std::string_view bytes);

/// An unpacked `.keras` archive with that configuration, and the weights of no layer.
void write_keras_folder(const std::filesystem::path& folder, std::string_view config);

/// A sequential model's configuration, with these layers after its input.
std::string sequential_config(std::string_view layers);

}  // namespace bench
