realmkeep_library(proto HOT PUBLIC realmkeep::base protobuf::libprotobuf)
realmkeep_protos(realmkeep_proto options.proto properties.proto catalog.proto object.proto
                 post.proto commit.proto value.proto)

realmkeep_library(admin_proto COLD PUBLIC protobuf::libprotobuf)
realmkeep_protos(realmkeep_admin_proto admin.proto debug.proto)

realmkeep_library(moderation_proto WARM PUBLIC realmkeep::admin_proto)
realmkeep_protos(realmkeep_moderation_proto moderation.proto)

realmkeep_library(admin_rpc COLD PUBLIC realmkeep::link_proto realmkeep::moderation_proto
                  gRPC::grpc++)
realmkeep_protos(realmkeep_admin_rpc GRPC admin.proto debug.proto link_admin.proto moderation.proto)

realmkeep_library(trial_proto HOT PUBLIC protobuf::libprotobuf)
realmkeep_protos(realmkeep_trial_proto trial.proto)

realmkeep_library(kit_proto WARM PUBLIC realmkeep::proto)
realmkeep_protos(realmkeep_kit_proto kit.proto)

realmkeep_library(chains_proto HOT PUBLIC realmkeep::proto)
realmkeep_protos(realmkeep_chains_proto chains.proto interactions.proto)

realmkeep_library(bridge_proto WARM PUBLIC protobuf::libprotobuf)
realmkeep_protos(realmkeep_bridge_proto bridge.proto)

realmkeep_library(account_proto WARM PUBLIC protobuf::libprotobuf)
realmkeep_protos(realmkeep_account_proto account.proto)

realmkeep_library(protocol HOT PUBLIC realmkeep::chains_proto)
realmkeep_protos(realmkeep_protocol display.proto protocol.proto)

realmkeep_library(input_proto WARM PUBLIC realmkeep::admin_proto realmkeep::protocol)
realmkeep_protos(realmkeep_input_proto input.proto)

realmkeep_library(recording_proto WARM PUBLIC realmkeep::input_proto)
realmkeep_protos(realmkeep_recording_proto recording.proto)

realmkeep_library(cluster_proto WARM PUBLIC realmkeep::input_proto)
realmkeep_protos(realmkeep_cluster_proto cluster.proto)

realmkeep_library(link_proto WARM PUBLIC realmkeep::admin_proto realmkeep::proto)
realmkeep_protos(realmkeep_link_proto link.proto link_admin.proto link_state.proto)
realmkeep_library(sources_proto COLD PUBLIC protobuf::libprotobuf)
realmkeep_protos(realmkeep_sources_proto sources.proto)
