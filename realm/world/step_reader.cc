#include "realm/world/step_reader.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "dungeon/interaction/offers.h"
#include "realm/world/source/expect.h"

namespace realmkeep::world {

using chains::Operation;
using interaction::Step;
using source::Element;
using source::Quoted;
using Kind = Element::Kind;

// One step's table. It remembers which keys were asked for, so that it can report the others.
class StepReader::Fields {
 public:
  using Read = void (Fields::*)();

  Fields(StepReader& reader, const Element& table, Step& step)
      : reader_(reader), report_(reader.report_), table_(table), step_(step), op_(step.operation) {}

  void ReportUnknownKeys() const {
    for (const Element& entry : table_.children) {
      if (std::ranges::count(known_, entry.key) > 0) continue;
      report_.Error(entry.key_where, "unknown key {}{}", Quoted(entry.key),
                    source::Alternatives(entry.key, known_));
    }
  }

  void Sequence() { Branch("steps", /*required=*/true); }
  void Fail() {}
  void Wait() { op_.set_ms(Number("ms", {}, 1, kMostMs)); }

  void Condition() {
    constexpr std::string_view kTests[] = {"held", "again",  "targets",   "carries",
                                           "has",  "effect", "attribute", "chance"};
    const std::optional<size_t> test = Choice("test", kTests, /*required=*/true);
    if (test) op_.set_test(static_cast<Operation::Test>(*test + 1));
    switch (op_.test()) {
      case Operation::TARGETS:
        op_.set_amount(Number("at_least", 1, 1, limits::kMaxChainTargets));
        break;
      case Operation::CARRIES:
        op_.set_name(Prototype("prototype", /*required=*/true));
        op_.set_amount(Number("at_least", 1, 1));
        break;
      case Operation::HAS:
        op_.set_name(Property("property", /*required=*/true));
        break;
      case Operation::UNDER_EFFECT:
        op_.set_name(Text("name", /*required=*/true));
        break;
      case Operation::ATTRIBUTE:
        op_.set_name(Text("name", /*required=*/true));
        op_.set_amount(Number("at_least", {}, -kMostMs));
        break;
      case Operation::CHANCE:
        op_.set_amount(Number("percent", {}, 0, 100));
        break;
      default:
        break;
    }
    if (op_.test() >= Operation::CARRIES && op_.test() != Operation::CHANCE) On(Operation::SELF);
    Branch("then");
    Branch("else");
  }

  void Repeat() {
    op_.set_amount(Number("times", 0, 1));
    op_.set_flag(Flag("while_held"));
    const size_t errors = report_.errors();
    Branch("steps", /*required=*/true);
    if (op_.amount() == 0 && report_.errors() == errors && !TakesTime(step_.branches.front())) {
      report_.Error(table_.where,
                    "this could repeat without end in no time; give it `times`, or a wait on every "
                    "path");
    }
  }

  void Charge() {
    const Element* const stages = Get("stages", Kind::kList, /*required=*/true);
    for (const Element& stage : stages != nullptr ? stages->children : std::span<const Element>()) {
      if (!Expect(stage, Kind::kTable, report_)) continue;
      CheckKeys(stage, {"ms", "steps"}, report_);
      const uint32_t ms = reader_.Number(stage, "ms", 0, 0, kMostMs);
      if (!op_.stages().empty() && ms <= *op_.stages().rbegin()) {
        report_.Error(stage.where, "each stage needs more ms than the one before it");
      }
      // A release that comes before the first stage does nothing.
      if (op_.stages().empty() && ms > 0) AddStage(0, nullptr);
      AddStage(ms, Optional(stage, "steps", Kind::kList, report_));
    }
    if (stages != nullptr && stages->children.empty()) {
      report_.Error(stages->where, "a charge needs a stage, as in {{ ms = 500, steps = [] }}");
    }
    const auto last = static_cast<int32_t>(op_.stages().empty() ? 0 : *op_.stages().rbegin());
    constexpr int32_t kUsualMostMs = 60'000;
    op_.set_ms(Number("max_ms", std::max(last, kUsualMostMs), last, kMostMs));
  }

  void Fork() {
    op_.set_on(Flag("each_target") ? Operation::EACH_TARGET : Operation::SELF);
    op_.set_flag(!Flag("predicted", true));
    Branch("steps", /*required=*/true);
  }

  void Use() { Branch("else"); }

  void Spend() {
    op_.set_name(Prototype("prototype", /*required=*/false));
    if (table_.Find("prototype") != nullptr) op_.set_amount(Number("count", 1, 1));
    Branch("else");
  }

