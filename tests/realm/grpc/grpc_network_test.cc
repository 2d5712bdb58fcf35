#include "realm/cluster/grpc/grpc_network.h"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/tls_credentials_options.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <future>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/log.h"
#include "base/status.h"
#include "base/time.h"
#include "realm/cluster/grpc/call.h"
#include "realm/cluster/grpc/credentials.h"
#include "realm/cluster/grpc/node_socket.h"

namespace realmkeep::cluster {
namespace {

using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using Received = std::pair<uint32_t, std::string>;

class TestNode {
 public:
  explicit TestNode(uint32_t boot) {
    NodeListener listener = ListenForNodes("127.0.0.1:0", "").value();
    network = listener.network;
    record.set_boot(boot);
    record.set_name(std::to_string(boot));
    record.set_address(listener.address);
    record.set_certificate(listener.certificate);
    network->Open(boot, [this](uint32_t from, std::string frame) {
      std::unique_lock lock(mutex_);
      if (frame == kProbe) {
        ++probes_;
      } else {
        frames_.emplace_back(from, std::move(frame));
      }
      changed_.notify_all();
      changed_.wait(lock, [this] { return !is_stalled_; });
    });
  }

  ~TestNode() { network->Close(); }

  void Meet(const std::vector<proto::NodeRecord>& peers) const { network->Meet(peers); }

  // Repeats a frame, as the layer above would, until one gets through.
  void Reach(TestNode& other) const {
    std::unique_lock lock(other.mutex_);
    const int before = other.probes_;
    do {
      network->Send(other.record.boot(), kProbe);
    } while (
        !other.changed_.wait_for(lock, Milliseconds(10), [&] { return other.probes_ > before; }));
  }

  Received Next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !frames_.empty(); });
    Received first = std::move(frames_.front());
    frames_.pop_front();
    return first;
  }

  bool HasMore() {
    const std::lock_guard lock(mutex_);
    return !frames_.empty();
  }

  void Stall(bool is_stalled) {
    const std::lock_guard lock(mutex_);
    is_stalled_ = is_stalled;
    changed_.notify_all();
  }

  std::shared_ptr<Network> network;
  proto::NodeRecord record;

 private:
  static constexpr char kProbe[] = "probe";

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Received> frames_;
  int probes_ = 0;
  bool is_stalled_ = false;
};

// Calls a node by hand, as boot number `from`, and sends it the frame "hi".
class Caller {
 public:
  Caller(const TestNode& node, const std::shared_ptr<grpc::ChannelCredentials>& credentials,
         uint32_t from) {
    context_.AddMetadata(kCallerHeader, std::to_string(from));
    context_.AddMetadata(kCalleeHeader, std::to_string(node.record.boot()));
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    stream_ =
        grpc::GenericStub(grpc::CreateCustomChannel(node.record.address(), credentials, arguments))
            .PrepareCall(&context_, kCarryMethod, &queue_);
    stream_->StartCall(this);
    if (!Await()) return;
    const grpc::Slice piece(std::string("\2\0\0\0hi", 6));
    stream_->Write(grpc::ByteBuffer(&piece, 1), this);
    Await();
  }

  // Waits until the node has ended the call.
  grpc::StatusCode Ending() {
    grpc::ByteBuffer answer;
    do {
      stream_->Read(&answer, this);
    } while (Await());
    grpc::Status status;
    stream_->Finish(&status, this);
    Await();
    return status.error_code();
  }

 private:
  bool Await() {
    void* tag = nullptr;
    bool ok = false;
    return queue_.Next(&tag, &ok) && ok;
  }

  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
};

