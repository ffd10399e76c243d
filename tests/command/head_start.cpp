// Decoding while the device starts.
#include "apps/texflow/run/scheduling/head_start.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "tests/support/catch.hpp"

namespace texflow::test {

TEST_CASE("a head start decodes the first files that fit its memory, and passes over bad ones") {
  const auto folder = std::filesystem::temp_directory_path() / ("texflow-head-" + std::to_string(getpid()));
  std::vector<command::Input> inputs(6);
  std::vector<const command::Input*> order;
  for (command::Input& input : inputs) {
    Image image({500, 200}, Format::u8x1);
    std::memset(image.data(), static_cast<int>(order.size()), image.byte_count());
    Bytes file = io::encode(io::contents_of(image), {.format = io::FileFormat::png}).bytes;
    if (order.size() == 1) file.resize(20);
    input.path = folder / (std::to_string(order.size()) + ".png");
    write_file(input.path, file);
    order.push_back(&input);
  }
  command::RunOptions options{.jobs = 1, .max_memory = std::uint64_t{8} * 350'000};
  options.outputs.push_back({Script("gaussian sigma=1"), folder / "out"});
  const auto levels = [&] {
    command::HeadStart head_start(options, order);
    head_start.wait();
    std::vector<int> found;
    for (const command::Input& input : inputs) {
      const auto decoded = head_start.take(input);
      if (decoded) found.push_back(decoded->contents.frames.front().image.row<std::uint8_t>(0)[0]);
    }
    return found;
  };
  CHECK(levels() == std::vector{0, 2, 3});
  options.resume = true;
  CHECK(levels().empty());
  std::filesystem::remove_all(folder);
}

TEST_CASE("a driver that sets a variable leaves the list that a head start's codecs are reading") {
  command::RunOptions options{.jobs = 1};
  options.outputs.push_back({Script("gaussian sigma=1"), "out"});
  setenv("SET_BY_THE_COMMAND", "1", 1);
  const command::HeadStart head_start(options, {});
  char** const being_read = environ;
  std::size_t count = 0;
  while (being_read[count] != nullptr) ++count;
  const std::vector before(being_read, being_read + count + 1);
  setenv("SET_BY_A_DRIVER", "1", 1);
  CHECK(std::ranges::equal(before, std::span(being_read, count + 1)));
  CHECK(std::getenv("SET_BY_THE_COMMAND") != nullptr);
}

}  // namespace texflow::test
