#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace tenrill::io {

/// Throws an Error for a failed system call: "cannot `action`: reason", with a code that fits.
[[noreturn]] void fail_with_errno(int error, const std::string& action);

/// The first `limit` bytes of a file, or all of a shorter one.
std::string read_start(const std::filesystem::path& path, std::size_t limit);

/// The names in a folder, sorted.
std::vector<std::string> list_folder(const std::filesystem::path& folder);

/// Waits until a file's bytes, or a folder's list of names, are on the disk.
void flush_to_disk(const std::filesystem::path& path);

/// Likewise for the name of something new, as far as its folder lets us: it is in place either way.
void flush_name(const std::filesystem::path& path);

/// Makes a folder and any missing above it, with their names flushed. Throws `filesystem_error`.
void make_folders(const std::filesystem::path& folder);

}  // namespace tenrill::io
