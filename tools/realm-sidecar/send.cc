#include "tools/realm-sidecar/send.h"

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "realm/bridge/uplink.h"
#include "tools/realm-sidecar/document.h"

namespace realmkeep::sidecar {

absl::StatusOr<std::string> Send(const std::string& address, const std::string& secret,
                                 const std::string& name, const std::string& arguments) {
  constexpr std::chrono::seconds kPatience{limits::kAdminPatienceSeconds};
  const Document args = ParseObject(arguments);
  if (args.is_null()) return Invalid(R"(ARGS must be a JSON object, such as {{"text": "Hello"}})");
  const Json command = Json::Object(
      {{"type", "command"}, {"secret", secret}, {"name", name}, {"args", JsonOf(args)}});

  bridge::Uplink uplink;
  RK_RETURN_IF_ERROR(
      Within("no sidecar answers at " + address, uplink.Connect(address, kPatience)));
  std::string unsent = command.text() + '\n', line;
  while (!line.ends_with('\n')) {
    if (!uplink.Wait(kPatience, /*wants_room=*/!unsent.empty())) {
      return Unavailable("there is no answer after {} s; the command may still run",
                         kPatience.count());
    }
    RK_ASSIGN_OR_RETURN(const size_t taken, uplink.Write(unsent));
    unsent.erase(0, taken);
    RK_RETURN_IF_ERROR(uplink.Read(line));
  }
  const Document answer = ParseObject(line);
  if (answer.is_null()) return Unavailable("what answers at {} is no sidecar", address);
  if (MemberOf(answer, "ok") != true) return Refused("{}", Printable(TextIn(answer, "error")));
  return JsonOf(MemberOf(answer, "result")).text();
}

}  // namespace realmkeep::sidecar
