// The index is a LevelDB table: blocks of entries, a block that says where those are, and a footer
// that says where that is.

#include "io/checkpoint_index.h"

#include <cstring>
#include <limits>

#include "base/fail.h"
#include "io/crc32c.h"
#include "io/file_kind.h"
#include "io/files.h"

namespace tenrill::io {
namespace {

constexpr std::size_t table_footer_size = 48;
constexpr std::string_view table_magic = "\x57\xfb\x80\x8b\x24\x75\x47\xdb";

[[noreturn]] void fail_as_damaged_index() {
  fail(ErrorCode::data_loss, "the checkpoint is damaged: its index is cut short or altered");
}

std::string_view take_bytes(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) fail_as_damaged_index();
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(take_bytes(bytes, 1)[0]);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  fail_as_damaged_index();
}

std::uint32_t take_fixed32(std::string_view& bytes) {
  std::uint32_t value = 0;
  std::memcpy(&value, take_bytes(bytes, sizeof value).data(), sizeof value);
  return value;
}

// Takes an offset and a size from `handle`. The block's last byte says how it is compressed.
std::string_view take_verified_block(std::string_view& handle, std::string_view table) {
  take_bytes(table, take_varint(handle));
  const std::string_view block = take_bytes(table, take_varint(handle) + 1);
  if (block.empty() || take_fixed32(table) != masked_crc32c(block)) fail_as_damaged_index();
  return block;
}

// A block ends in a list of 32-bit offsets and then their count.
std::string_view table_entries(std::string_view block) {
  if (block.size() < 4) fail_as_damaged_index();
  std::string_view count = block.substr(block.size() - 4);
  return take_bytes(block, block.size() - 4 * (std::uint64_t{take_fixed32(count)} + 1));
}

}  // namespace

void verify_checkpoint_index(const std::filesystem::path& index) {
  const std::string table = read_start(index, std::numeric_limits<std::size_t>::max());
  refuse_lfs_pointer(table);
  if (table.size() < table_footer_size || !table.ends_with(table_magic)) fail_as_damaged_index();
  std::string_view footer = std::string_view(table).substr(table.size() - table_footer_size);
  take_verified_block(footer, table);  // for metadata, of which there is none
  const std::string_view places = take_verified_block(footer, table);
  if (places.back() != 0) return;  // compressed, which SaveV2 does not do
  for (std::string_view rest = table_entries(places.substr(0, places.size() - 1)); !rest.empty();) {
    take_varint(rest);  // how much of the key is as in the one before
    const std::uint64_t key_size = take_varint(rest);
    const std::uint64_t handle_size = take_varint(rest);
    take_bytes(rest, key_size);
    std::string_view handle = take_bytes(rest, handle_size);
    take_verified_block(handle, table);
  }
}

}  // namespace tenrill::io
