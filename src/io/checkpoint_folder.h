#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The names in the folders that tenrill writes checkpoints to, and how it knows its own files.
namespace tenrill::io {

/// TensorFlow's file that names a folder's latest checkpoint.
inline constexpr const char* state_file = "checkpoint";
inline constexpr const char* workspace_name = ".tenrill.tmp";
/// The prefix in a manager's checkpoint. `save_checkpoint` adds "-1", "-2" and so on.
inline constexpr const char* bundle_stem = "tenrill";
/// A manager's checkpoints are the folders "ckpt-1", "ckpt-2" and so on.
inline constexpr const char* managed_stem = "ckpt";
inline constexpr const char* index_suffix = ".index";
inline constexpr const char* data_suffix = ".data-00000-of-00001";

/// Who wrote a folder's state file.
enum class StateAuthor { nobody, one_checkpoint, manager, stranger };

StateAuthor state_author(const std::filesystem::path& folder);

/// A state file's text, for prefixes that are relative to its folder, the latest last.
std::string state_text(StateAuthor author, const std::vector<std::string>& prefixes);

/// N for the name "`stem`-N".
std::optional<std::uint64_t> number_after(std::string_view stem, std::string_view name);

/// For a file that holds tenrill's tensors or their index, its prefix's number, or 0 with none.
std::optional<std::uint64_t> bundle_number(std::string_view file_name);

}  // namespace tenrill::io
