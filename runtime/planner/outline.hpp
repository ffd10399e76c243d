// The planner's third step: the kernels and the images between them, with every choice still open.
#pragma once

#include "runtime/graph/description.hpp"
#include "runtime/planner/request.hpp"

namespace texflow::planner {

struct StoredImage {
  Size size;
  Format format = Format::u8x1;
  kernel::ImageTraits traits{};
  int input = -1;  ///< Its place among the graph's inputs, if it is one.
  int output = -1;
  bool in_place = false;            ///< The caller's device memory. Every other image lies in scratch.
  std::vector<Storage> storages{};  ///< Those to choose from; never empty.
  std::string constraint{};         ///< Why the choice is not free, if it is not.

  /// The scratch that it needs, and its place in that: a margin must not spoil the alignment.
  [[nodiscard]] Size scratch_size() const;
  [[nodiscard]] Point scratch_origin() const;
};

/// The work of a kernel. The turns of an iteration share one.
struct Job {
  std::shared_ptr<const kernel::Fusion> fusion;
  std::vector<kernel::Candidate> candidates;
  std::string signature;  ///< Names the work and its size class in tuning records.
};

struct Launch {
  int job = 0;
  std::vector<int> images;  ///< Those read, then the one written.
};

struct Outline {
  std::vector<StoredImage> images;
  std::vector<Job> jobs;
  std::vector<Launch> launches;  ///< In the order in which they run.
  std::vector<Size> output_sizes;
};

Outline make_outline(const graph::Description& graph, const Request& request, const backend::Abilities& device,
                     const Settings& settings);

}  // namespace texflow::planner
