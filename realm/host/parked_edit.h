#pragma once

#include "proto/object.pb.h"
#include "realm/host/hosted_dungeon.h"
#include "realm/host/node.h"

namespace realmkeep {

// Makes a parked traveller, carries out the verb that it has brought, and parks what is left of it.
// Nothing sees it come or go: there are no such events, no timer fires, and no commit holds it.
Reply::Result EditInPassing(HostedDungeon& dungeon, const proto::Traveller& traveller,
                            const AdminVerbs& verbs);

}  // namespace realmkeep
