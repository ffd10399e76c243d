// Ctrl-C and SIGTERM let the files in hand be finished. A second signal ends the process at once.
#pragma once

namespace texflow::command {

void catch_interruptions();
bool interrupted();
/// Dies of the signal, if there was one, so that a calling shell or scheduler sees it.
void pass_on_interruption();

}  // namespace texflow::command
