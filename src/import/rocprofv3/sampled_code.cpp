#include "import/rocprofv3/sampled_code.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "code/disassembly.h"
#include "code/mapped_file.h"
#include "model/device.h"

namespace ridge::import {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = text[i] == '%' ? to_integer(text.substr(i + 1, 2), 16) : std::nullopt;
    decoded += byte ? static_cast<char>(*byte) : text[i];
    if (byte) i += 2;
  }
  return decoded;
}

std::vector<code::DisassembledKernel> disassemble_place(const CodePlace& place,
                                                        const code::KernelFilter& wanted) {
  if (place.size == 0) return code::disassemble_file(place.file, wanted);
  try {
    const code::MappedFile file(place.file);
    return code::disassemble(code::part_of(file.bytes(), place.offset, place.size), wanted);
  } catch (const InputError& error) {
    throw InputError("{}: {}", place.file.native(), error.what());
  }
}

/// Samples from CSV have no offsets.
bool lacks_its_code(const Listing& listing) {
  return !listing.is_whole && !listing.instructions.empty() &&
         listing.instructions.front().offset != kUnknown;
}

/// Returns whether it joined them.
bool join_only_fit(Listing& samples, const std::vector<const Listing*>& candidates) {
  std::optional<Listing> fit;
  for (const Listing* candidate : candidates) {
    Listings both{{*candidate}};
    // rocprofv3 leaves a name mangled if it has a type that is new to its demangler.
    both.kernels.front().kernel = samples.kernel;
    both.add({{samples}});
    if (both.kernels.size() > 1) continue;
    Listing& joined = both.kernels.front();
    if (fit && !std::ranges::equal(fit->instructions, joined.instructions, {}, &Instruction::text,
                                   &Instruction::text)) {
      return false;
    }
    fit = std::move(joined);
  }
  if (!fit) return false;
  samples = *std::move(fit);
  return true;
}

}  // namespace

std::optional<CodePlace> CodePlace::of_uri(std::string_view uri) {
  constexpr std::string_view kScheme = "file://";
  if (!uri.starts_with(kScheme)) return std::nullopt;
  uri.remove_prefix(kScheme.size());
  const size_t path_end = std::min(uri.find_first_of("#?"), uri.size());
  CodePlace place{percent_decoded(uri.substr(0, path_end))};
  for (const std::string_view setting :
       split(uri.substr(std::min(path_end + 1, uri.size())), '&')) {
    const auto number = hex_or_decimal(setting.substr(setting.find('=') + 1));
    if (setting.starts_with("offset=")) place.offset = static_cast<uint64_t>(number.value_or(0));
    if (setting.starts_with("size=")) place.size = static_cast<uint64_t>(number.value_or(0));
  }
  return place;
}

Notes join_samples_to_code(Listings& listings, const std::vector<CodePlace>& places,
                           std::string_view arch) {
  std::map<std::string, std::vector<const Listing*>> candidates;
  for (const Listing& listing : listings.kernels) {
    if (lacks_its_code(listing)) candidates.try_emplace(demangled(listing.kernel));
  }
  if (candidates.empty()) return {};
  const auto is_wanted = [&](const code::CompiledKernel& kernel) {
    return (arch == kUnknownArch || kernel.arch() == arch || kernel.arch().ends_with("generic")) &&
           candidates.contains(demangled(kernel.symbol));
  };
  std::vector<std::vector<code::DisassembledKernel>> found(places.size());
  std::vector<std::string> faults(places.size());
  parallel_for(places.size(), [&](size_t i) {
    try {
      found[i] = disassemble_place(places[i], is_wanted);
    } catch (const InputError& error) {
      faults[i] = error.what();
    }
  });
  for (const auto& kernels : found) {
    for (const auto& [compiled, listing] : kernels) candidates[listing.kernel].push_back(&listing);
  }
  size_t left = 0;
  for (Listing& listing : listings.kernels) {
    if (!lacks_its_code(listing)) continue;
    if (!join_only_fit(listing, candidates[demangled(listing.kernel)])) ++left;
  }
  std::erase(faults, "");
  if (left == 0 || faults.empty()) return {};
  return {{NoteCode::code_not_listed,
           fmt::format("Of {}, only the instructions with samples are listed: {}.",
                       count_of(left, "kernel"), faults.front())}};
}

}  // namespace ridge::import
