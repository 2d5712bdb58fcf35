#include "realm/cluster/postgres/address.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace realmkeep::postgres {
namespace {

TEST(Address, IsShownWithoutItsPassword) {
  for (const char* address : {"postgresql://ann:secret@db:5433/realm",
                              "postgres://db:5433/realm?user=ann&password=secret",
                              "host=db port=5433 user=ann password='a secret@:/' dbname=realm"}) {
    EXPECT_EQ(WithoutPassword(address), "postgresql://ann@db:5433/realm");
  }
  EXPECT_EQ(WithoutPassword("postgresql://ann:secret@a:1,[::1]:2/realm"),
            "postgresql://ann@a:1,[::1]:2/realm");
}

TEST(Address, IsNotRepeatedIfItIsMalformed) {
  for (const char* address :
       {"postgresql://ann:a@secret@db/realm", "postgresql://ann:secret/b@db/realm",
        "postgresql://ann:12/secret@db/realm", "postgresql://ann:secret/realm",
        "postgresql://ann:secret%zz@db/realm", "postgresql://ann:secret@[db/realm",
        "postgresql://ann:secret@db/realm?colour=red", "postgres:/ann:secret@db/realm",
        "mysql://ann:secret@db/realm", "ann:secret@db", "host=db password=a secret",
        "host=db password='secret", "host=db user= password=secret", "host=db;password=secret",
        "dbname=postgresql://ann:secret@db/realm", "host=ann:secret@db"}) {
    const absl::Status status = ServersOf(address).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << address;
    EXPECT_THAT(status.ToString() + WithoutPassword(address),
                testing::Not(testing::HasSubstr("secret")));
  }
}

TEST(Address, NamesEachServerApart) {
  const auto servers = ServersOf("host=a,b port=7 dbname=realm");
  ASSERT_TRUE(servers.ok());
  EXPECT_THAT(*servers,
              testing::ElementsAre(Server{{"host", "a"}, {"port", "7"}, {"dbname", "realm"}},
                                   Server{{"host", "b"}, {"port", "7"}, {"dbname", "realm"}}));
  EXPECT_FALSE(ServersOf("host=a,b,c port=7,8").ok());
}

}  // namespace
}  // namespace realmkeep::postgres
