#include "runtime/system/encoding.hpp"

#include <iconv.h>

#include <cstdint>

#include "runtime/core/errors.hpp"

namespace texflow {

std::string decoded_text(std::string bytes, std::string_view name) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;

  std::string text(bytes.size() / 2 * 3, '\0');
  iconv_t converter = iconv_open("UTF-8", bytes.front() == '\xFF' ? "UTF-16LE" : "UTF-16BE");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    fail(ErrorKind::file, "{} is UTF-16, which this system cannot convert; save it as UTF-8", name);
  }
  char* from = bytes.data() + 2;
  char* to = text.data();
  std::size_t unread = bytes.size() - 2;
  std::size_t unused = text.size();
  iconv(converter, &from, &unread, &to, &unused);
  iconv_close(converter);
  if (unread > 0) fail(ErrorKind::file, "{} is UTF-16, and damaged at byte {}", name, bytes.size() - unread);
  text.resize(text.size() - unused);
  return text;
}

}  // namespace texflow
