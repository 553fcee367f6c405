// A trace fills hundreds of megabytes once, and faulting them in 4 KiB at a time takes a tenth of
// its analysis. Most systems give huge pages only to those who ask, so large arrays do.

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

void* operator new(size_t bytes) {
  constexpr size_t kLeastBytes = size_t{4} << 20;
  constexpr size_t kPageBytes = 4096;
  auto* memory = static_cast<char*>(std::malloc(std::max<size_t>(bytes, 1)));
  if (memory == nullptr) throw std::bad_alloc();
  if (bytes >= kLeastBytes) {
    const size_t into_page = reinterpret_cast<uintptr_t>(memory) % kPageBytes;
    // It is only advice, and the memory is as good if it is refused.
    madvise(memory - into_page, bytes + into_page, MADV_HUGEPAGE);
  }
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }
