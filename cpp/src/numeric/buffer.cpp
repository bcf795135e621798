#include "numeric/buffer.hpp"

#include <limits>
#include <new>

#include "numeric/workers.hpp"

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace uncrease::detail {
namespace {

constexpr std::size_t kHugePage = std::size_t{1} << 21U;  // 2 MiB, as on x86-64 Linux

}  // namespace

void advise_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(__linux__)
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr) {
    madvise(memory, bytes - bytes % kHugePage, MADV_HUGEPAGE);
  }
#endif
}

// If the system does not support this, the loop that fills the pages takes the faults itself.
void claim_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes,
                 [[maybe_unused]] Workers& workers) {
#if defined(MADV_POPULATE_WRITE)
  if (std::align(kHugePage, 2 * kHugePage, memory, bytes) == nullptr) return;
  workers.for_each(static_cast<Index>(bytes / kHugePage), [memory](Index page, Index) {
    madvise(static_cast<char*>(memory) + page * kHugePage, kHugePage, MADV_POPULATE_WRITE);
  });
#endif
}

std::shared_ptr<void> allocate_bytes(Index count, std::size_t element_size) {
  if (static_cast<std::size_t>(count) > std::numeric_limits<std::ptrdiff_t>::max() / element_size) {
    throw std::bad_alloc();
  }
  const std::size_t bytes = static_cast<std::size_t>(count) * element_size;
  const std::align_val_t alignment{bytes >= kHugePage ? kHugePage : 64};
  void* memory = ::operator new(bytes, alignment);
  advise_huge_pages(memory, bytes);
  return {memory, [alignment](void* pointer) { ::operator delete(pointer, alignment); }};
}

}  // namespace uncrease::detail
