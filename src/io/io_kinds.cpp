// A test holds these tables against the arguments of every op that the runtime has.

#include "io/io_kinds.h"

#include <algorithm>
#include <array>

namespace tenrill {
namespace {

using enum IoKind;

struct IoFamily {
  std::string_view stem;  // an op's name, without "Experimental" or a version
  IoKind kind;
};

constexpr auto io_families = std::to_array<IoFamily>({
    {"CSVDataset", reads_files},
    {"DTensorRestore", reads_files},
    {"FixedLengthRecordDataset", reads_files},
    {"FixedLengthRecordReader", reads_files},
    {"GenerateVocabRemapping", reads_files},
    {"ImmutableConst", reads_files},
    {"InitializeTableFromTextFile", reads_files},
    {"LMDBDataset", reads_files},
    {"LMDBReader", reads_files},
    {"ListSnapshotChunksDataset", reads_files},
    {"LoadAndRemapMatrix", reads_files},
    {"LoadDataset", reads_files},
    {"MatchingFiles", reads_files},
    {"MatchingFilesDataset", reads_files},
    {"ReadFile", reads_files},
    {"RecordInput", reads_files},
    {"Restore", reads_files},
    {"RestoreSlice", reads_files},
    {"Skipgram", reads_files},
    {"SnapshotChunkDataset", reads_files},
    {"SnapshotDatasetReader", reads_files},
    {"TFRecordDataset", reads_files},
    {"TFRecordReader", reads_files},
    {"TextLineDataset", reads_files},
    {"TextLineReader", reads_files},
    {"WholeFileReader", reads_files},
    {"CacheDataset", writes_files},
    {"CalibrationStatisticsSaver", writes_files},
    {"CreateSummaryDbWriter", writes_files},
    {"CreateSummaryFileWriter", writes_files},
    {"DatasetToTFRecord", writes_files},
    {"DumpTensor", writes_files},
    {"FileSystemSetConfiguration", writes_files},
    {"MergeV2Checkpoints", writes_files},
    {"Save", writes_files},
    {"SaveDataset", writes_files},
    {"SaveSlices", writes_files},
    {"SnapshotDataset", writes_files},
    {"SqlDataset", writes_files},
    {"WriteFile", writes_files},
    {"DataServiceDataset", uses_network},
    {"DistributedSave", uses_network},
    {"Recv", uses_network},
    {"RegisterDataset", uses_network},
    {"RemoteCall", uses_network},
    {"Send", uses_network},
    {"DatasetFromGraph", hides_code},
    {"DeserializeIterator", hides_code},
    {"EagerPyFunc", hides_code},
    {"MlirPassthroughOp", hides_code},
    {"PyFunc", hides_code},
    {"PyFuncStateless", hides_code},
    {"SymbolicGradient", hides_code},
    {"XlaCallModule", hides_code},
    {"XlaCustomCall", hides_code},
    {"_XlaHostComputeMlir", hides_code},
});

// An attribute that names a place, unless it has a value that starts in one of the harmless ways.
struct IoAttribute {
  std::string_view name;
  IoKind kind;
  std::array<std::string_view, 2> harmless;
};

constexpr auto io_attributes = std::to_array<IoAttribute>({
    {"vocab_file", reads_files, {}},
    {"descriptor_source", reads_files, {"local://", "bytes://"}},
    {"output_stream", writes_files, {"std", "log("}},
    {"debug_urls", uses_network, {}},
});

std::string_view stem_of_op(std::string_view op) {
  if (op.starts_with("Experimental")) op.remove_prefix(std::string_view("Experimental").size());
  const bool has_version = op.size() > 2 && op[op.size() - 2] == 'V' && op.back() <= '9';
  return has_version ? op.substr(0, op.size() - 2) : op;
}

bool names_a_place(const proto::AttrValue& value, const IoAttribute& attribute) {
  if (value.placeholder || (value.list && !value.list->s.empty())) return true;
  const std::string text = value.s.value_or("");
  return !text.empty() && std::ranges::none_of(attribute.harmless, [&](std::string_view start) {
    return !start.empty() && text.starts_with(start);
  });
}

}  // namespace

std::string_view to_string(IoKind kind) noexcept {
  constexpr std::array names{"reads_files", "writes_files", "uses_network", "hides_code"};
  const auto position = static_cast<std::size_t>(kind);
  return position < names.size() ? names[position] : "unknown";
}

std::optional<IoKind> io::io_kind_of(const proto::NodeDef& node) {
  const auto* family = std::ranges::find(io_families, stem_of_op(node.op), &IoFamily::stem);
  if (family != io_families.end()) return family->kind;
  if (node.op.starts_with("Rpc") || node.op.starts_with("Collective")) return uses_network;
  for (const IoAttribute& attribute : io_attributes) {
    const auto found = node.attr.find(attribute.name);
    if (found != node.attr.end() && names_a_place(found->second, attribute)) return attribute.kind;
  }
  return std::nullopt;
}

}  // namespace tenrill
