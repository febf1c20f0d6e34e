#include <tick/detail/io/block_chain.hpp>

#include <sys/mman.h>

#include <algorithm>

#include <tick/detail/huge_page.hpp>  // For LeakSanitizer's calls.

namespace tick::detail {
namespace {

constexpr std::size_t first_bytes = 256;
constexpr std::size_t growth = 8;
constexpr std::size_t mapped_bytes = 65536;

void* map_block() {
  void* memory =
      mmap(nullptr, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  if (__lsan_register_root_region != nullptr) __lsan_register_root_region(memory, mapped_bytes);
  return memory;
}

}  // namespace

BlockChain::Block* BlockChain::create(const Block* previous, std::size_t room) {
  std::size_t bytes = previous != nullptr ? growth * previous->bytes : first_bytes;
  while (bytes < sizeof(Block) + room) bytes *= growth;
  bytes = std::min(bytes, mapped_bytes);
  return ::new (bytes == mapped_bytes ? map_block() : ::operator new(bytes)) Block{nullptr, bytes};
}

void BlockChain::destroy(Block* block) noexcept {
  unpoison(block, block->bytes);
  if (block->bytes != mapped_bytes) return ::operator delete(block);
  if (__lsan_unregister_root_region != nullptr) __lsan_unregister_root_region(block, mapped_bytes);
  munmap(block, mapped_bytes);
}

void BlockChain::destroy_chain(Block* block) noexcept {
  while (block != nullptr) destroy(std::exchange(block, block->next));
}

}  // namespace tick::detail
