#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <texflow/log.hpp>

#include "tests/io/fixtures.hpp"

namespace texflow::test {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t entries_in(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }
std::string text_in(const fs::path& path) { return std::string(as_text(read_bytes(path))); }

TEST_CASE("save and load take names literally, and load goes by content") {
  const fs::path folder = new_folder();
  const Image image = waves({9, 7}, Format::u16x4);
  for (const std::string& name : {std::string("a%o {}\n\xff.PNG"), std::string(251, 'n') + ".tif"}) {
    save(folder / "new" / name, image);
    fs::rename(folder / "new" / name, folder / "wrong.jpg");
    CHECK(identical(load(folder / "wrong.jpg"), image));
  }
  CHECK(entries_in(folder / "new") == 0);
  CHECK_REFUSED(load(folder / "wrong.jpg", {.max_pixels = 5}), "wrong.jpg: 9x7 is 63 pixels");
  CHECK_REFUSED(load(folder / "absent.png"), "absent.png: No such file");
  CHECK_REFUSED(load(folder), "Is a directory");
  CHECK_REFUSED(save(folder / "a.xyz", image), "a.xyz: the name must end in");
}

TEST_CASE("save turns no labels black, and says when lossless cannot be") {
  const fs::path folder = new_folder();
  Image labels({2, 1}, Format::s32x1);
  labels.row<int>(0)[0] = 1;
  labels.row<int>(0)[1] = 2;
  CHECK_REFUSED(save(folder / "labels.png", labels), "PNG cannot hold 32-bit integers");
  CHECK(entries_in(folder) == 0);
  save(folder / "labels.tif", labels);
  CHECK(load(folder / "labels.tif").row<float>(0)[1] == 2);

  std::string logged;
  const LogHandler before = set_log_handler([&](LogLevel, std::string_view message) { logged = message; });
  save(folder / "deep.webp", waves({9, 7}, Format::u16x3), {.lossless = true});
  set_log_handler(before);
  CHECK(logged.ends_with("saving loses 8 of its 16 bits a sample"));
}

TEST_CASE("load converts to sRGB unless told not to") {
  const fs::path path = new_folder() / "p3.png";
  const Image image = waves({9, 7}, Format::u8x3);
  write_file(path, encoded(image, io::FileFormat::png, {}, {icc_profile(TestProfile::display_p3)}));
  CHECK(identical(load(path, {.srgb = false}), image));
  CHECK_FALSE(identical(load(path), image));
}

TEST_CASE("a file has its final name only once committed, and never takes one that it may not") {
  const fs::path folder = new_folder();
  {
    StagedFile staged(folder / "a", as_bytes("late"), {.replace = false, .owner = "shard-1"});
    CHECK_FALSE(fs::exists(folder / "a"));
    CHECK(temporary_owner(staged.temporary()) == "shard-1");
    write_file(folder / "a", as_bytes("first"), {.replace = false, .durable = true});
    CHECK_REFUSED(staged.commit(), "File exists");
  }
  CHECK(text_in(folder / "a") == "first");
  CHECK(read_bytes(folder / "a", 2) == Bytes{'f', 'i'});
  CHECK(entries_in(folder) == 1);
  for (const char* name : {"a.tmp", ".texflow-.tmp", ".texflow-notes.tmp"}) CHECK_FALSE(temporary_owner(name));
}

TEST_CASE("a replaced file keeps its permissions") {
  const fs::path path = new_folder() / "a";
  write_file(path, as_bytes("old"));
  fs::permissions(path, fs::perms::owner_read | fs::perms::group_write);
  write_file(path, as_bytes("new"));
  CHECK(text_in(path) == "new");
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::group_write));
}

TEST_CASE("a file that root replaces keeps its owner") {
  const fs::path path = new_folder() / "a";
  write_file(path, as_bytes("old"));
  if (chown(path.c_str(), 1234, 5678) != 0) SKIP_TEST("only root can give a file away");
  write_file(path, as_bytes("new"));
  struct stat status {};
  REQUIRE(stat(path.c_str(), &status) == 0);
  CHECK(status.st_uid == 1234);
  CHECK(status.st_gid == 5678);
}

TEST_CASE("a pipe is not replaced by a file") {
  const fs::path path = new_folder() / "pipe.png";
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  CHECK_REFUSED(save(path, waves({2, 2}, Format::u8x1)), "not a regular file");
  CHECK(fs::is_fifo(path));
}

TEST_CASE("a write that runs out of room leaves the old file and nothing else") {
  const fs::path folder = new_folder();
  write_file(folder / "a", as_bytes("old"));
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{1000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = error_of([&] { write_file(folder / "a", Bytes(5000)); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);

  CHECK_HAS(error, "File too large");
  CHECK(text_in(folder / "a") == "old");
  CHECK(entries_in(folder) == 1);
}

}  // namespace
}  // namespace texflow::test
