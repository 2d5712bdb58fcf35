#include "dungeon/interaction/machine/summary.h"

#include <fmt/core.h>

#include <algorithm>

namespace realmkeep::interaction {
namespace {

std::string Seconds(uint32_t ms) { return fmt::format("{:g} s", ms / 1000.0); }

std::string Describe(const Operation& step) {
  const int amount = step.amount();
  switch (step.code()) {
    case Operation::SELECT:
      if (step.reach() <= 1 && amount == 1) return "";
      return fmt::format("reach {}{}", step.reach(),
                         amount > 1 ? fmt::format(", up to {} targets", amount) : "");
    case Operation::DAMAGE:
      if (step.other().empty()) return fmt::format("{} damage", amount);
      return fmt::format("{}{} damage", step.other(),
                         amount != 0 ? fmt::format(" + {}", amount) : "");
    case Operation::HEAL:
      return fmt::format("heals {}", amount);
    case Operation::EFFECT:
      return step.name() + (step.ms() != 0 ? " for " + Seconds(step.ms()) : "");
    case Operation::SPAWN:
      return "makes " + step.name();
    case Operation::SPEND:
      return step.name().empty() ? "is used up" : fmt::format("costs {} {}", amount, step.name());
    default:
      return "";
  }
}

// Lists what each step does, after the terms on which it does so.
class Summarizer final : public Collector {
 public:
  bool Enter(const Step& step) override {
    std::string line = Describe(step.operation);
    if (!line.empty()) {
      const auto term = std::find_if(terms_.rbegin(), terms_.rend(), std::size<std::string>);
      if (term != terms_.rend()) line = *term + ": " + line;
      if (std::ranges::find(lines, line) == lines.end()) lines.push_back(std::move(line));
    }
    terms_.emplace_back();
    return true;
  }

  void EnterBranch(const Step& step, int branch) override {
    const Operation& operation = step.operation;
    std::string& term = terms_.back();
    term.clear();
    if (operation.code() == Operation::CHARGE && operation.stages(branch) > 0) {
      term = "held " + Seconds(operation.stages(branch));
    }
    if (operation.code() == Operation::REPEAT && operation.amount() != 1) {
      term = operation.amount() == 0 ? "repeated" : fmt::format("{} times", operation.amount());
    }
    if (branch > 0) return;
    if (operation.test() == Operation::AGAIN) term = "combo";
    if (operation.test() == Operation::HELD) term = "held";
    if (operation.test() == Operation::CHANCE) term = fmt::format("{}%", operation.amount());
  }

  void Leave(const Step& /*step*/) override { terms_.pop_back(); }

  std::vector<std::string> lines;

 private:
  std::vector<std::string> terms_;
};

}  // namespace

std::vector<std::string> Summarize(const Tree& tree) {
  Summarizer summarizer;
  Walk(tree.steps, summarizer);
  if (tree.root.cooldown_ms() > 0) {
    summarizer.lines.push_back("once in " + Seconds(tree.root.cooldown_ms()));
  }
  return std::move(summarizer.lines);
}

}  // namespace realmkeep::interaction
