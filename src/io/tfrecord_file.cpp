#include "io/tfrecord_file.h"

#include "base/fail.h"
#include "io/crc32c.h"

namespace tenrill::io {
namespace {

constexpr std::size_t record_length_bytes = sizeof(std::uint64_t);
constexpr std::size_t record_sum_bytes = sizeof(std::uint32_t);
constexpr std::size_t record_header_bytes = record_length_bytes + record_sum_bytes;

template <class Number>
Number number_in_record(std::string_view bytes) {
  Number number = 0;
  bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

bool starts_with_record_header(std::string_view bytes) {
  return bytes.size() >= record_header_bytes &&
         masked_crc32c(bytes.substr(0, record_length_bytes)) ==
             number_in_record<std::uint32_t>(bytes.substr(record_length_bytes));
}

bool starts_with_zlib_header(std::string_view bytes) {
  constexpr int deflate_with_full_window = 0x78;
  return bytes.size() >= 2 && bytes[0] == deflate_with_full_window &&
         (deflate_with_full_window * 256 + static_cast<unsigned char>(bytes[1])) % 31 == 0;
}

}  // namespace

TFRecordInput::TFRecordInput(const std::filesystem::path& path) : stream_(path) {
  // The checksum comes first, since a record's length can look like gzip's mark.
  const std::string_view start = stream_.peek(record_header_bytes);
  if (starts_with_record_header(start)) return;
  if (starts_with_zlib_header(start)) {
    stream_.inflate();
  } else {
    stream_.inflate_if_gzip();
  }
  const std::string_view unpacked = stream_.peek(record_header_bytes);
  if (!unpacked.empty() && !starts_with_record_header(unpacked)) {
    fail(ErrorCode::data_loss, "it is not a TFRecord file, or its start is damaged");
  }
}

bool TFRecordInput::read(std::string& record) {
  const std::string_view header = stream_.peek(record_header_bytes);
  if (header.empty()) return false;
  ++count_;
  const auto require = [this](bool is_whole, bool is_sound) {
    if (!is_whole) fail(ErrorCode::data_loss, "the file is truncated in record {}", count_);
    if (!is_sound)
      fail(ErrorCode::data_loss, "record {} is damaged: its checksum is wrong", count_);
  };
  require(header.size() >= record_header_bytes, starts_with_record_header(header));
  const auto length = number_in_record<std::uint64_t>(header);
  stream_.skip(record_header_bytes);
  const bool has_bytes = stream_.read_into(record, length);
  const std::string_view sum = stream_.peek(record_sum_bytes);
  const bool is_whole = has_bytes && sum.size() >= record_sum_bytes;
  require(is_whole, is_whole && masked_crc32c(record) == number_in_record<std::uint32_t>(sum));
  stream_.skip(record_sum_bytes);
  return true;
}

void TFRecordOutput::write(std::string_view record) {
  const std::uint64_t length = record.size();
  for (const std::string_view part :
       {std::string_view(reinterpret_cast<const char*>(&length), sizeof length), record}) {
    const std::uint32_t sum = masked_crc32c(part);
    stream_.write(part);
    stream_.write({reinterpret_cast<const char*>(&sum), sizeof sum});
  }
}

}  // namespace tenrill::io
