#include <tick/detail/io/running_mark.hpp>

#include <link.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <tick/detail/io/fork.hpp>

// An executable exports no symbols, so the copies of a static library cannot find one another by
// name. Each leaves an ELF note instead, which holds the distance to its own function below.
asm(R"(
  .pushsection .note.tick, "a", %note
  .balign 4
  .long 5, 4, 1
  .asciz "tick"
  .balign 4
  .long tick_copy_runs_a_loop - .
  .popsection
)");

constinit thread_local unsigned tick::detail::marks_on_this_thread = 0;

extern "C" [[gnu::used, gnu::visibility("hidden")]] bool tick_copy_runs_a_loop() noexcept {
  return tick::detail::marks_on_this_thread != 0;
}

namespace tick::detail {
namespace {

struct Note {
  ElfW(Nhdr) header;
  char name[8];
  std::int32_t distance;
};

bool notes_lead_to_a_mark(ElfW(Addr) address, const ElfW(Phdr) & segment) {
  const std::size_t alignment = segment.p_align == 8 ? 8 : 4;
  for (const auto end = address + segment.p_memsz; address + sizeof(Note) <= end;) {
    const Note& note = *std::bit_cast<const Note*>(address);
    const auto [name_size, data_size, type] = note.header;
    if (name_size == 5 && type == 1 && std::memcmp(note.name, "tick", name_size) == 0) {
      return std::bit_cast<bool (*)()>(address + offsetof(Note, distance) + note.distance)();
    }
    address +=
        round_up(round_up(sizeof(note.header) + name_size, alignment) + data_size, alignment);
  }
  return false;
}

int has_a_mark(dl_phdr_info* object, std::size_t /*size*/, void* /*data*/) {
  for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    if (notes_lead_to_a_mark(object->dlpi_addr + segment.p_vaddr, segment)) return 1;
  }
  return 0;
}

}  // namespace

bool RunningMark::is_on_this_thread() noexcept {
  if (marks_on_this_thread != 0) return true;
  const auto no_fork = ForkHook::hold_off_forks();  // It would leave the loader's lock held.
  return dl_iterate_phdr(has_a_mark, nullptr) != 0;
}

}  // namespace tick::detail
