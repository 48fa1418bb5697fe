#pragma once

// The files that make_npy.py wrote, and NumPy itself.

#include <spawn.h>
#include <sys/wait.h>
#include <tenrill/core/literal.h>
#include <tenrill/io/npy.h>

#include <sstream>
#include <string>
#include <vector>

#include "support/support.h"

namespace numpy {

inline std::filesystem::path path(const std::string& name) {
  return support::reference_path("npy/" + name);
}

inline std::string contents(const std::string& name) { return support::read_file(path(name)); }

inline std::span<const std::byte> bytes(std::string_view text) {
  return std::as_bytes(std::span(text));
}

inline tr::Tensor parse(const std::string& file) { return tr::parse_npy(bytes(file)); }

inline tr::Tensor from_elements(const std::string& dtype, const tr::Shape& shape,
                                const std::string& elements) {
  if (dtype == "string") {
    std::vector<std::string> texts;
    std::istringstream stream(elements);
    for (std::string text; std::getline(stream, text, '\xff');) texts.push_back(text);
    return tr::Tensor::copy(texts, shape);
  }
  for (int number = 1; number <= static_cast<int>(tr::DType::uint4); ++number) {
    const auto known = static_cast<tr::DType>(number);
    if (to_string(known) == dtype) return tr::Tensor::copy(known, bytes(elements), shape);
  }
  throw std::runtime_error("no dtype " + dtype);
}

/// What each file in cases/ holds, made without the code under test.
inline tr::TensorMap cases() {
  tr::TensorMap tensors;
  std::istringstream lines(contents("cases.txt"));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string name;
    std::string dtype;
    words >> name >> dtype;
    std::vector<std::int64_t> dims;
    for (std::int64_t size = 0; words >> size;) dims.push_back(size);
    tensors.emplace(name, from_elements(dtype, dims, contents("cases/" + name + ".bin")));
  }
  if (tensors.empty()) throw std::runtime_error("cases.txt is empty");
  return tensors;
}

/// What the small*.npz files hold.
inline tr::TensorMap small() {
  return {{"a", tr::tensor({{0, 1, 2}, {3, 4, 5}})}, {"b", tr::tensor({"x", "yz"})}};
}

/// What names.npz holds.
inline tr::TensorMap named() {
  tr::TensorMap arrays;
  for (int i = 0; const char* name : {"dense/kernel:0", "/root", "folder/", "../up", "é ü 日本",
                                      "x.npy", "", "._x", "a\\b"}) {
    arrays.emplace(name, tr::tensor(i++));
  }
  return arrays;
}

/// A version 1 file with this text for its header, padded so that the elements start at `offset`.
inline std::string with_header(std::string text, std::string_view elements = "",
                               std::size_t offset = 1024) {
  text.resize(offset - 11, ' ');
  text += '\n';
  const std::string version_and_length = {1, 0, static_cast<char>(text.size() & 0xff),
                                          static_cast<char>(text.size() >> 8)};
  return "\x93NUMPY" + version_and_length + text + std::string(elements);
}

/// The text of a header, from its values as Python spells them.
inline std::string header(const std::string& descr, const std::string& shape) {
  return "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}";
}

/// Whether numpy_peer.py succeeds with these arguments.
inline bool peer(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {TENRILL_PYTHON, "-B", support::source_path("tests/io/numpy_peer.py")});
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  // What is preloaded for the runtime under test does not suit Python.
  char* no_environment = nullptr;
  pid_t child = 0;
  int status = 0;
  return posix_spawn(&child, words[0], nullptr, nullptr, words.data(), &no_environment) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace numpy
