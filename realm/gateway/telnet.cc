#include "realm/gateway/telnet.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <libtelnet.h>

#include <algorithm>
#include <new>

#include "base/limits.h"
#include "base/text.h"

namespace realmkeep::gateway {
namespace {

constexpr unsigned char kCharset = 42;
constexpr unsigned char kGmcp = 201;
constexpr unsigned char kUnassignedOption = 254;

// RFC 2066.
enum CharsetVerb : char { kRequest = 1, kAccepted = 2, kRejected = 3 };

// An MTTS client gives its name, its terminal's, and then these bits.
constexpr size_t kTerminalTypes = 3;
enum Mtts : uint32_t { kAnsi = 1, kUtf8 = 4, k256Colors = 8, kScreenReader = 64 };

// ECHO is not here, as libtelnet would hold back its end until the client had answered its offer.
constexpr telnet_telopt_t kOptions[] = {{TELNET_TELOPT_NAWS, TELNET_WONT, TELNET_DO},
                                        {TELNET_TELOPT_TTYPE, TELNET_WONT, TELNET_DO},
                                        {TELNET_TELOPT_SGA, TELNET_WILL, TELNET_DO},
                                        {TELNET_TELOPT_EOR, TELNET_WILL, TELNET_DONT},
                                        {kCharset, TELNET_WILL, TELNET_DO},
                                        {TELNET_TELOPT_MSSP, TELNET_WILL, TELNET_DONT},
                                        {TELNET_TELOPT_COMPRESS2, TELNET_WILL, TELNET_DONT},
                                        {kGmcp, TELNET_WILL, TELNET_DONT},
                                        {-1, 0, 0}};

constexpr std::string_view kWillEcho = "\xff\xfb\x01";
constexpr std::string_view kWontEcho = "\xff\xfc\x01";

void EraseCharacter(std::string& text) {
  while (!text.empty() && (text.back() & 0xC0) == 0x80) text.pop_back();
  if (!text.empty()) text.pop_back();
}

int TwoBytesAt(std::string_view bytes, size_t at) {
  return static_cast<unsigned char>(bytes[at]) << 8 | static_cast<unsigned char>(bytes[at + 1]);
}

}  // namespace

Telnet::Telnet()
    : library_(telnet_init(
                   kOptions,
                   [](telnet_t*, telnet_event_t* event, void* self) {
                     static_cast<Telnet*>(self)->Hear(*event);
                   },
                   /*flags=*/0, this),
               telnet_free) {
  if (library_ == nullptr) throw std::bad_alloc();
  // SGA is only granted: a stock telnet that is offered it stops editing lines.
  for (const telnet_telopt_t& option : kOptions) {
    if (option.telopt == -1 || option.telopt == TELNET_TELOPT_SGA) continue;
    telnet_negotiate(library_.get(), option.us == TELNET_WILL ? TELNET_WILL : TELNET_DO,
                     static_cast<unsigned char>(option.telopt));
  }
}

Telnet::~Telnet() = default;

void Telnet::Read(std::string_view bytes) {
  for (const char byte : bytes) {
    const char screened = Screen(byte);
    if (broken_) return;
    telnet_recv(library_.get(), &screened, 1);
  }
}

// libtelnet parses some subnegotiations, and inflates a stream without bound, whether or not their
// options were agreed. This keeps a stranger's bytes from that code.
char Telnet::Screen(char byte) {
  const auto value = static_cast<unsigned char>(byte);
  const bool is_option = recent_ == (TELNET_IAC << 8 | TELNET_SB);
  recent_ = static_cast<uint16_t>(recent_ << 8 | value);
  if (is_option || subnegotiation_bytes_ != 0) ++subnegotiation_bytes_;
  broken_ |= subnegotiation_bytes_ > limits::kMaxSubnegotiationBytes;
  if (!is_option) return byte;
  switch (value) {
    case TELNET_TELOPT_COMPRESS2:
      broken_ = true;
      return byte;
    case TELNET_TELOPT_ENVIRON:
    case TELNET_TELOPT_NEW_ENVIRON:
    case TELNET_TELOPT_MSSP:
    case TELNET_TELOPT_ZMP:
      return static_cast<char>(kUnassignedOption);
    default:
      return byte;
  }
}

void Telnet::Hear(const telnet_event_t& event) {
  switch (event.type) {
    case TELNET_EV_DATA:
      subnegotiation_bytes_ = 0;
      for (const char byte : std::string_view(event.data.buffer, event.data.size)) ReadText(byte);
      return;
    case TELNET_EV_SEND: {
      const std::string_view bytes(event.data.buffer, event.data.size);
      // It would refuse the DO ECHO that answers HideTyping.
      if (!hidden_ || bytes != kWontEcho) fresh_ += bytes;
      return;
    }
    case TELNET_EV_IAC:
      return ReadCommand(event.iac.cmd);
    case TELNET_EV_DO:
      ours_.set(event.neg.telopt);
      return OnAgreed(event.neg.telopt);
    case TELNET_EV_DONT:
      ours_.reset(event.neg.telopt);
      if (event.neg.telopt == TELNET_TELOPT_COMPRESS2) EndOutput();
      return;
    case TELNET_EV_WILL:
      theirs_.set(event.neg.telopt);
      if (event.neg.telopt == TELNET_TELOPT_TTYPE) telnet_ttype_send(library_.get());
      return;
    case TELNET_EV_WONT:
      theirs_.reset(event.neg.telopt);
      return;
    case TELNET_EV_SUBNEGOTIATION:
      subnegotiation_bytes_ = 0;
      return ReadSubnegotiation(event.sub.telopt, {event.sub.buffer, event.sub.size});
    case TELNET_EV_ERROR:
      broken_ = true;
      return;
    default:
      return;
  }
}

void Telnet::EndInput() {
  if (!line_.text.empty()) EndLine();
}

// A line ends in CR LF, CR NUL, or either of CR and LF alone.
void Telnet::ReadText(char byte) {
  const bool after_return = std::exchange(after_return_, byte == '\r');
  if (byte == '\0' || (byte == '\n' && after_return)) return;
  if (byte == '\r' || byte == '\n') return EndLine();
  if (byte == '\b' || byte == '\x7f') return EraseCharacter(line_.text);
  if (line_.text.size() == limits::kMaxClientMessageBytes) line_ = {.too_long = true};
  if (!line_.too_long) line_.text += byte;
}

void Telnet::EndLine() {
  lines_.push_back(std::exchange(line_, {}));
  // The client has echoed the line's end, unless it was told not to.
  at_prompt_ &= hidden_;
}

void Telnet::ReadCommand(unsigned char command) {
  if (command == TELNET_EC) EraseCharacter(line_.text);
  if (command == TELNET_EL) line_ = {};
  interrupted_ |= command == TELNET_IP || command == TELNET_ABORT || command == TELNET_EOF;
}

void Telnet::OnAgreed(unsigned char option) {
  if (option == kCharset) Subnegotiate(kCharset, std::string(1, kRequest) + ";UTF-8");
  if (option == TELNET_TELOPT_MSSP) wants_listing_ = true;
  // libtelnet's own compression can never end, and takes seven times the memory.
  if (option != TELNET_TELOPT_COMPRESS2 || deflater_ != nullptr) return;
  std::unique_ptr<Deflater> deflater = Deflater::Make();
  if (deflater == nullptr) return;
  Subnegotiate(TELNET_TELOPT_COMPRESS2, "");
  Pack();
  deflater_ = std::move(deflater);
}

void Telnet::ReadSubnegotiation(unsigned char option, std::string_view said) {
  if (said.empty()) return;
  if (option == TELNET_TELOPT_NAWS && said.size() == 4) {
    terminal_.columns = TwoBytesAt(said, 0);
    terminal_.rows = TwoBytesAt(said, 2);
  } else if (option == TELNET_TELOPT_TTYPE && theirs_[option] && said[0] == TELNET_TTYPE_IS) {
    ReadTerminalType(said.substr(1));
  } else if (option == kCharset && (ours_[option] || theirs_[option])) {
    ReadCharset(said[0], said.substr(1));
  } else if (option == kGmcp && ours_[option]) {
    gmcp_.emplace_back(said);
  }
}

// A client repeats its last type when it has no more.
void Telnet::ReadTerminalType(std::string_view name) {
  const std::string type = absl::AsciiStrToUpper(std::string(name));
  if (terminal_types_.size() == kTerminalTypes || std::ranges::count(terminal_types_, type) != 0)
    return;
  terminal_types_.push_back(type);
  if (uint32_t bits = 0; type.starts_with("MTTS ") && absl::SimpleAtoi(type.substr(5), &bits)) {
    terminal_.colors = (bits & k256Colors) != 0 ? Terminal::Colors::k256
                       : (bits & kAnsi) != 0    ? Terminal::Colors::k16
                                                : Terminal::Colors::kNone;
    terminal_.is_screen_reader = (bits & kScreenReader) != 0;
    if (!has_answered_charset_) terminal_.has_utf8 = (bits & kUtf8) != 0;
    return;
  }
  if (type == "DUMB") terminal_.colors = Terminal::Colors::kNone;
  if (terminal_types_.size() < kTerminalTypes) telnet_ttype_send(library_.get());
}

void Telnet::ReadCharset(char verb, std::string_view names) {
  if (verb == kRequest) {
    // The list begins with its separator, after an offer of tables that has a version byte.
    constexpr std::string_view kTables = "[TTABLE]";
    if (names.starts_with(kTables)) names.remove_prefix(std::min(names.size(), kTables.size() + 1));
    if (names.empty()) return;
    const std::vector<std::string> offered = absl::StrSplit(std::string(names), names[0]);
    const auto utf8 = std::ranges::find_if(
        offered, [](const std::string& name) { return absl::EqualsIgnoreCase(name, "UTF-8"); });
    verb = utf8 != offered.end() ? kAccepted : kRejected;
    Subnegotiate(kCharset, verb + (verb == kAccepted ? *utf8 : ""));
  }
  if (verb != kAccepted && verb != kRejected) return;
  has_answered_charset_ = true;
  terminal_.has_utf8 = verb == kAccepted;
}

bool Telnet::wants_prompts() const {
  return theirs_[TELNET_TELOPT_TTYPE] || ours_[TELNET_TELOPT_EOR] || ours_[TELNET_TELOPT_SGA] ||
         ours_[kCharset] || ours_[TELNET_TELOPT_COMPRESS2] || ours_[kGmcp];
}

void Telnet::Print(std::string_view text) {
  if (std::exchange(at_prompt_, false) && !text.starts_with('\n')) fresh_ += "\r\n";
  const std::string lines =
      absl::StrReplaceAll(terminal_.has_utf8 ? std::string(text) : ToAscii(text), {{"\n", "\r\n"}});
  telnet_send(library_.get(), lines.data(), lines.size());
}

void Telnet::Prompt(std::string_view text) {
  Print(text);
  at_prompt_ = true;
  if (ours_[TELNET_TELOPT_EOR]) return telnet_iac(library_.get(), TELNET_EOR);
  if (!ours_[TELNET_TELOPT_SGA]) telnet_iac(library_.get(), TELNET_GA);
}

// A client stops echoing when the server offers to, and this one then echoes nothing.
void Telnet::HideTyping(bool hidden) {
  if (std::exchange(hidden_, hidden) != hidden) fresh_ += hidden ? kWillEcho : kWontEcho;
}

void Telnet::SendListing(const Listing& listing) {
  std::string said;
  for (const auto& [name, value] : listing) {
    said += char{TELNET_MSSP_VAR} + Printable(name) + char{TELNET_MSSP_VAL} + Printable(value);
  }
  Subnegotiate(TELNET_TELOPT_MSSP, said);
}

bool Telnet::has_gmcp() const { return ours_[kGmcp]; }

void Telnet::SendGmcp(std::string_view message) {
  if (has_gmcp()) Subnegotiate(kGmcp, message);
}

void Telnet::Subnegotiate(unsigned char option, std::string_view said) {
  telnet_subnegotiation(library_.get(), option, said.data(), said.size());
}

void Telnet::Pack() {
  output_ += deflater_ != nullptr ? deflater_->Pack(fresh_) : fresh_;
  fresh_.clear();
}

void Telnet::EndOutput() {
  if (deflater_ == nullptr) return;
  output_ += std::exchange(deflater_, nullptr)->Finish(std::exchange(fresh_, {}));
}

std::string Telnet::TakeOutput() {
  Pack();
  return std::exchange(output_, {});
}

}  // namespace realmkeep::gateway
