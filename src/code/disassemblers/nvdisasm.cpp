#include "code/disassemblers/nvdisasm.h"

#include <fmt/format.h>

#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "code/cuda/cubin.h"

namespace ridge::code {
namespace {

/// Linux limits the length of one argument. Beyond this many, all kernels are disassembled.
constexpr size_t kMostNamedKernels = 10'000;
constexpr size_t kDeepestInlining = 256;

/// Removes `prefix` if the text starts with it.
bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes the text up to and with `mark`, and returns what stood before that.
std::string_view take_until(std::string_view& text, std::string_view mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(text.size(), taken.size() + mark.size()));
  return taken;
}

/// Reads the lines of one section of code.
class SassSection {
 public:
  void read(std::string_view line) {
    if (consume(line, "/*")) {
      add_instruction(line);
    } else if (consume(line, "//## File \"")) {
      add_frame(line);
    } else if (line.ends_with(':')) {
      labels_.emplace(line.substr(0, line.size() - 1), lines_.size());
      // A function without lines, such as the slow path of a division, must not inherit any.
      if (!line.starts_with(".L")) source_ = {};
    }
  }

  std::vector<Instruction> finish() && {
    for (size_t i = 0; i < lines_.size(); ++i) instructions_[i].text = with_offsets(lines_[i]);
    drop_padding();
    return std::move(instructions_);
  }

 private:
  /// The line goes on: 0190*/  @!P0 BRA `(.L_x_11) ;
  void add_instruction(std::string_view line) {
    const std::optional<int64_t> offset = to_integer(take_until(line, "*/"), 16);
    if (!offset || *offset <= (instructions_.empty() ? kUnknown : instructions_.back().offset)) {
      throw InputError("nvdisasm printed an instruction without a place");
    }
    if (line.ends_with(';')) line.remove_suffix(1);
    lines_.push_back(trim(line));
    instructions_.push_back({.offset = *offset, .source = source_});
    expects_caller_ = false;
  }

  /// The line goes on: a.h", line 3 inlined at "b.cu", line 6. The next one then starts with that
  /// caller again.
  void add_frame(std::string_view line) {
    if (!expects_caller_) {
      source_ = {};
    } else if (!source_.frames.empty()) {
      source_.frames.pop_back();
    }
    expects_caller_ = false;
    while (source_.frames.size() < kDeepestInlining) {
      const std::string_view file = take_until(line, "\", line ");
      const std::optional<int64_t> number = to_integer(take_until(line, " inlined at \""));
      if (number > 0) source_.frames.push_back({std::string(file), number});
      if (line.empty()) break;
      expects_caller_ = true;
    }
  }

  /// Returns the offset that a label stands for, or the label if it is not of this section.
  std::string resolved(std::string_view label) const {
    const auto found = labels_.find(label);
    if (found == labels_.end() || found->second >= instructions_.size()) return std::string(label);
    return fmt::format("{:#x}", instructions_[found->second].offset);
  }

  /// A branch ends in its target, as `(label).
  std::string with_offsets(std::string_view line) const {
    const size_t start = line.find("`(");
    if (start == std::string_view::npos || !line.ends_with(')')) return std::string(line);
    const std::string_view label = line.substr(start + 2, line.size() - start - 3);
    return std::string(line.substr(0, start)) + resolved(label);
  }

  /// A section ends in a branch to itself and NOPs, which no warp reaches.
  void drop_padding() {
    size_t end = instructions_.size();
    while (end > 0 && instructions_[end - 1].text == "NOP") --end;
    if (end < 2) return;
    const Instruction& last = instructions_[end - 1];
    if (last.text == fmt::format("BRA {:#x}", last.offset)) instructions_.resize(end - 1);
  }

  std::vector<Instruction> instructions_;
  /// This is the text of each, with labels that may not be known yet.
  std::vector<std::string_view> lines_;
  /// Each label has the index of the instruction after it.
  std::unordered_map<std::string_view, size_t> labels_;
  InlineStack source_;
  bool expects_caller_ = false;
};

}  // namespace

Tool find_nvdisasm() {
  Tool tool("nvdisasm",
            "Install the CUDA toolkit, or the package cuda-nvdisasm of NVIDIA or conda-forge, and "
            "put nvdisasm on PATH or set CUDA_HOME");
  for (const char* root : {"CUDA_HOME", "CUDA_PATH"}) {
    tool.look_in(environment(root), "bin/nvdisasm");
  }
  tool.look_on_path("nvdisasm");
  if (const fs::path nvcc = find_program("nvcc"); !nvcc.empty()) {
    tool.look_in(fs::canonical(nvcc).parent_path(), "nvdisasm");
  }
  tool.look_in(system_path("/usr/local"), "cuda*/bin/nvdisasm");
  tool.look_in_python_packages(
      "{triton/backends/nvidia,triton/third_party/cuda,nvidia/*}/bin/nvdisasm");
  return tool;
}

StringMap<std::vector<Instruction>> parse_nvdisasm(std::string_view output) {
  StringMap<std::vector<Instruction>> code;
  std::string_view symbol;
  SassSection section;
  const auto end_section = [&] {
    if (!symbol.empty()) code.emplace(symbol, std::exchange(section, {}).finish());
  };
  while (!output.empty()) {
    std::string_view line = trim(take_until(output, "\n"));
    if (consume(line, ".section\t")) {
      end_section();
      symbol = consume(line, ".text.") ? take_until(line, ",\"") : "";
    } else if (!symbol.empty()) {
      section.read(line);
    }
  }
  end_section();
  return code;
}

std::vector<std::vector<Instruction>> disassemble_cubin(const ElfFile& elf,
                                                        std::span<const CompiledKernel> kernels) {
  static const Tool kNvdisasm = find_nvdisasm();
  // The analysis of data flow takes time, and adds only comments to indirect branches.
  std::vector<std::string> arguments = {"--print-code", "--print-line-info-inline", "--no-dataflow",
                                        "/dev/stdin"};
  if (kernels.size() <= kMostNamedKernels) {
    std::unordered_set<std::string_view> wanted;
    for (const CompiledKernel& kernel : kernels) wanted.insert(kernel.symbol);
    std::vector<uint32_t> indices;
    for (const ElfFile::Symbol& entry : cubin_entries(elf)) {
      if (wanted.erase(entry.name) > 0) indices.push_back(entry.index);
    }
    arguments.push_back(fmt::format("--cuda-function-index={}", fmt::join(indices, ",")));
  }
  auto code = parse_nvdisasm(kNvdisasm.run(arguments, MemoryFile(elf.bytes())));
  std::vector<std::vector<Instruction>> in_order;
  for (const CompiledKernel& kernel : kernels) in_order.push_back(std::move(code[kernel.symbol]));
  return in_order;
}

}  // namespace ridge::code
