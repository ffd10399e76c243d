#include "runtime/planner/passes.hpp"

#include <map>
#include <numeric>

#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::planner {
namespace {

/// A smaller strip costs more in launches and waits, and a larger one gains nothing but less overlap.
constexpr std::uint64_t least_strip_bytes = 8 << 20;
constexpr std::uint64_t most_strip_bytes = 64 << 20;
/// Two of each input and output on the host, and as many on the device.
constexpr std::uint64_t strips_held = 4;

std::size_t image_inputs(const graph::Vertex& vertex) {
  return vertex.inputs.size() - (vertex.stage ? vertex.stage->value_inputs() : 0);
}

class PassMaker {
 public:
  explicit PassMaker(const PassRequest& request)
      : request_(request),
        vertices_(request.graph.vertices),
        parameters_(request.graph.parameters),
        facts_(vertices_.size()) {}

  Passes run() {
    const std::vector<bool> needed = needed_for(request_.graph.outputs, vertices_);
    std::uint64_t largest = 0;
    for (int vertex = 0; vertex < std::ssize(vertices_); ++vertex) {
      if (needed[vertex]) largest = std::max(largest, whole_bytes(vertex));
    }
    if (request_.rows == 0 && largest <= std::min(least_strip_bytes, request_.max_memory / strips_held)) {
      return {.report = {.memory = strips_held * largest}};
    }
    for (int vertex = 0; vertex < std::ssize(vertices_); ++vertex) {
      if (needed[vertex]) find_footprint(vertex);
    }
    std::map<int, std::vector<int>> kept_by_turn;
    for (int vertex = 0; vertex < std::ssize(vertices_); ++vertex) {
      if (needed[vertex]) find_turn(vertex);
      if (facts_[vertex].kept) kept_by_turn[facts_[vertex].turn].push_back(vertex);
    }
    Passes passes;
    for (const auto& [turn, kept] : kept_by_turn) passes.all.push_back(make_pass(turn, kept));
    passes.all.push_back(make_pass(last_turn, request_.graph.outputs));
    passes.report = report_on(passes.all);
    return passes;
  }

 private:
  /// Passes in strips take the even turns, and those of stages without a footprint the odd ones.
  static constexpr int last_turn = INT32_MAX - 1;

  struct Facts {
    std::optional<kernel::Footprint> footprint;
    bool kept = false;  ///< Whole on the host, from its turn on.
    int turn = 0;
  };

  [[nodiscard]] Size size_of(int vertex) const { return request_.sizes[request_.rules.id_of(vertex)]; }
  [[nodiscard]] std::uint64_t whole_bytes(int vertex) const {
    return pixel_count(size_of(vertex)) * pixel_bytes(vertices_[vertex].format);
  }
  [[nodiscard]] bool is_whole(int vertex) const { return !facts_[vertex].footprint; }

  void find_footprint(int index) {
    graph::Vertex& vertex = vertices_[index];
    std::optional<kernel::Footprint>& footprint = facts_[index].footprint;
    footprint.emplace();
    if (vertex.stage) {
      std::vector<kernel::Operand> inputs;
      for (const int input : vertex.inputs) inputs.push_back({size_of(input), vertices_[input].format});
      footprint = vertex.stage->footprint(
          {request_.conditions, request_.device, std::move(inputs), {size_of(index), vertex.format}});
    }
    if (footprint && footprint->only_sizes_last) {
      const Parameter& place = parameters_.emplace_back(places_.parameter("strip", {0, 0, 1}));
      vertex.stage = kernel::placed_stage(vertex.stage, size_of(vertex.inputs.back()), size_of(index), place);
      vertex.inputs.pop_back();
      footprint.reset();
    }
    facts_[index].kept = footprint && footprint->join;
    if (!footprint && std::ranges::count(request_.graph.outputs, index) > 0) facts_[index].kept = true;
    for (std::size_t i = 0; i < vertex.inputs.size(); ++i) {
      const int input = vertex.inputs[i];
      if (is_whole(input) != is_whole(index) || i >= image_inputs(vertex)) facts_[input].kept = true;
    }
  }

  void find_turn(int vertex) {
    int& turn = facts_[vertex].turn;
    for (const int input : vertices_[vertex].inputs) {
      const bool waits = facts_[input].kept && !(is_whole(input) && is_whole(vertex));
      turn = std::max(turn, facts_[input].turn + (waits ? 1 : 0));
    }
    if ((turn % 2 == 1) != is_whole(vertex)) ++turn;
  }

