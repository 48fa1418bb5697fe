#include "io/npy_header.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tenrill/base/limits.h>

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/sizes.h"

namespace tenrill::io {
namespace {

using Kind = PythonLiteral::Kind;

// Reads the parts of a header, each only after checking that the file has room for it.
class HeaderReader {
 public:
  HeaderReader(const ReadNext& read, std::uint64_t file_size) : read_(read), left_(file_size) {}

  [[nodiscard]] std::uint64_t left() const { return left_; }

  std::string text(std::uint64_t size) {
    if (size > left_) {
      fail(ErrorCode::data_loss, "it is truncated: the header needs {} more bytes, but {} follow",
           size, left_);
    }
    std::string bytes(size, '\0');
    read_(std::as_writable_bytes(std::span(bytes)));
    left_ -= size;
    return bytes;
  }

  std::uint32_t little_endian(std::size_t size) {
    std::uint32_t number = 0;
    for (unsigned shift = 0; const char byte : text(size)) {
      number |= std::uint32_t{static_cast<unsigned char>(byte)} << shift;
      shift += 8;
    }
    return number;
  }

 private:
  const ReadNext& read_;
  std::uint64_t left_;
};

std::string read_dictionary_text(HeaderReader& reader) {
  const auto up_to = [&](std::uint64_t size) { return reader.text(std::min(size, reader.left())); };
  if (const std::string start = up_to(npy_magic.size()); start != npy_magic) {
    fail_as_other_format(start + up_to(64), ".npy");
  }
  const std::uint32_t major = reader.little_endian(1);
  const std::uint32_t minor = reader.little_endian(1);
  if (major < 1 || major > 3 || minor != 0) {
    fail(ErrorCode::unimplemented, "its format version is {}.{}; expected 1.0, 2.0 or 3.0", major,
         minor);
  }
  const std::uint32_t length = reader.little_endian(major == 1 ? 2 : 4);
  if (length > limits::max_npy_header_bytes) {
    fail(ErrorCode::data_loss, "the header claims to be {} bytes long; the limit is {}", length,
         limits::max_npy_header_bytes);
  }
  std::string text = reader.text(length);
  // The header would still parse, and every element would be read one byte off.
  if (text.ends_with('\r')) {
    fail(ErrorCode::data_loss,
         "its line ends were changed to CRLF, which damages the elements. Copy it in binary mode.");
  }
  return text;
}

const PythonLiteral& value_of(const PythonLiteral& dictionary, std::string_view key) {
  for (std::size_t i = 0; i < dictionary.items.size(); i += 2) {
    if (dictionary.items[i].text == key) return dictionary.items[i + 1];
  }
  fail(ErrorCode::data_loss, "the header has no '{}'", key);
}

Shape parse_shape(const PythonLiteral& tuple) {
  const auto is_size = [](const PythonLiteral& item) {
    return item.kind == Kind::integer && item.number >= 0;
  };
  if (tuple.kind != Kind::tuple || !std::ranges::all_of(tuple.items, is_size)) {
    fail(ErrorCode::data_loss, "the header's 'shape' is not a tuple of sizes, such as (3,)");
  }
  std::vector<std::int64_t> dims;
  dims.reserve(tuple.items.size());
  for (const PythonLiteral& item : tuple.items) dims.push_back(item.number);
  return dims;
}

NpyHeader parse_dictionary(std::string_view text) {
  const PythonLiteral dictionary =
      with_context("the header is damaged", [&] { return parse_python_literal(text); });
  if (dictionary.kind != Kind::dict) fail(ErrorCode::data_loss, "the header is not a dictionary");
  NpyHeader header{parse_descr(value_of(dictionary, "descr")),
                   parse_shape(value_of(dictionary, "shape"))};
  const PythonLiteral& fortran_order = value_of(dictionary, "fortran_order");
  if (fortran_order.kind != Kind::boolean) {
    fail(ErrorCode::data_loss, "the header's 'fortran_order' is not True or False");
  }
  if (dictionary.items.size() != 6) {
    fail(ErrorCode::data_loss, "the header has more keys than 'descr', 'fortran_order', 'shape'");
  }
  header.data_size = checked_byte_size(header.type.item_size, header.shape);
  const auto long_axes = std::ranges::count_if(header.shape, [](auto size) { return size > 1; });
  header.transposed = fortran_order.number != 0 && long_axes > 1 && header.data_size > 0;
  return header;
}

}  // namespace

NpyHeader read_npy_header(const ReadNext& read, std::uint64_t file_size) {
  HeaderReader reader(read, file_size);
  NpyHeader header = parse_dictionary(read_dictionary_text(reader));
  header.data_offset = file_size - reader.left();
  if (header.data_size > reader.left()) {
    fail(ErrorCode::data_loss, "it is truncated: {} needs {} bytes, but {} follow the header",
         describe(header.type.dtype, header.shape), header.data_size, reader.left());
  }
  if (header.type.item_size == 0 && header.shape.num_elements() > limits::max_npy_empty_strings) {
    fail("the header claims {} strings of width 0, which take no room in the file; the limit is {}",
         header.shape.num_elements(), limits::max_npy_empty_strings);
  }
  return header;
}

std::string format_npy_header(DType dtype, std::size_t item_size, const Shape& shape) {
  std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}{}), }}",
                                 format_descr(dtype, item_size), fmt::join(shape.dims(), ", "),
                                 shape.rank() == 1 ? "," : "");
  // NumPy leaves room for the first size to grow, so that rows can be appended in place.
  constexpr std::size_t growth_digits = 21;
  if (shape.rank() > 0) text.append(growth_digits - std::to_string(shape[0]).size(), ' ');
  // Version 1 always does: even the largest rank is far from filling its 16-bit length.
  constexpr std::size_t prefix_size = npy_magic.size() + 4;
  text.append(tensor_alignment - ((prefix_size + text.size() + 1) % tensor_alignment), ' ');
  text += '\n';
  const std::string version_and_length = {1, 0, static_cast<char>(text.size() & 0xff),
                                          static_cast<char>(text.size() >> 8)};
  return std::string(npy_magic) + version_and_length + text;
}

