// The planner's third step: the kernels and the images between them, with every choice still open.
#pragma once

#include "runtime/planner/lowering.hpp"

namespace texflow::planner {

struct StoredImage {
  Size size;  ///< In the request.
  int size_id = 0;
  Format format = Format::u8x1;
  kernel::ImageTraits traits{};
  int input = -1;  ///< Its place among the graph's inputs, if it is one.
  int output = -1;
  bool in_place = false;            ///< The caller's device memory. Every other image lies in scratch.
  std::vector<Storage> storages{};  ///< Those to choose from; never empty.
  std::string constraint{};         ///< Why the choice is not free, if it is not.

  /// The scratch that it needs at a size, and its place in that: a margin must not spoil the alignment.
  [[nodiscard]] Size scratch_size(Size pixels) const;
  [[nodiscard]] Size scratch_size() const { return scratch_size(size); }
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
  SizeRules rules;
  std::vector<Size> sizes;  ///< In the request, by their ids.
  std::vector<StoredImage> images{};
  std::vector<Job> jobs{};
  std::vector<Launch> launches{};  ///< In the order in which they run.
  /// An image is too large for a texture that it could otherwise have, so the outline says nothing of other sizes.
  bool is_size_bound = false;
};

Outline make_outline(const Lowered& lowered, const Request& request, const backend::Abilities& device,
                     const Settings& settings);

}  // namespace texflow::planner
