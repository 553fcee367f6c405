#include "analysis/source/own_lines.h"

#include <map>
#include <set>
#include <string_view>
#include <tuple>

#include "base/glob.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

using Frames = std::vector<const SourceLine*>;

/// An OwnFrames picks the user's lines from the stacks of instructions.
class OwnFrames {
 public:
  explicit OwnFrames(const Chip& chip) : globs_(chip.definitions().instructions.vendor_headers) {}

  /// A stack that has none of the user's lines gives its outermost one.
  Frames operator()(const InlineStack& stack) {
    Frames own;
    const SourceLine* outermost = nullptr;
    for (const SourceLine& frame : stack.frames) {
      // Compilers give line 0 to code that belongs to no one line.
      if (frame.line.value_or(0) <= 0) continue;
      outermost = &frame;
      if (!is_vendors(frame.file)) own.push_back(&frame);
    }
    if (own.empty() && outermost != nullptr) own.push_back(outermost);
    return own;
  }

 private:
  bool is_vendors(const std::string& file) {
    const auto [entry, is_new] = known_.try_emplace(file);
    if (is_new) entry->second = matches_any_glob(globs_, file);
    return entry->second;
  }

  const std::vector<std::string>& globs_;
  StringMap<bool> known_;
};

/// This is what one line inlines from another file.
struct InlinedCode {
  std::set<std::optional<int64_t>> lines;
  /// This leaves out the instructions that only prepare operands.
  std::set<std::string_view> mnemonics;

  /// Such a helper is its project's own intrinsic, whose line says nothing about the kernel.
  bool is_wrapper() const { return lines.size() == 1 && mnemonics.size() == 1; }
};

bool only_prepares(InstructionKind kind) {
  using enum InstructionKind;
  return kind == kInteger || kind == kScalar || kind == kNop || kind == kWait;
}

/// Names the call that inlined a frame, by the caller's line and the frame's file.
auto call_of(const Frames& frames, size_t callee) {
  const SourceLine& caller = *frames[callee + 1];
  return std::tuple(std::string_view(caller.file), caller.line,
                    std::string_view(frames[callee]->file));
}

}  // namespace

std::vector<const SourceLine*> own_lines(const std::vector<ListedInstruction>& instructions,
                                         const Chip& chip) {
  OwnFrames own_frames(chip);
  const std::vector<Frames> stacks = mapped(
      instructions, [&](const ListedInstruction& one) { return own_frames(one.measured.source); });
  std::map<decltype(call_of({}, 0)), InlinedCode> calls;
  for (size_t i = 0; i < stacks.size(); ++i) {
    const Frames& frames = stacks[i];
    for (size_t callee = 0; callee + 1 < frames.size(); ++callee) {
      if (frames[callee]->file == frames[callee + 1]->file) continue;
      InlinedCode& code = calls[call_of(frames, callee)];
      code.lines.insert(frames[callee]->line);
      if (only_prepares(instructions[i].kind)) continue;
      code.mnemonics.insert(mnemonic_of(instructions[i].measured.text));
    }
  }
  return mapped(stacks, [&](const Frames& frames) -> const SourceLine* {
    for (size_t callee = 0; callee + 1 < frames.size(); ++callee) {
      const auto call = calls.find(call_of(frames, callee));
      if (call == calls.end() || !call->second.is_wrapper()) return frames[callee];
    }
    return frames.empty() ? nullptr : frames.back();
  });
}

}  // namespace ridge::analysis
