// libFuzzer's entry for pipeline text. The tests run it on seeded mutations.
#include <cstdint>
#include <stdexcept>

#include "filters/text/script.hpp"

// Any text is refused with an Error, or else reads the same once it is written out again.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT(*-identifier-naming)
  namespace text = texflow::text;
  const std::string_view given(reinterpret_cast<const char*>(data), size);
  // Text may name files, and must not wander over this machine's.
  for (const std::string_view escape :
       {"..", "@/", "=/", " /", "\t/", "\"/", "\f/", "\v/", "\xA0/", "\x8B/", "\xBF/"}) {
    if (given.find(escape) != std::string_view::npos) return -1;
  }
  constexpr std::string_view nowhere = "no-such-folder";
  std::string written;
  try {
    written = text::to_text(text::read_script(given, nowhere));
  } catch (const texflow::Error&) {
    return 0;
  }
  if (!written.empty() && text::to_text(text::read_script(written, nowhere)) != written) {
    throw std::logic_error("it changed when read again: " + written);
  }
  return 0;
}
