// Renames every Halide runtime symbol in an object file, in place, and hides what an ELF one
// defines.
//
// pixlathe installs hooks in its Halide runtime, whose symbols are weak. Under their own names they
// would merge with those of any Halide pipeline in the user's program. Names of the same length
// leave every offset valid, so the renaming works on ELF and Mach-O alike.
#if __has_include(<elf.h>)
#include <elf.h>
#endif

#include <cstddef>
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>
#include <string>
#include <string_view>

namespace {

void replace_all(std::string& bytes, std::string_view from, std::string_view to) {
  for (size_t index = bytes.find(from); index != std::string::npos;
       index = bytes.find(from, index + 1)) {
    bytes.replace(index, from.size(), to);
  }
}

/// Otherwise two shared objects that each hold pixlathe would interpose on each other's runtime.
void hide_definitions([[maybe_unused]] std::string& bytes) {
#ifdef ELFMAG
  if (!bytes.starts_with(ELFMAG)) {
    return;
  }
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(bytes.data());
  for (const Elf64_Shdr& section :
       std::span(reinterpret_cast<const Elf64_Shdr*>(&bytes[header.e_shoff]), header.e_shnum)) {
    const size_t symbol_count =
        section.sh_type == SHT_SYMTAB ? section.sh_size / sizeof(Elf64_Sym) : 0;
    for (Elf64_Sym& symbol :
         std::span(reinterpret_cast<Elf64_Sym*>(&bytes[section.sh_offset]), symbol_count)) {
      if (symbol.st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) != STB_LOCAL) {
        symbol.st_other |= STV_HIDDEN;
      }
    }
  }
#endif
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: rename_runtime_symbols OBJECT\n";
    return 2;
  }
  std::fstream file(argv[1], std::ios::in | std::ios::out | std::ios::binary);
  std::ostringstream contents;
  contents << file.rdbuf();
  std::string bytes = contents.str();
  replace_all(bytes, "halide_", "pxlhal_");
  replace_all(bytes, "6Halide", "6Pxlhal");
  // The few that have neither prefix. A test fails if the two runtimes share any other.
  replace_all(bytes, "copy_to_device_already", "copy_to_pxlhal_already");
  replace_all(bytes, "_device_crop_from", "_pxlhal_crop_from");
  replace_all(bytes, "_do_multidimensional", "_pxlhal_multidimensi");
  replace_all(bytes, "cuda_allocation_pool", "pxlhal_cuda_mem_pool");
  hide_definitions(bytes);
  if (!(file.seekp(0) << bytes << std::flush)) {
    std::cerr << "rename_runtime_symbols: cannot rewrite " << argv[1] << "\n";
    return 1;
  }
  return 0;
}
