#include "realm/gateway/telnet.h"

#include <arpa/telnet.h>

#include "base/limits.h"

namespace realmkeep::gateway {
namespace {

// The option's number, then a width and a height of two bytes each.
constexpr size_t kWindowSizeBytes = 5;

void EraseCharacter(std::string& text) {
  while (!text.empty() && (text.back() & 0xC0) == 0x80) text.pop_back();
  if (!text.empty()) text.pop_back();
}

}  // namespace

Telnet::Telnet() { Send(DO, TELOPT_NAWS); }

void Telnet::Read(std::string_view bytes) {
  for (const char byte : bytes) Read(static_cast<unsigned char>(byte));
}

void Telnet::EndInput() {
  if (!line_.text.empty()) EndLine();
}

void Telnet::Read(unsigned char byte) {
  switch (std::exchange(state_, State::kText)) {
    case State::kText:
      if (byte != IAC) return ReadText(static_cast<char>(byte));
      state_ = State::kCommand;
      return;
    case State::kCommand:
      return ReadCommand(byte);
    case State::kOption:
      return Negotiate(verb_, byte);
    case State::kSubnegotiation:
      state_ = byte == IAC ? State::kSubnegotiationCommand : State::kSubnegotiation;
      if (byte == IAC) return;
      break;
    case State::kSubnegotiationCommand:
      if (byte != IAC) return ReadCommand(byte);
      state_ = State::kSubnegotiation;
      break;
  }
  if (subnegotiation_.size() <= kWindowSizeBytes) subnegotiation_ += static_cast<char>(byte);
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

void Telnet::ReadCommand(unsigned char command) {
  const std::string said = std::exchange(subnegotiation_, {});
  const auto number_at = [&](size_t at) {
    return static_cast<unsigned char>(said[at]) << 8 | static_cast<unsigned char>(said[at + 1]);
  };
  switch (command) {
    case IAC:
      return ReadText(static_cast<char>(command));
    case WILL:
    case WONT:
    case DO:
    case DONT:
      verb_ = command;
      state_ = State::kOption;
      return;
    case SB:
      state_ = State::kSubnegotiation;
      return;
    case SE:
      if (said.size() != kWindowSizeBytes || said[0] != TELOPT_NAWS) return;
      columns_ = number_at(1);
      rows_ = number_at(3);
      return;
    case EC:
      return EraseCharacter(line_.text);
    case EL:
      line_ = {};
      return;
    case IP:
    case ABORT:
    case xEOF:
      interrupted_ = true;
      return;
    default:
      return;
  }
}

void Telnet::Negotiate(unsigned char verb, unsigned char option) {
  const bool is_ours = verb == DO || verb == DONT;
  const bool asks_on = verb == DO || verb == WILL;
  const unsigned char refusal = is_ours ? WONT : DONT;
  if (option != (is_ours ? TELOPT_ECHO : TELOPT_NAWS)) {
    if (asks_on) Send(refusal, option);
    return;
  }
  Option& state = is_ours ? echo_ : window_size_;
  if (!asks_on) {
    if (state == Option::kOn) Send(refusal, option);
    // This may only confirm an earlier end of it, with the answer to a new offer still to come.
    if (state != Option::kWantedOn || !is_ours) state = Option::kOff;
  } else if (state == Option::kOff) {
    // Nothing is ever echoed, so that is only for this end to ask.
    Send(is_ours ? WONT : DO, option);
    if (!is_ours) state = Option::kOn;
  } else if (state == Option::kWantedOn) {
    state = Option::kOn;
  }
}

void Telnet::EndLine() { lines_.push_back(std::exchange(line_, {})); }

void Telnet::Print(std::string_view text) {
  for (const char byte : text) {
    if (byte == '\n') output_ += '\r';
    output_ += byte;
  }
}

void Telnet::Prompt(std::string_view text) {
  Print(text);
  output_ += {static_cast<char>(IAC), static_cast<char>(GA)};
}

void Telnet::HideTyping(bool hidden) {
  if (hidden == (echo_ == Option::kOn || echo_ == Option::kWantedOn)) return;
  Send(hidden ? WILL : WONT, TELOPT_ECHO);
  echo_ = hidden ? Option::kWantedOn : Option::kWantedOff;
}

void Telnet::Send(unsigned char verb, unsigned char option) {
  output_ += {static_cast<char>(IAC), static_cast<char>(verb), static_cast<char>(option)};
}

}  // namespace realmkeep::gateway
