realmkeep_library(proto PUBLIC protobuf::libprotobuf)
realmkeep_protos(realmkeep_proto options.proto properties.proto catalog.proto object.proto
                 post.proto commit.proto value.proto)

realmkeep_library(admin_proto PUBLIC protobuf::libprotobuf gRPC::grpc++)
realmkeep_protos(realmkeep_admin_proto GRPC admin.proto)

realmkeep_library(trial_proto PUBLIC protobuf::libprotobuf)
realmkeep_protos(realmkeep_trial_proto trial.proto)

realmkeep_library(kit_proto PUBLIC realmkeep::proto)
realmkeep_protos(realmkeep_kit_proto kit.proto)

realmkeep_library(chains_proto PUBLIC realmkeep::proto)
realmkeep_protos(realmkeep_chains_proto chains.proto interactions.proto)

realmkeep_library(account_proto PUBLIC protobuf::libprotobuf)
realmkeep_protos(realmkeep_account_proto account.proto)

realmkeep_library(protocol PUBLIC realmkeep::chains_proto)
realmkeep_protos(realmkeep_protocol protocol.proto)