int ConnectTo(const std::string& address) {
  const auto port = static_cast<uint16_t>(std::stoi(address.substr(address.rfind(':') + 1)));
  const sockaddr_in to{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const int connection = socket(AF_INET, SOCK_STREAM, 0);
  EXPECT_EQ(connect(connection, reinterpret_cast<const sockaddr*>(&to), sizeof to), 0);
  return connection;
}

// Passes on the bytes of each connection, until that is silenced. A silent one stays open.
class Relay {
 public:
  explicit Relay(const std::string& to) : socket_(NodeSocket::Listen("127.0.0.1:0", "").value()) {
    const auto adopt = [this, to](int near) {
      const int far = ConnectTo(to);
      descriptors_.insert(descriptors_.end(), {near, far});
      threads_.emplace_back([this, near, far, era = era_.load()] { Pass(near, far, era); });
    };
    EXPECT_TRUE(socket_->Accept(adopt).ok());
  }

  ~Relay() {
    socket_.reset();
    Silence();
    for (const int descriptor : descriptors_) shutdown(descriptor, SHUT_RDWR);
    for (std::thread& thread : threads_) thread.join();
    for (const int descriptor : descriptors_) close(descriptor);
  }

  void Silence() { ++era_; }
  const std::string& address() const { return socket_->address(); }

 private:
  void Pass(int near, int far, int era) const {
    std::array<pollfd, 2> ends = {{{near, POLLIN}, {far, POLLIN}}};
    std::array<char, 4096> bytes;
    while (poll(ends.data(), ends.size(), -1) > 0 && era == era_) {
      const bool is_near = ends[0].revents != 0;
      const ssize_t count = read(is_near ? near : far, bytes.data(), bytes.size());
      if (count <= 0) return;
      send(is_near ? far : near, bytes.data(), static_cast<size_t>(count), MSG_NOSIGNAL);
    }
  }

  std::unique_ptr<NodeSocket> socket_;
  std::atomic<int> era_ = 0;
  std::vector<int> descriptors_;
  std::vector<std::thread> threads_;
};

class GrpcNetworkTest : public ::testing::Test {
 protected:
  void Connect() {
    a_.Meet({a_.record, b_.record});
    b_.Meet({a_.record, b_.record});
    a_.Reach(b_);
    b_.Reach(a_);
  }

  // Boot number 7, which the tests play by hand.
  proto::NodeRecord Seventh() const {
    proto::NodeRecord record;
    record.set_boot(7);
    record.set_address(b_.record.address());
    record.set_certificate(seventh_.certificate);
    return record;
  }

  std::shared_ptr<grpc::ChannelCredentials> As(const NodeIdentity& identity) const {
    return CallerCredentials(identity, a_.record.certificate());
  }

  TestNode a_{1};
  TestNode b_{2};
  const NodeIdentity seventh_ = MakeNodeIdentity().value();
};

TEST_F(GrpcNetworkTest, FramesOfAnySizeArriveInOrderWithTheirSender) {
  Connect();
  std::vector<std::string> frames = {std::string(80 << 20, 'x'), ""};
  for (int i = 0; i < 1000; ++i) frames.push_back(std::to_string(i));
  for (const std::string& frame : frames) a_.network->Send(2, frame);
  b_.network->Send(1, "back");
  for (const std::string& frame : frames) ASSERT_TRUE(b_.Next() == Received(1, frame));
  EXPECT_EQ(a_.Next(), Received(2, "back"));
}

TEST_F(GrpcNetworkTest, SendersOnSeveralThreadsEachKeepTheirOrder) {
  Connect();
  constexpr int kEach = 2000;
  const auto send = [this](char name) {
    for (int i = 0; i < kEach; ++i) a_.network->Send(2, name + std::to_string(i));
  };
  const std::jthread first(send, '0');
  const std::jthread second(send, '1');
  std::array<int, 2> counts = {};
  for (int i = 0; i < 2 * kEach; ++i) {
    const std::string frame = b_.Next().second;
    ASSERT_EQ(frame.substr(1), std::to_string(counts.at(frame[0] == '1' ? 1 : 0)++));
  }
}

TEST_F(GrpcNetworkTest, ANodeThatCallsBeforeItIsMetGetsThroughAfterwards) {
  a_.Meet({b_.record});
  a_.network->Send(2, "too early");
  a_.network->Send(9, "to nobody");
  b_.Meet({a_.record});
  a_.Reach(b_);
  EXPECT_FALSE(b_.HasMore());
}

TEST_F(GrpcNetworkTest, ACallerThatCannotProveItselfFailsInTheHandshake) {
  a_.Meet({Seventh()});
  grpc::experimental::TlsChannelCredentialsOptions nameless;
  nameless.set_verify_server_certs(false);
  nameless.set_check_call_host(false);
  nameless.set_certificate_verifier(
      std::make_shared<grpc::experimental::NoOpCertificateVerifier>());
  for (const auto& credentials :
       {grpc::InsecureChannelCredentials(), grpc::experimental::TlsCredentials(nameless),
        As(MakeNodeIdentity().value())}) {
    EXPECT_EQ(Caller(a_, credentials, 7).Ending(), grpc::UNAVAILABLE);
  }
  EXPECT_FALSE(a_.HasMore());
}

TEST_F(GrpcNetworkTest, ANodeCannotPassForAnother) {
  a_.Meet({b_.record, Seventh()});
  EXPECT_EQ(Caller(a_, As(seventh_), 2).Ending(), grpc::UNAUTHENTICATED);
  EXPECT_FALSE(a_.HasMore());
}

TEST_F(GrpcNetworkTest, ANodeThatIsDroppedLosesItsCallAndGetsNoOther) {
  a_.Meet({Seventh()});
  Caller caller(a_, As(seventh_), 7);
  EXPECT_EQ(a_.Next(), Received(7, "hi"));
  a_.Meet({});
  EXPECT_NE(caller.Ending(), grpc::OK);
  EXPECT_EQ(Caller(a_, As(seventh_), 7).Ending(), grpc::UNAVAILABLE);
  EXPECT_FALSE(a_.HasMore());
}

TEST_F(GrpcNetworkTest, ACallerThatSaysNothingIsHungUpOn) {
  const int connection = ConnectTo(a_.record.address());
  char byte = 0;
  EXPECT_LE(read(connection, &byte, 1), 0);
  close(connection);
}

TEST_F(GrpcNetworkTest, NothingIsSentToAnAddressThatShowsAnotherCertificate) {
  std::promise<std::string> complaint;
  RedirectLog([&](Severity, std::string_view line) {
    if (line.find("cannot reach node 2") != line.npos) complaint.set_value(std::string(line));
  });
  proto::NodeRecord published = b_.record;
  published.set_certificate(seventh_.certificate);
  a_.Meet({published});
  b_.Meet({a_.record});
  EXPECT_THAT(complaint.get_future().get(), HasSubstr("not the one published"));
  RedirectLog(nullptr);
  a_.network->Send(2, "secret");
  Connect();
  EXPECT_FALSE(b_.HasMore());
}

TEST_F(GrpcNetworkTest, AConnectionThatFallsSilentIsDialledAgain) {
  Relay relay(b_.record.address());
  b_.record.set_address(relay.address());
  Connect();
  a_.network->Send(2, "before");
  EXPECT_EQ(b_.Next().second, "before");
  relay.Silence();
  a_.network->Send(2, "lost");
  a_.Reach(b_);
  EXPECT_FALSE(b_.HasMore());
}

TEST_F(GrpcNetworkTest, OnlySoMuchIsKeptForAPeerThatHasStalled) {
  Connect();
  a_.network->Send(2, "after the last probe");
  b_.Next();
  b_.Stall(true);
  constexpr int kSent = 200;
  for (int i = 0; i < kSent; ++i) a_.network->Send(2, std::string(1 << 20, static_cast<char>(i)));
  b_.Stall(false);
  a_.Reach(b_);
  int received = 0;
  for (; b_.HasMore(); b_.Next()) ++received;
  EXPECT_LT(received, kSent / 2);
}

TEST_F(GrpcNetworkTest, AProxyInTheEnvironmentIsNotUsed) {
  const TestNode no_proxy(3);
  // NOLINTBEGIN(concurrency-mt-unsafe): nothing dials yet, or any more.
  setenv("grpc_proxy", ("http://" + no_proxy.record.address()).c_str(), 1);
  setenv("no_grpc_proxy", "", 1);
  Connect();
  a_.network->Send(2, "direct");
  EXPECT_EQ(b_.Next().second, "direct");
  unsetenv("grpc_proxy");
  // NOLINTEND(concurrency-mt-unsafe)
}

TEST_F(GrpcNetworkTest, AClosedNetworkFreesItsPortAndIgnoresCalls) {
  Connect();
  b_.network->Close();
  a_.network->Send(2, "late");
  b_.Meet({a_.record});
  b_.network->Send(1, "late");
  EXPECT_FALSE(b_.HasMore());
  EXPECT_TRUE(ListenForNodes(b_.record.address(), "").ok());
}

TEST(ListenForNodes, PublishesWhatIsAdvertised) {
  EXPECT_THAT(ListenForNodes("127.0.0.1:0", "a.example")->address,
              MatchesRegex("a.example:[1-9][0-9]+"));
  EXPECT_EQ(ListenForNodes("127.0.0.1:0", "[2001:db8::1]:7000")->address, "[2001:db8::1]:7000");
}

TEST(ListenForNodes, SaysWhatIsWrongWithAnAddress) {
  const auto complaint = [](const std::string& listen, const std::string& advertise = "") {
    return std::string(MessageOf(ListenForNodes(listen, advertise).status()));
  };
  EXPECT_THAT(complaint("0.0.0.0:0"), HasSubstr("cluster.advertise"));
  EXPECT_THAT(complaint("[::]:0"), HasSubstr("cluster.advertise"));
  for (const char* listen :
       {"", "7000", "127.0.0.1:", "127.0.0.1:65536", "[::1", "[::1]7", "::1:7"}) {
    EXPECT_THAT(complaint(listen), HasSubstr("cluster.listen must be")) << listen;
  }
  for (const char* advertise : {"0.0.0.0", "a b", "unix:/a", "a:-1"}) {
    EXPECT_THAT(complaint("127.0.0.1:0", advertise), HasSubstr("cluster.advertise must be"));
  }
  const TestNode node(1);
  EXPECT_THAT(complaint(node.record.address()), HasSubstr("already in use"));
}

}  // namespace
}  // namespace realmkeep::cluster
