#pragma once

// The detail of a failure. Each result is whole lines, and has a bounded size.

#include <span>
#include <string>

#include "dungeon/script/engine.h"

namespace realmkeep::script {

// From where `callee` has failed, out through all the handlers that it is nested in, each with its
// arguments.
std::string DescribeTraceback(Engine& engine, const Callee& callee, const Failure& failure);

std::string DescribePrints(std::span<const Output* const> prints);

}  // namespace realmkeep::script