  void Script() {
    op_.set_name(Text("name", /*required=*/true));
    On(Operation::ITEM);
    Branch("else");
  }

  void Select() {
    op_.set_reach(Number("reach", 1, 0, limits::kMaxNoticeCells));
    op_.set_amount(Number("most", 1, 1, limits::kMaxChainTargets));
    const std::string having = Property("having", /*required=*/false);
    op_.set_name(having.empty() ? "Health" : having);
    op_.set_other(Property("without", /*required=*/false));
  }

  void Damage() {
    op_.set_other(Text("attribute"));
    op_.set_amount(op_.other().empty() ? Number("amount", {}, 0) : Number("amount", 0, -kMostMs));
    op_.set_name(Text("kind"));
    On(Operation::EACH_TARGET);
  }

  void Heal() {
    op_.set_amount(Number("amount", {}, 0));
    On(Operation::SELF);
  }

  void Effect() {
    op_.set_name(Text("name", /*required=*/true));
    op_.set_ms(Number("ms", 0, 0, kMostMs));
    op_.set_other(Text("attribute", /*required=*/table_.Find("bonus") != nullptr));
    op_.set_amount(
        Number("bonus", op_.other().empty() ? std::optional(0) : std::nullopt, -kMostMs));
    On(Operation::SELF);
  }

  void Spawn() {
    op_.set_name(Prototype("prototype", /*required=*/true));
    op_.set_flag(Flag("inside"));
    On(Operation::SELF);
  }

  void Tell() {
    op_.set_name(Text("text", /*required=*/true));
    On(Operation::SELF);
  }

 private:
  std::string_view Known(std::string_view key) { return known_.emplace_back(key); }

  const Element* Get(std::string_view key, Kind kind, bool required) {
    return (required ? source::Required : source::Optional)(table_, Known(key), kind, report_);
  }

  int32_t Number(std::string_view key, std::optional<int32_t> usual, int32_t least,
                 int32_t most = kMostMs) {
    return reader_.Number(table_, Known(key), usual, least, most);
  }

  bool Flag(std::string_view key, bool usual = false) {
    return reader_.Flag(table_, Known(key), usual);
  }

  std::string Text(std::string_view key, bool required = false) {
    const Element* const text = Get(key, Kind::kText, required);
    if (text != nullptr && text->text.empty()) report_.Error(text->where, "{} is empty", key);
    return text != nullptr ? text->text : "";
  }

  std::string Prototype(std::string_view key, bool required) {
    std::string name = Text(key, required);
    if (!name.empty()) reader_.vocabulary_.prototypes.Check(name, table_.Find(key)->where, report_);
    return name;
  }

  std::string Property(std::string_view key, bool required) {
    std::string name = Text(key, required);
    const PropertyTypes& types = reader_.vocabulary_.types;
    if (!name.empty() && FindProperty(types, name) == nullptr) {
      report_.Error(table_.Find(key)->where, "unknown property {}{}", Quoted(name),
                    DidYouMean(name, types.Names()));
    }
    return name;
  }

  std::optional<size_t> Choice(std::string_view key, std::span<const std::string_view> choices,
                               bool required) {
    const Element* const text = Get(key, Kind::kText, required);
    if (text == nullptr) return std::nullopt;
    const auto found = std::ranges::find(choices, text->text);
    if (found != choices.end()) return found - choices.begin();
    report_.Error(text->where, "{} cannot be {}{}", key, Quoted(text->text),
                  source::Alternatives(text->text, choices));
    return std::nullopt;
  }

  void On(Operation::Subject usual) {
    constexpr std::string_view kSubjects[] = {"self", "targets", "item"};
    const std::optional<size_t> subject = Choice("on", kSubjects, /*required=*/false);
    op_.set_on(subject ? static_cast<Operation::Subject>(*subject) : usual);
  }

  void Branch(std::string_view key, bool required = false) {
    step_.branches.push_back(reader_.ReadList(Get(key, Kind::kList, required)));
  }

  void AddStage(uint32_t ms, const Element* steps) {
    op_.add_stages(ms);
    step_.branches.push_back(reader_.ReadList(steps));
  }

