#include "runtime/kernel/fusion.hpp"

#include <algorithm>
#include <bit>

#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/kernel/dialect/embedded.hpp"

namespace texflow::kernel {
namespace {

/// Each thread gives `pixels` neighbours in a row.
Candidate general_candidate(std::string name, const Term& result, int pixels, Size block, Pattern pattern,
                            const backend::Abilities& device) {
  const int span = pixels == 1 ? 0 : pixels * channels_of(result.format);
  // A GPU starts groups at a fixed rate, which would set the time of a light kernel with many.
  const auto set_turns = [step = Size{block.width * pixels, block.height},
                          plenty = std::uint64_t{48} * device.compute_units](Arguments& arguments) {
    const Size size = arguments.output_size();
    const Size blocks{divide_up(size.width, step.width), divide_up(size.height, step.height)};
    const auto turns =
        static_cast<int>(std::clamp<std::uint64_t>(pixel_count(blocks) * arguments.items() / plenty, 1, 8));
    const int rows = divide_up(blocks.height, turns);
    arguments.set_int("turns", arguments.items() > 1 ? divide_up(blocks.height, rows) : turns);
    arguments.set_groups({blocks.width, rows});
  };
  return {.variant = {.name = std::move(name),
                      .code = {.source = embedded::direct,
                               .defines = {{"PIXELS", pixels}, {"ACROSS", block.width}},
                               .ports = {{.span = span}},
                               .arguments = set_turns},
                      .threads = block.width * block.height,
                      .block = {block.width * pixels * channels_of(result.format), block.height},
                      .span = span,
                      .pattern = pattern},
          .general = true};
}

/// One thread gives the whole block.
Candidate general_candidate_on_cpu(const Term& result, Size block, Pattern pattern) {
  return {.variant = {.name = "direct",
                      .code = {.source = embedded::direct_rows,
                               .defines = {{"BLOCK_WIDTH", block.width}, {"BLOCK_HEIGHT", block.height}}},
                      .threads = 1,
                      .block = {block.width * channels_of(result.format), block.height},
                      .pattern = pattern},
          .general = true};
}

std::vector<Candidate> general_candidates(const Fusion& fusion, const backend::Abilities& device) {
  bool streams = true;
  bool heavy = false;
  bool samples = false;
  int widest = pixel_bytes(fusion.terms.back().format);
  for (int index = 0; index < std::ssize(fusion.terms); ++index) {
    const Term& term = fusion.terms[index];
    for (const int input : term.images()) widest = std::max(widest, pixel_bytes(fusion.terms[input].format));
    if (!term.stage || term.stage->kind() == Stage::Kind::pointwise) continue;
    const Situation situation = fusion.situation(index, device);
    streams = streams && term.stage->map_helpers().shift;
    heavy = heavy || (term.stage->kind() == Stage::Kind::neighbourhood && !term.stage->is_light(situation));
    const auto ports = term.stage->function(situation).ports;
    for (std::size_t port = 0; port < ports.size(); ++port) {
      samples = samples || (ports[port].samples && situation.inputs[port].can_interpolate);
    }
  }

  const Term& result = fusion.terms.back();
  const Pattern pattern = samples ? Pattern::sample : streams ? Pattern::stream : Pattern::gather;
  if (device.is_cpu()) {
    // Long rows let the processor prefetch, square blocks keep scattered reads cached, and small ones share heavy work.
    return {general_candidate_on_cpu(result, heavy ? Size{64, 4} : streams ? Size{4096, 8} : Size{256, 32}, pattern)};
  }
  const int threads = std::min(256, static_cast<int>(std::bit_floor(static_cast<unsigned>(device.max_group_threads))));
  const int across = std::min(threads, 32);
  const Size block{across, threads / across};
  const Candidate single = general_candidate("direct", result, 1, block, pattern, device);
  if (heavy) return {single};

  const int pixels = streams ? std::max(4, static_cast<int>(std::bit_floor(16U / widest))) : 4;
  // Scattered reads stay close together in a squarer block.
  const Size wide_block = streams || threads < 8 ? block : Size{8, threads / 8};
  const Candidate wide = general_candidate("direct_wide", result, pixels, wide_block, pattern, device);
  // Four pixels of 8 bytes or more already take several stores, which no longer fill whole sectors.
  return pixel_bytes(result.format) < 8 || fusion.written.planar ? std::vector{wide, single}
                                                                 : std::vector{single, wide};
}

}  // namespace

Situation Fusion::situation(int term, const backend::Abilities& device) const {
  std::vector<Operand> inputs;
  for (const int index : terms[term].inputs) {
    const Term& input = terms[index];
    inputs.push_back({.size = input.size,
                      .format = input.format,
                      .margin = input.traits.margin,
                      .plain = !input.stage && !input.traits.planar,
                      .can_interpolate = input.traits.can_interpolate,
                      .alignment = input.traits.alignment});
  }
  const Operand output{.size = terms[term].size,
                       .format = terms[term].format,
                       .plain = term + 1 == std::ssize(terms) && !written.planar,
                       .alignment = written.alignment};
  return {conditions, device, std::move(inputs), output};
}

std::vector<Size> Fusion::sizes() const {
  std::vector<Size> by_id(std::ranges::max(terms, {}, &Term::size_id).size_id + 1);
  for (const Term& term : terms) by_id[term.size_id] = term.size;
  return by_id;
}

std::vector<std::string> Fusion::stage_names() const {
  std::vector<std::string> names;
  for (const Term& term : terms) {
    if (term.stage) names.push_back(term.stage->name());
  }
  return names;
}

std::vector<int> Fusion::reads() const {
  std::vector<int> stored;
  for (int index = 0; index < std::ssize(terms); ++index) {
    if (!terms[index].stage) stored.push_back(index);
  }
  return stored;
}

std::vector<Candidate> candidates_for(const Fusion& fusion, const backend::Abilities& device) {
  std::vector<Candidate> candidates;
  if (!fusion.spine.empty()) {
    const int core = fusion.spine.front();
    for (Variant& variant : fusion.terms[core].stage->variants(fusion.situation(core, device))) {
      int tile_words = 0;
      for (const Port& port : variant.code.ports) tile_words += port.tile.words();
      variant.shared_words = std::max(variant.shared_words, tile_words);
      if (fits(variant, device)) candidates.push_back({std::move(variant)});
    }
  }
  if (fusion.is_collective()) {
    if (!candidates.empty()) return candidates;
    fail(ErrorKind::unsupported, "{}: the groups of this device have too few threads or too little shared memory",
         fusion.terms.back().stage->name());
  }
  // Beside a form made for CPUs, a tile is too slow to be worth the seconds that their compilers take to unroll it.
  for (Candidate& other : candidates) {
    const Variant& first = candidates.front().variant;
    const bool spare_tile = device.is_cpu() && first.shared_words == 0 && other.variant.shared_words > 0;
    other.unrolled = other.variant.rows || !(first.rows || spare_tile);
  }
  for (Candidate& general : general_candidates(fusion, device)) candidates.push_back(std::move(general));
  if (fusion.conditions.reproducible) candidates.resize(1);
  return candidates;
}

}  // namespace texflow::kernel