  [[nodiscard]] Pass make_pass(int turn, const std::vector<int>& outputs) {
    const auto is_given = [&](int vertex) {
      return vertices_[vertex].inputs.empty() || (facts_[vertex].kept && facts_[vertex].turn < turn);
    };
    std::vector<bool> needed(vertices_.size());
    for (const int output : outputs) needed[output] = true;
    for (auto vertex = std::ssize(vertices_) - 1; vertex >= 0; --vertex) {
      if (!needed[vertex] || is_given(static_cast<int>(vertex))) continue;
      for (const int input : std::span(vertices_[vertex].inputs).first(image_inputs(vertices_[vertex])))
        needed[input] = true;
    }

    Pass pass{.graph = {.parameters = parameters_}};
    const auto add_input = [&](int vertex, bool in_one_piece) {
      pass.images.push_back({.vertex = vertex, .size = size_of(vertex), .in_one_piece = in_one_piece || turn % 2 == 1});
      return pass.graph.inputs.emplace_back(
          pass.graph.add({.format = vertices_[vertex].format, .storage = vertices_[vertex].storage}));
    };
    std::vector<int> renamed(vertices_.size());
    for (int vertex = 0; vertex < std::ssize(vertices_); ++vertex) {
      if (needed[vertex] && is_given(vertex)) renamed[vertex] = add_input(vertex, false);
      if (!needed[vertex] || is_given(vertex)) continue;
      graph::Vertex copy = vertices_[vertex];
      Pass::Image image{vertex, size_of(vertex), facts_[vertex].footprint.value_or(kernel::Footprint{})};
      if (image.footprint.is_placed()) {
        image.place = pass.graph.parameters.emplace_back(places_.parameter("strip", {0, 0, 1}));
        copy.stage = kernel::placed_stage(copy.stage, size_of(copy.inputs.front()), image.size, *image.place);
      }
      for (std::size_t i = 0; int& input : copy.inputs)
        input = i++ < image_inputs(copy) ? renamed[input] : add_input(input, true);
      image.in_one_piece = is_whole(vertex);
      pass.images.push_back(std::move(image));
      renamed[vertex] = pass.graph.add(std::move(copy));
    }
    for (const int output : outputs) pass.graph.outputs.push_back(renamed[output]);
    find_bands(pass);
    if (turn % 2 == 0) count_strips(pass);
    return pass;
  }

  static void find_bands(Pass& pass) {
    std::vector<int> leader(pass.images.size());
    std::iota(leader.begin(), leader.end(), 0);
    const auto band_of = [&](int image) {
      while (leader[image] != image) image = leader[image] = leader[leader[image]];
      return image;
    };
    for (int image = 0; image < std::ssize(pass.images); ++image) {
      const graph::Vertex& vertex = pass.graph.vertices[image];
      const kernel::Footprint& footprint = pass.images[image].footprint;
      if (pass.images[image].in_one_piece) continue;
      for (const int input : std::span(vertex.inputs).first(image_inputs(vertex)))
        leader[band_of(input)] = band_of(footprint.source || footprint.join ? vertex.inputs.front() : image);
    }
    for (int image = 0; image < std::ssize(pass.images); ++image) pass.images[image].band = band_of(image);
  }

  void count_strips(Pass& pass) const {
    int most = 1;
    for (int output = 0; output < std::ssize(pass.graph.outputs); ++output)
      most = std::max(most, pass.shared_height(output));
    pass.strips = divide_up(most, std::max(request_.rows, 1));
    if (request_.rows > 0) return;
    // What the thinnest strip has is mostly what neighbouring strips share, and so compute twice.
    const std::uint64_t thinnest = pass.usual_strip_bytes();
    const std::uint64_t wanted =
        std::min(std::max(2 * thinnest, std::clamp(12 * thinnest, least_strip_bytes, most_strip_bytes)),
                 request_.max_memory / strips_held / 2);
    for (int fewest = 1; fewest < most;) {
      pass.strips = std::midpoint(fewest, most);
      pass.usual_strip_bytes() <= wanted ? most = pass.strips : fewest = pass.strips + 1;
    }
    pass.strips = most;
  }

  [[nodiscard]] StripReport report_on(const std::vector<Pass>& passes) const {
    StripReport report{.passes = 0, .strips = passes.back().strips};
    std::uint64_t strips = 0;
    for (const Pass& pass : passes) {
      const auto is_source = [&](int input) {
        const int vertex = pass.images[input].vertex;
        return vertices_[vertex].inputs.empty() && (!facts_[vertex].kept || &pass == passes.data());
      };
      report.passes += std::ranges::any_of(pass.graph.inputs, is_source) ? 1 : 0;
      strips = std::max(
          strips, (pass.images.front().in_one_piece && pass.strips == 1 ? 1 : strips_held) * pass.usual_strip_bytes());
    }
    std::uint64_t kept = 0;
    int hungriest = -1;  // The stage without a footprint that has the largest image.
    int largest = -1;
    for (int vertex = 0; vertex < std::ssize(vertices_); ++vertex) {
      if (facts_[vertex].kept) kept += whole_bytes(vertex);
      if (!is_whole(vertex) || facts_[vertex].turn == 0) continue;
      for (const int image : {vertices_[vertex].inputs.front(), vertex}) {
        const auto& footprint = facts_[image].footprint;
        if (footprint && footprint->join) break;  // It only finishes a statistic.
        if (largest >= 0 && whole_bytes(image) <= whole_bytes(largest)) continue;
        hungriest = vertex;
        largest = image;
      }
    }
    if (hungriest >= 0) report.whole_filter = vertices_[hungriest].stage->name();
    report.memory = kept + strips;
    if (report.memory <= request_.max_memory) return report;
    const auto megabytes = [](std::uint64_t bytes) { return divide_up<std::uint64_t>(bytes, 1 << 20); };
    const std::string cause = hungriest >= 0 && 4 * kept >= strips ? fmt::format("{} needs its whole image of {}, so",
                                                                                 report.whole_filter, size_of(largest))
                                                                   : "even in the thinnest strips,";
    fail(ErrorKind::out_of_memory, "{} the run would take {} MiB, beyond the limit of {} MiB", cause,
         megabytes(report.memory), megabytes(request_.max_memory));
  }

  const PassRequest& request_;
  std::vector<graph::Vertex> vertices_;
  std::vector<Parameter> parameters_;
  std::vector<Facts> facts_;
  Graph places_;  ///< Only makes parameters.
};

}  // namespace

Passes make_passes(const PassRequest& request) { return PassMaker(request).run(); }

}  // namespace texflow::planner
