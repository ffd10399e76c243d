#include "filters/families/structure/forest.hpp"

#include "filters/families/structure/embedded.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::structure {
namespace {

int groups_for(Size words) {
  return static_cast<int>(divide_up<std::uint64_t>(pixel_count(words), common::group_threads));
}

void by_word(kernel::Arguments& arguments) { arguments.set_groups({groups_for(arguments.input_size()), 1}); }

}  // namespace

Size bits_size(std::span<const kernel::Operand> inputs) {
  const Size words{divide_up(inputs[0].size.width, 32), inputs[0].size.height};
  common::check_countable("connecting pixels", {words.width * 32, words.height});
  return words;
}

Node grow_forest(const Node& bits, bool diagonal) {
  const auto pass = [&](const char* name, Source source) {
    return kernel::Variant{.name = name,
                           .code = {.source = source,
                                    .uses = {embedded::forest},
                                    .defines = {{"DIAGONAL", diagonal}},
                                    .arguments = by_word,
                                    .parts = {embedded::forest_growing}}};
  };
  std::vector passes{pass("forest_plant", embedded::forest_plant), pass("forest_join", embedded::forest_join),
                     pass("forest_flatten", embedded::forest_flatten)};
  if (channels_of(bits.format()) == 1) {
    passes.back().shared_words = common::group_words;
    passes.push_back(
        {.name = "forest_number",
         .code = {.source = embedded::forest_number, .uses = {embedded::forest}, .arguments = common::one_group},
         .shared_words = common::group_words});
  }
  const auto size = [](std::span<const kernel::Operand> inputs) {
    return Size{16 * common::group_threads + 2, groups_for(inputs[0].size)};
  };
  return common::add_collective({bits}, Format::s32x1, size, std::move(passes));
}

kernel::Variant forest_reader(std::string name, Source source) {
  return {.name = std::move(name),
          .code = {.source = source,
                   .uses = {embedded::forest},
                   .ports = {{"src"}, {"forest"}},
                   .arguments = by_word,
                   .parts = {embedded::forest_reading}}};
}

}  // namespace texflow::structure
