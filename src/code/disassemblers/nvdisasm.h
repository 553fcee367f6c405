#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "code/binary.h"
#include "code/disassemblers/tool.h"
#include "code/elf_file.h"
#include "model/listing.h"

namespace ridge::code {

Tool find_nvdisasm();

/// Returns the instructions of each of these kernels of a cubin, with the functions that the
/// compiler placed after it.
std::vector<std::vector<Instruction>> disassemble_cubin(const ElfFile& elf,
                                                        std::span<const CompiledKernel> kernels);

/// Reads what nvdisasm printed, and returns the instructions by the symbol of their kernel.
StringMap<std::vector<Instruction>> parse_nvdisasm(std::string_view output);

}  // namespace ridge::code
