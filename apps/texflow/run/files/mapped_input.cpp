#include "apps/texflow/run/files/mapped_input.hpp"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <csignal>

#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

// All that a signal handler may read.
struct MappedRange {
  std::atomic<const std::uint8_t*> start;
  std::atomic<std::size_t> size;
  std::atomic<bool> failed;
};
std::array<MappedRange, 8192> mapped_ranges;

void replace_by_zeros(int signal, siginfo_t* info, void* /*context*/) {
  for (MappedRange& range : mapped_ranges) {
    const std::uint8_t* start = range.start;
    const std::size_t size = range.size;
    const auto offset = reinterpret_cast<std::uintptr_t>(info->si_addr) - reinterpret_cast<std::uintptr_t>(start);
    if (info->si_code <= 0 || offset >= size || start != range.start) continue;
    range.failed = true;
    constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE;
    if (mmap(const_cast<std::uint8_t*>(start), size, PROT_READ, flags, -1, 0) != MAP_FAILED) return;
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

// The handler is set each time, since an OpenCL compiler may have set its own.
MappedInput::MappedInput(const std::filesystem::path& path) : file_(path) {
  struct sigaction action {};
  action.sa_sigaction = replace_by_zeros;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, nullptr);
  if (file_.bytes().empty()) fail(ErrorKind::file, "the file is empty");
  for (const std::uint8_t* none = nullptr;
       !mapped_ranges[slot_].start.compare_exchange_strong(none, file_.bytes().data()); none = nullptr) {
    if (++slot_ == mapped_ranges.size()) fail(ErrorKind::limit, "too many large files are open; give fewer --jobs");
  }
  mapped_ranges[slot_].failed = false;
  mapped_ranges[slot_].size = file_.bytes().size();
}

MappedInput::~MappedInput() {
  mapped_ranges[slot_].size = 0;
  mapped_ranges[slot_].start = nullptr;
}

bool MappedInput::has_failed() const { return mapped_ranges[slot_].failed; }

}  // namespace texflow::command
