// Images on which the kernels for one fusion are checked and timed. The caller's own are never touched.
#pragma once

#include "runtime/backend/transfer.hpp"
#include "runtime/kernel/dispatch.hpp"
#include "runtime/tuning/trial_images.hpp"

namespace texflow::tuning {

class Testbed {
 public:
  /// A kernel that is ready to launch on each set of images.
  struct Loaded {
    std::unique_ptr<kernel::LoadedProgram> program;
    kernel::Dispatch dispatch;
    std::vector<int> images;
    std::vector<std::vector<kernel::BoundImage>> sets;
  };

  Testbed(backend::Context& context, const kernel::Fusion& fusion, int sets);
  Testbed(const Testbed&) = delete;
  Testbed& operator=(const Testbed&) = delete;
  ~Testbed();

  [[nodiscard]] backend::Queue& queue() const { return *queue_; }

  /// The program must outlive the result.
  Loaded load(const kernel::Program& program);
  void launch(Loaded& kernel, int set);
  /// Microseconds that a launch will take, judged from a part of its grid.
  double forecast(Loaded& kernel);

  /// Keeps what this kernel gives, for `check`. The general variant can be very slow, so it gives only the top rows if
  /// all would take more than `affordable` microseconds.
  void expect(const kernel::Program& reference, double affordable);
  Difference check(Loaded& kernel);

 private:
  /// One image of the fusion, and the memory around it.
  struct Operand {
    Size size;
    Format format;
    kernel::ImageTraits traits;
    Point origin;
    Image content;  ///< What the memory starts with. Planes lie one below another.
    std::array<std::vector<backend::OwnedImage>, 2> memory;  ///< Linear and tiled; for each set, once it is needed.
  };

  void add_operand(const kernel::Term& term, const kernel::ImageTraits& traits, const std::optional<float>& white);
  const View& memory(Operand& operand, Storage storage, int set);
  kernel::LocatedImage locate(Operand& operand, Storage storage, int set);
  void launch_rows(Loaded& kernel, int set, int group_rows);
  void run_into(Image& result, Loaded& kernel, int group_rows);
  Image pinned_like(const Image& other);

  backend::Context& context_;
  std::shared_ptr<backend::Queue> queue_;
  int sets_;
  std::vector<Operand> operands_;  ///< Those read, then the one written.
  kernel::Binder binder_;
  Image expected_;
  Image actual_;
  int expected_rows_ = 0;
};

}  // namespace texflow::tuning
