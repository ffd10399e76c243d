#include <algorithm>
#include <texflow/graph.hpp>

#include "runtime/core/errors.hpp"
#include "runtime/core/limits.hpp"

namespace texflow {

Filter::Filter() : Filter("copy", 1, [](const std::vector<Node>& inputs) { return inputs.front(); }) {}

Filter::Filter(std::string name, int input_count, Builder builder)
    : name_(std::move(name)), input_count_(input_count), builder_(std::make_shared<const Builder>(std::move(builder))) {
  require(input_count >= 1 && *builder_, "{}: a filter needs a builder and at least one input", name_);
}

// Applying a filter and destroying it both recurse through the filters within it.
Filter::Filter(const Filter& first, int inner_depth, Builder builder)
    : Filter(first.name_, first.input_count_, std::move(builder)) {
  depth_ = inner_depth + 1;
  if (depth_ > limits::nested_filters) {
    fail(ErrorKind::limit, "{}: beyond the limit of {} filters within filters; apply them to a node in turn", name_,
         limits::nested_filters);
  }
}

Node Filter::operator()(const std::vector<Node>& inputs) const {
  require(std::ssize(inputs) == input_count_, "{}: it takes {} image{}, not {}", name_, input_count_,
          input_count_ == 1 ? "" : "s", inputs.size());
  return (*builder_)(inputs);
}

Filter Filter::times(int count) const {
  require(count >= 0, "{}: times must not be negative, but is {}", name_, count);
  return {*this, depth_, [filter = *this, count](const std::vector<Node>& inputs) {
            const auto step = [&](const std::vector<Node>& carried) {
              std::vector<Node> all = inputs;
              all.front() = carried.front();
              return std::vector{filter(all)};
            };
            return repeat(count, {inputs.front()}, step).front();
          }};
}

Filter Filter::reading(Storage storage) const {
  return {*this, depth_, [filter = *this, storage](const std::vector<Node>& inputs) {
            for (const Node& input : inputs) input.store_in(storage);
            return filter(inputs);
          }};
}

Filter operator|(const Filter& first, const Filter& second) {
  return {first, std::max(first.depth_, second.depth_),
          [first, second](const std::vector<Node>& inputs) { return second(first(inputs)); }};
}

}  // namespace texflow