void fail_as_other_format(std::string_view start, std::string_view wanted) {
  struct Format {
    std::string_view start;
    std::string_view description;
  };
  static constexpr auto formats = std::to_array<Format>({
      {npy_magic, "an .npy file, which holds one array. Read it with load_npy"},
      {"PK\3\4", "a zip archive, such as an .npz file. Read it with load_npz"},
      {"PK\5\6", "an empty zip archive, such as an .npz file. Read it with load_npz"},
      {"version https://git-lfs", "a Git LFS pointer. Fetch the real file with `git lfs pull`"},
      {"\x89HDF", "an HDF5 file"},
      {"\x1f\x8b", "compressed with gzip. Unpack it first"},
      {"\x80\2", "a Python pickle. Write it with np.save"},
      {"\x80\3", "a Python pickle. Write it with np.save"},
      {"\x80\4", "a Python pickle. Write it with np.save"},
      {"\x80\5", "a Python pickle. Write it with np.save"},
      {"<!DOCTYPE", "a web page, perhaps from a failed download"},
      {"<!doctype", "a web page, perhaps from a failed download"},
      {"<html", "a web page, perhaps from a failed download"},
  });
  if (start.empty()) fail(ErrorCode::data_loss, "it is empty");
  if (start == "P" || (npy_magic.starts_with(start) && start != npy_magic)) {
    fail(ErrorCode::data_loss, "it is truncated: it ends after \"{}\"", excerpt(start));
  }
  for (const Format& format : formats) {
    if (start.starts_with(format.start)) {
      fail("not an {} file: it is {}.", wanted, format.description);
    }
  }
  fail("not an {} file: it starts with \"{}\"", wanted, excerpt(start));
}

}  // namespace tenrill::io
