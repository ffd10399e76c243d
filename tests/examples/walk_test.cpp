// The declaration of the filter in docs/architecture.md, which no list of families calls here. See walk.cmake.
#include "filters/catalog/declaration.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"

namespace texflow::text {
void declare_relief(std::vector<StageDeclaration>& stages);
}

namespace texflow::test {

TEST_CASE("Emboss is declared for pipeline text", "[relief]") {
  std::vector<text::StageDeclaration> stages;
  text::declare_relief(stages);
  const text::StageDeclaration& emboss = stages.at(0);
  REQUIRE(emboss.keys.at(0).name == "strength");
  std::any options = emboss.defaults;
  emboss.keys[0].assign(options, "2", {});

  Image row({3, 1}, Format::u8x1);
  for (int x = 0; x < 3; ++x) row.row<std::uint8_t>(0)[x] = 10 * x;
  CHECK(texflow::apply(row, emboss.make(options), devices().front()).row<std::uint8_t>(0)[1] == 10 + 2 * (20 - 0));
}

}  // namespace texflow::test
