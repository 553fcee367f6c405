#include "resources/binary_file.h"

#include <elf.h>

#include <algorithm>
#include <iterator>
#include <new>

#include "base/parallel.h"
#include "resources/bundle.h"
#include "resources/code_object.h"
#include "resources/mapped_file.h"

namespace ridge {
namespace {

constexpr uint64_t kMaxDecompressedGib = 64;

constexpr std::string_view kCudaCode = "CUDA code, whose resources cuobjdump -res-usage shows";
constexpr std::string_view kUnlinkedCode =
    "bitcode or SPIR-V, which has no registers until it is linked (-fgpu-rdc) or loaded";
constexpr std::string_view kRemovedCode = "device code that was moved to another file";

bool is_intermediate(Bytes image) {
  return image.starts_with("BC\xc0\xde") || image.starts_with("\x03\x02\x23\x07");
}

bool is_cuda_fat_binary(Bytes image) { return image.starts_with("\x50\xed\x55\xba"); }

/// Formats nest in one order only: archive, host file, compression, bundle, code object. So nothing
/// here recurses, and no file can nest deeper.
class BinaryReader {
 public:
  Binary read(Bytes file) && {
    if (is_archive(file)) {
      for (const Bytes member : archive_members(file)) add_file(member);
    } else if (!add_file(file)) {
      throw InputError(
          "it is no code object, offload bundle, program or library; name what the compiler wrote");
    }
    read_bundles();
    if (binary_.kernels.empty()) fail_without_kernels();
    return std::move(binary_);
  }

 private:
  /// False if it is of no known format.
  bool add_file(Bytes file) {
    if (is_elf(file)) {
      add_elf(ElfFile(file));
    } else if (is_bundle(file)) {
      add_bundles(file);
    } else if (is_intermediate(file)) {
      binary_.unread.push_back({.what = std::string(kUnlinkedCode)});
    } else if (is_cuda_fat_binary(file)) {
      has_cuda_ = true;
    } else {
      return false;
    }
    return true;
  }

  void add_elf(const ElfFile& elf) {
    if (elf.machine() == EM_AMDGPU) return read_code_object(elf, binary_);
    has_cuda_ |= elf.machine() == EM_CUDA;
    for (const ElfFile::Section& section : elf.sections()) {
      if (section.name == ".hip_fatbin" || section.name == ".llvm.offloading") {
        if (section.type == SHT_NOBITS) {
          binary_.unread.push_back({.what = std::string(kRemovedCode)});
        }
        add_bundles(section.bytes);
      } else if (section.name.starts_with(kBundleMagic)) {
        // In an object file that is not yet linked, each entry of the bundle is a section.
        read_entry({section.name.substr(kBundleMagic.size()), section.bytes}, binary_);
      }
      has_cuda_ |= section.name == ".nv_fatbin" || section.name == "__nv_relfatbin";
    }
  }

  void add_bundles(Bytes joined) {
    for (const Bundle& bundle : split_bundles(joined)) {
      decompressed_size_ += bundle.decompressed_size;
      if (decompressed_size_ > kMaxDecompressedGib << 30) {
        throw InputError("it would decompress to more than the limit of {} GiB",
                         kMaxDecompressedGib);
      }
      bundles_.push_back(bundle);
    }
  }

  static void read_entry(const BundleEntry& entry, Binary& binary) {
    if (entry.id.starts_with("host-")) return;
    if (is_elf(entry.image)) {
      const ElfFile elf(entry.image);
      if (elf.machine() == EM_AMDGPU) return read_code_object(elf, binary);
      if (target_in(entry.id).empty()) return;  // For another vendor's device.
    }
    const bool is_unlinked = is_intermediate(entry.image) || is_bundle(entry.image);
    binary.unread.push_back({std::string(target_in(entry.id)),
                             std::string(is_unlinked ? kUnlinkedCode : "code of an unknown form")});
  }

  void read_bundles() {
    std::vector<Binary> parts(bundles_.size());
    parallel_for(parts.size(), [&](size_t i) {
      for_each_entry(bundles_[i], [&](const BundleEntry& entry) { read_entry(entry, parts[i]); });
    });
    for (Binary& part : parts) {
      std::ranges::move(part.kernels, std::back_inserter(binary_.kernels));
      std::ranges::move(part.unread, std::back_inserter(binary_.unread));
      part = {};
    }
  }

  [[noreturn]] void fail_without_kernels() const {
    if (!binary_.unread.empty()) throw InputError("it holds only {}", binary_.unread.front().what);
    if (has_cuda_) throw InputError("it holds only {}", kCudaCode);
    throw InputError(
        "it holds no kernels for an AMD GPU; if it loads them, name the library or code object "
        "that has them");
  }

  Binary binary_;
  std::vector<Bundle> bundles_;
  uint64_t decompressed_size_ = 0;
  bool has_cuda_ = false;
};

Binary read_binary(const fs::path& path) {
  try {
    const MappedFile file(path);
    Binary binary = BinaryReader().read(file.bytes());
    binary.path = path;
    return binary;
  } catch (const InputError& error) {
    throw InputError("cannot read {}: {}", path.native(), error.what());
  } catch (const std::bad_alloc&) {
    throw InputError("cannot read {}: unpacked, it needs more memory than there is", path.native());
  }
}

}  // namespace

std::vector<Binary> read_binaries(const std::vector<fs::path>& paths) {
  std::vector<Binary> binaries(paths.size());
  std::ranges::transform(paths, binaries.begin(), read_binary);
  return binaries;
}

}  // namespace ridge
