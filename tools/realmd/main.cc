#include "realm/daemon/daemon.h"

int main(int argc, char** argv) { return realmkeep::RunDaemon(argc, argv); }
