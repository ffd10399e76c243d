// One call on arrays: of a pipeline, or of one of OpenCV's functions.
#pragma once

#include "apps/python/native/program.hpp"

namespace texflow::python {

/// What a job runs.
class ProgramSource {
 public:
  virtual ~ProgramSource() = default;
  virtual std::shared_ptr<Program> program(std::span<const PixelType> inputs, const Place& place) = 0;
  /// Gives a runner values besides the job's settings. It is called without the GIL.
  virtual void prepare(Runner& /*runner*/) const {}
};

struct JobOptions {
  nb::handle layout = Py_None;  ///< Of all inputs, or a tuple with that of each.
  std::optional<Layout> out_layout{};
  nb::handle outs = Py_None;        ///< A tuple with what `out=` is for each output.
  nb::handle like = Py_None;        ///< An array of the framework and device for the results. Default: the first input.
  std::vector<Setting> settings{};  ///< One for each parameter.
  bool stacks = false;              ///< The results of a list form a tensor.
  /// As in cv2: one channel has no axis, and an `out` of another shape or dtype is passed over.
  bool as_opencv = false;
};

/// Each input is an image, which all items share, a tensor, or a list of images.
class Job {
 public:
  /// Checks the arrays and allocates the results.
  Job(ProgramSource& source, const nb::tuple& inputs, JobOptions options);

  /// Gives an array or a list of them for each output. With device arrays alone, it does not wait.
  nb::list run();
  /// The plan for the items of the first one's formats.
  PlanReport explain();

 private:
  struct Input {
    std::vector<Images> images;
    bool is_list = false;
    [[nodiscard]] const Images& of(int item) const { return images[is_list ? item : 0]; }
    [[nodiscard]] View view(int item) const { return is_list ? images[item].view(0) : images[0].view(item); }
  };

  void read_inputs(const nb::tuple& inputs);
  void count_items(int count, std::string_view what);
  void find_place();
  void find_program(int item);
  void add_targets(int item);
  void add_target(int item, std::size_t output, Size view_size);
  [[nodiscard]] Layout layout_for(int item, const Program::Output& output) const;
  [[nodiscard]] nb::object out_for(int item, std::size_t output) const;
  void check_further_items();
  void find_views(int item);
  void fill(Batch& batch, const Program& program);
  void run_on(Program::Lane& lane, const Program& program);

  ProgramSource& source_;
  JobOptions options_;
  std::vector<Input> inputs_;
  std::optional<int> count_;  ///< Nothing for a single image.
  bool gives_lists_ = false;
  std::optional<Array> like_;
  std::vector<Array> outs_;
  Place place_;

  std::vector<std::shared_ptr<Program>> programs_;  ///< Several, if a list holds several formats.
  std::vector<Program*> program_of_item_;
  std::vector<Target> targets_;  ///< For each output, and with lists for each item.
  std::vector<PixelType> types_;
  std::vector<Size> sizes_;
  std::vector<View> input_views_;
  std::vector<View> output_views_;
};

}  // namespace texflow::python
