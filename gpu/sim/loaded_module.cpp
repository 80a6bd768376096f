#include "gpu/sim/loaded_module.h"

#include <dlfcn.h>
#include <elf.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cstring>

#include "backend/failure.h"
#include "gpu/sim/host_source.h"

namespace plumbline::gpu::sim {
namespace {

template <class Entry>
std::vector<Entry> table_at(const std::string& image, std::size_t offset, std::size_t count) {
  std::vector<Entry> table(count);
  std::memcpy(table.data(), image.data() + offset, count * sizeof(Entry));
  return table;
}

/// `tile` for the symbol of `kernel::tile`.
std::string variable_name(const char* symbol) {
  const std::string name = boost::core::demangle(symbol);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace

// Only the symbol table knows where the `__shared__` arrays lie, and how large they are.
LoadedModule::LoadedModule(const std::string& cuda)
    : object_(host_recipe(cuda)), runtime_(static_cast<Runtime*>(object_.symbol(kRuntimeSymbol))) {
  const std::string& image = object_.image();
  const Elf64_Ehdr header = table_at<Elf64_Ehdr>(image, 0, 1).front();
  const auto sections = table_at<Elf64_Shdr>(image, header.e_shoff, header.e_shnum);
  const auto symbols = std::find_if(sections.begin(), sections.end(),
                                    [](const Elf64_Shdr& section) { return section.sh_type == SHT_SYMTAB; });
  Dl_info loaded;
  if (symbols == sections.end() || dladdr(runtime_, &loaded) == 0) {
    throw backend::Unavailable(
        "the C++ compiler strips the symbols that the simulator needs; set PLUMBLINE_CXX to g++");
  }
  auto* base = static_cast<std::byte*>(loaded.dli_fbase);

  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type == SHT_PROGBITS && (section.sh_flags & (SHF_ALLOC | SHF_WRITE)) == SHF_ALLOC) {
      constants_.emplace_back(base + section.sh_addr, section.sh_size);
    }
  }
  const char* names = image.data() + sections[symbols->sh_link].sh_offset;
  for (const Elf64_Sym& symbol : table_at<Elf64_Sym>(image, symbols->sh_offset, symbols->sh_size / sizeof(Elf64_Sym))) {
    if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_size > 0 && symbol.st_shndx < sections.size() &&
        sections[symbol.st_shndx].sh_type == SHT_NOBITS && symbol.st_value % kSharedAlignment == 0) {
      shared_arrays_.push_back({variable_name(names + symbol.st_name), {base + symbol.st_value, symbol.st_size}});
    }
  }
  std::sort(shared_arrays_.begin(), shared_arrays_.end(),
            [](const SharedArray& a, const SharedArray& b) { return a.bytes.data() < b.bytes.data(); });
}

const Kernel& LoadedModule::kernel(const std::string& name) const {
  return *static_cast<const Kernel*>(object_.symbol(kKernelSymbolPrefix + name));
}

}  // namespace plumbline::gpu::sim
