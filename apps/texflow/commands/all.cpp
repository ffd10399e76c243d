#include "apps/texflow/commands/all.hpp"

namespace texflow::command {

std::vector<Command> all_commands() {
  return {
      run_command(),         //
      explain_command(),     //
      compare_command(),     //
      tune_command(),        //
      devices_command(),     //
      filters_command(),     //
      completion_command(),  //
      manual_command(),      //
  };
}

}  // namespace texflow::command
