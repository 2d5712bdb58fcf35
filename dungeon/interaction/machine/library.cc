#include "dungeon/interaction/machine/library.h"

#include <fmt/core.h>
#include <xxhash.h>

#include "dungeon/interaction/machine/summary.h"
#include "proto/serialized.h"

namespace realmkeep::interaction {
namespace {

class Flattener final : public Collector {
 public:
  explicit Flattener(chains::Root& root) : root_(root) {}

  bool Enter(const Step& step) override {
    Open open{.head = root_.operations_size()};
    if (!open_.empty()) open.rules = open_.back().rules;
    open.rules.MergeFrom(step.operation.rules());
    open.code = step.operation.code();
    open_.push_back(std::move(open));
    if (step.operation.code() != kSequence) Emit(step.operation);
    // A fork leaves the steps around it behind.
    if (step.operation.code() == Operation::FORK) open_.back().rules = step.operation.rules();
    return true;
  }

  void EnterBranch(const Step& /*step*/, int branch) override {
    Open& open = open_.back();
    if (branch > 0) open.exits.push_back(Emit(Operation::JUMP));
    if (branch > 0 || open.code == Operation::CHARGE) LabelHere(open.head);
  }

  void Leave(const Step& step) override {
    const Open& open = open_.back();
    switch (open.code) {
      case Operation::REPEAT: {
        Operation next = step.operation;
        next.set_code(Operation::NEXT);
        next.add_labels(open.head + 1);
        Emit(next);
        break;
      }
      case Operation::FORK:
        Emit(Operation::END);
        LabelHere(open.head);
        break;
      case Operation::USE:
      case Operation::SPEND:
      case Operation::SCRIPT:
        Emit(Operation::FAIL);
        LabelHere(open.head);
        break;
      default:
        for (const int exit : open.exits) LabelHere(exit);
    }
    open_.pop_back();
  }

 private:
  // A step whose branches are being flattened.
  struct Open {
    int head = 0;
    Operation::Code code = kSequence;
    chains::Rules rules;
    // The jumps from the ends of its branches.
    std::vector<int> exits;
  };

  int Emit(const Operation& operation) {
    Operation& emitted = *root_.add_operations() = operation;
    emitted.clear_rules();
    if (open_.back().rules.ByteSizeLong() > 0) *emitted.mutable_rules() = open_.back().rules;
    return root_.operations_size() - 1;
  }

  int Emit(Operation::Code code) {
    Operation operation;
    operation.set_code(code);
    return Emit(operation);
  }

  void LabelHere(int counter) {
    root_.mutable_operations(counter)->add_labels(root_.operations_size());
  }

  chains::Root& root_;
  std::vector<Open> open_;
};

}  // namespace

chains::Root Flatten(const Tree& tree) {
  chains::Root root = tree.root;
  Flattener flattener(root);
  Walk(tree.steps, flattener);
  root.add_operations()->set_code(Operation::END);
  for (std::string& line : Summarize(tree)) root.add_summary(std::move(line));
  const std::string bytes = Serialized(root);
  root.set_key(fmt::format("{}@{:08x}", root.name(), XXH32(bytes.data(), bytes.size(), 0)));
  return root;
}

}  // namespace realmkeep::interaction
