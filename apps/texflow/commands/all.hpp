// Each subcommand has a file in this folder, and a line in `all_commands`.
#pragma once

#include "apps/texflow/common/command.hpp"

namespace texflow::command {

Command run_command();
Command explain_command();
Command compare_command();
Command tune_command();
Command devices_command();
Command filters_command();
Command completion_command();
Command manual_command();

}  // namespace texflow::command