  StepReader& reader_;
  source::Report& report_;
  const Element& table_;
  Step& step_;
  Operation& op_;
  std::vector<std::string_view> known_{"do", "blocks", "blocked_by", "interrupts",
                                       "interrupted_by"};
};

bool IsRuleWord(std::string_view word) {
  return std::ranges::count(interaction::kTypes, word) > 0 || word.starts_with("equipped:") ||
         word == "move" || word == "hurt";
}

bool TakesTime(const std::vector<Step>& steps) {
  return std::ranges::any_of(steps, [](const Step& step) {
    switch (step.operation.code()) {
      case Operation::WAIT:
      case Operation::FAIL:
        return true;
      case interaction::kSequence:
      case Operation::CONDITION:
      case Operation::REPEAT:
      case Operation::CHARGE:
        return std::ranges::all_of(step.branches, TakesTime);
      default:
        return false;
    }
  });
}

std::vector<Step> StepReader::ReadList(const Element* list) {
  std::vector<Step> steps;
  if (list == nullptr) return steps;
  for (const Element& table : list->children) {
    if (std::optional<Step> step = ReadStep(table)) steps.push_back(*std::move(step));
  }
  return steps;
}

std::optional<Step> StepReader::ReadStep(const Element& table) {
  struct Form {
    std::string_view name;
    Operation::Code code;
    Fields::Read read;
  };
  static constexpr Form kForms[] = {{"charge", Operation::CHARGE, &Fields::Charge},
                                    {"condition", Operation::CONDITION, &Fields::Condition},
                                    {"damage", Operation::DAMAGE, &Fields::Damage},
                                    {"effect", Operation::EFFECT, &Fields::Effect},
                                    {"fail", Operation::FAIL, &Fields::Fail},
                                    {"fork", Operation::FORK, &Fields::Fork},
                                    {"heal", Operation::HEAL, &Fields::Heal},
                                    {"repeat", Operation::REPEAT, &Fields::Repeat},
                                    {"script", Operation::SCRIPT, &Fields::Script},
                                    {"select", Operation::SELECT, &Fields::Select},
                                    {"sequence", interaction::kSequence, &Fields::Sequence},
                                    {"spawn", Operation::SPAWN, &Fields::Spawn},
                                    {"spend", Operation::SPEND, &Fields::Spend},
                                    {"tell", Operation::TELL, &Fields::Tell},
                                    {"use", Operation::USE, &Fields::Use},
                                    {"wait", Operation::WAIT, &Fields::Wait}};
  if (!table.is(Kind::kTable)) {
    ReportWrongType(table, R"(steps such as { do = "wait", ms = 200 })", report_);
    return std::nullopt;
  }
  const Element* const name = Required(table, "do", Kind::kText, report_);
  if (name == nullptr) return std::nullopt;
  const Form* const form = std::ranges::find(kForms, name->text, &Form::name);
  if (form == std::end(kForms)) {
    std::vector<std::string_view> names;
    for (const Form& each : kForms) names.push_back(each.name);
    report_.Error(name->where, "unknown step {}{}", Quoted(name->text),
                  source::Alternatives(name->text, names));
    return std::nullopt;
  }
  Step step;
  step.operation.set_code(form->code);
  *step.operation.mutable_rules() = ReadRules(table);
  // So that a mistake is said to be in this "wait", and not in this "steps".
  Element named = table;
  named.key = form->name;
  Fields fields(*this, named, step);
  (fields.*form->read)();
  fields.ReportUnknownKeys();
  return step;
}

chains::Rules StepReader::ReadRules(const Element& table) {
  chains::Rules rules;
  for (const auto& [key, names] : {std::pair("blocks", rules.mutable_blocks()),
                                   {"blocked_by", rules.mutable_blocked_by()},
                                   {"interrupts", rules.mutable_interrupts()},
                                   {"interrupted_by", rules.mutable_interrupted_by()}}) {
    const Element* const list = Optional(table, key, Kind::kList, report_);
    if (list == nullptr) continue;
    for (const Element& name : list->children) {
      if (!Expect(name, Kind::kText, report_)) continue;
      *names->Add() = name.text;
      const bool counts =
          names == &rules.interrupted_by() ||
          (name.text != "hurt" && (name.text != "move" || names == &rules.blocks()));
      if (!counts) report_.Error(name.where, "{} cannot be in {}", Quoted(name.text), key);
      if (!IsRuleWord(name.text)) vocabulary_.interactions.Check(name.text, name.where, report_);
    }
  }
  return rules;
}

int32_t StepReader::Number(const Element& table, std::string_view key, std::optional<int32_t> usual,
                           int32_t least, int32_t most) {
  const Element* const number =
      usual ? table.Find(key) : Required(table, key, Kind::kNumber, report_);
  if (number == nullptr) return usual.value_or(least);
  return static_cast<int32_t>(ReadInteger(*number, least, most, report_).value_or(least));
}

bool StepReader::Flag(const Element& table, std::string_view key, bool usual) {
  const Element* const flag = Optional(table, key, Kind::kBool, report_);
  return flag != nullptr ? flag->truth : usual;
}

}  // namespace realmkeep::world
