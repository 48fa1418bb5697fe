#include "capi/moved_variables.h"

#include <dlfcn.h>
#include <elf.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

namespace tenrill::capi {
namespace {

// The loader has already made the addresses among these absolute.
template <class T>
T dynamic_entry(const link_map& object, Elf64_Sxword tag) {
  const Elf64_Dyn* entry = object.l_ld;
  while (entry->d_tag != tag && entry->d_tag != DT_NULL) ++entry;
  return reinterpret_cast<T>(entry->d_tag == tag ? entry->d_un.d_val : 0);
}

// Only the hash tables tell. GNU's is {buckets, first hashed symbol, words of filter, shift,
// filter..., bucket..., chain...}, and the last entry of each chain is odd.
std::size_t symbol_count(const link_map& object) {
  if (const auto* classic = dynamic_entry<const Elf64_Word*>(object, DT_HASH)) return classic[1];
  const auto* table = dynamic_entry<const Elf64_Word*>(object, DT_GNU_HASH);
  if (table == nullptr || table[0] == 0) return 0;
  const std::span buckets(table + 4 + (2 * std::size_t{table[2]}), table[0]);
  const Elf64_Word* chains = buckets.data() + buckets.size();
  std::size_t last = std::ranges::max(buckets);
  if (last < table[1]) return 0;
  while (chains[last - table[1]] % 2 == 0) ++last;
  return last + 1;
}

// Not that of any other library, such as the program's own protobuf.
bool is_the_systems(const char* symbol) {
  return std::ranges::any_of(std::array{"libstdc++.so.6", "libc.so.6"}, [&](const char* name) {
    void* library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    return library != nullptr && dlsym(library, symbol) != nullptr;
  });
}

}  // namespace

std::vector<std::string> moved_variables() {
  link_map* program = nullptr;
  if (dlinfo(dlopen(nullptr, RTLD_LAZY), RTLD_DI_LINKMAP, &program) != 0) return {};
  const auto* strings = dynamic_entry<const char*>(*program, DT_STRTAB);
  std::vector<std::string> names;
  for (const Elf64_Sym& symbol :
       std::span(dynamic_entry<const Elf64_Sym*>(*program, DT_SYMTAB), symbol_count(*program))) {
    if (symbol.st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT) continue;
    const char* name = strings + symbol.st_name;
    // Virtual tables and type_info are constant, so either copy will do.
    if (!std::string_view(name).starts_with("_ZT") && is_the_systems(name))
      names.emplace_back(name);
  }
  return names;
}

}  // namespace tenrill::capi
