#include "command.h"

int main(int argc, char** argv) { return pixlathe::cli::run_command_line(argc, argv); }
