#include "import/block_stream.h"

#include <tbb/parallel_pipeline.h>

#include <array>
#include <memory>

namespace ridge::import {
namespace {

constexpr size_t kBlockBytes = size_t{256} << 10;
constexpr size_t kBlocksInFlight = 4;

struct Block {
  std::unique_ptr<char[]> bytes = std::make_unique_for_overwrite<char[]>(kBlockBytes);
  size_t size = 0;
  uint64_t position = 0;
};

}  // namespace

void for_each_block(ByteSource& source,
                    const std::function<void(std::string_view, uint64_t)>& use) {
  std::array<Block, kBlocksInFlight> blocks;
  size_t blocks_read = 0;
  const auto read = [&] {
    Block& block = blocks[blocks_read++ % blocks.size()];
    block.size = source.read({block.bytes.get(), kBlockBytes});
    block.position = source.position();
    return &block;
  };
  const auto hand_over = [&](const Block* block) {
    use({block->bytes.get(), block->size}, block->position);
  };

  const Block* first = read();
  hand_over(first);
  if (first->size < kBlockBytes) return;  // Starting threads would take longer than the work.
  const auto read_or_stop = [&](tbb::flow_control& control) {
    Block* block = read();
    if (block->size == 0) control.stop();
    return block;
  };
  tbb::parallel_pipeline(
      blocks.size(),
      tbb::make_filter<void, Block*>(tbb::filter_mode::serial_in_order, read_or_stop) &
          tbb::make_filter<Block*, void>(tbb::filter_mode::serial_in_order, hand_over));
}

}  // namespace ridge::import
