#include "base/io/compression.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <vector>

#include "base/error.h"

namespace ridge::inline base {
namespace {

constexpr size_t kInputBytes = size_t{64} << 10;
/// On tables of counters, level 3 takes twice as long and gives larger files.
constexpr int kZstdLevel = 1;
/// Tables that repeat the longest names of kernels in every row stay under half of this ratio.
constexpr uint64_t kMaxExpansion = 10'000;
constexpr uint64_t kBytesAtAnyExpansion = uint64_t{64} << 20;

/// Feeds a decompressor from the file.
class CompressedSource : public ByteSource {
 public:
  using ByteSource::ByteSource;

  size_t read(std::span<char> buffer) final {
    std::span<char> room = buffer;
    while (!room.empty()) {
      if (input_.empty()) input_ = std::span(storage_).first(file_.read(storage_));
      const bool exhausted = input_.empty();
      if (exhausted && !inside_frame_) break;
      const Step step = decompress(input_, room);
      if (step.damaged) throw InputError("{} is damaged: it does not decompress", file_.name());
      input_ = input_.subspan(step.consumed);
      room = room.subspan(step.produced);
      inside_frame_ = !step.frame_ended;
      if (exhausted && step.produced == 0) break;
    }
    check_expansion(buffer.size() - room.size());
    return buffer.size() - room.size();
  }

  bool cut_short() const final { return inside_frame_; }

 protected:
  struct Step {
    size_t consumed = 0;
    size_t produced = 0;
    bool frame_ended = false;
    bool damaged = false;
  };

  virtual Step decompress(std::span<char> input, std::span<char> output) = 0;

 private:
  void check_expansion(size_t produced) {
    produced_ += produced;
    if (produced_ <= kBytesAtAnyExpansion + kMaxExpansion * (position() - input_.size())) return;
    throw InputError("{} unpacks to more than {} times its size; if that is right, unpack it first",
                     file_.name(), kMaxExpansion);
  }

  uint64_t produced_ = 0;
  std::vector<char> storage_ = std::vector<char>(kInputBytes);
  std::span<char> input_;
  bool inside_frame_ = false;
};

class GzipSource final : public CompressedSource {
 public:
  explicit GzipSource(const fs::path& path) : CompressedSource(path) { start_member(); }

 private:
  void start_member() {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
  }

  Step decompress(std::span<char> input, std::span<char> output) override {
    state_.next_in = reinterpret_cast<uint8_t*>(input.data());
    state_.avail_in = static_cast<uint32_t>(input.size());
    state_.next_out = reinterpret_cast<uint8_t*>(output.data());
    state_.avail_out = static_cast<uint32_t>(output.size());
    const bool damaged = isal_inflate(&state_) != ISAL_DECOMP_OK;
    const Step step{input.size() - state_.avail_in, output.size() - state_.avail_out,
                    state_.block_state == ISAL_BLOCK_FINISH, damaged};
    if (step.frame_ended) start_member();
    return step;
  }

  inflate_state state_{};
};

class ZstdSource final : public CompressedSource {
 public:
  explicit ZstdSource(const fs::path& path) : CompressedSource(path) {}

 private:
  Step decompress(std::span<char> input, std::span<char> output) override {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output.data(), output.size(), 0};
    const size_t result = ZSTD_decompressStream(context_.get(), &out, &in);
    return {in.pos, out.pos, result == 0, ZSTD_isError(result) != 0};
  }

  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

}  // namespace

std::unique_ptr<ByteSource> ByteSource::open(const fs::path& path) {
  if (path.extension() == ".gz") return std::make_unique<GzipSource>(path);
  if (path.extension() == ".zst") return std::make_unique<ZstdSource>(path);
  return std::make_unique<ByteSource>(path);
}

std::string uncompressed_name(const fs::path& path) {
  const bool compressed = path.extension() == ".gz" || path.extension() == ".zst";
  return compressed ? path.stem() : path.filename();
}

std::string zstd_frame(std::string_view content) {
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                   ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kZstdLevel);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  const size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), content.data(), content.size());
  if (ZSTD_isError(size) != 0) throw InputError("cannot compress: {}", ZSTD_getErrorName(size));
  frame.resize(size);
  return frame;
}

std::string gzip(std::string_view content) {
  // Content that does not shrink is stored, which adds a few bytes to each block.
  std::string packed(content.size() + content.size() / 8 + ISAL_DEF_MAX_HDR_SIZE, '\0');
  std::vector<uint8_t> tables(ISAL_DEF_LVL2_DEFAULT);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->gzip_flag = IGZIP_GZIP;
  stream->level = 2;
  stream->level_buf = tables.data();
  stream->level_buf_size = static_cast<uint32_t>(tables.size());
  stream->next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(content.data()));
  stream->avail_in = static_cast<uint32_t>(content.size());
  stream->next_out = reinterpret_cast<uint8_t*>(packed.data());
  stream->avail_out = static_cast<uint32_t>(packed.size());
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw InputError("cannot compress");
  packed.resize(stream->total_out);
  return packed;
}

}  // namespace ridge::inline base
