// As it loads, the SystemC library allocates and clears 3 MiB. In small pages that is half of a
// short run, so the heap is given huge ones first. Any of these calls may fail without harm.
#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

namespace {

constexpr size_t kHugePage = 2 << 20;

void* gap_below_huge_pages;

void prepare_heap() {
  mallopt(M_MMAP_THRESHOLD, 4 * kHugePage);
  mallopt(M_TRIM_THRESHOLD, 8 * kHugePage);
  auto* block = static_cast<char*>(std::malloc(3 * kHugePage));
  if (block == nullptr) return;
  const size_t gap = kHugePage - reinterpret_cast<uintptr_t>(block) % kHugePage;
  madvise(block + gap, 2 * kHugePage, MADV_HUGEPAGE);
  gap_below_huge_pages = std::realloc(block, gap);
}

// Unlike a constructor, this runs before those of shared libraries.
[[gnu::used, gnu::section(".preinit_array")]] void (*const kPrepareHeap)() = prepare_heap;

}  // namespace
