#pragma once

// Every bound in the system. docs/limits.md says what happens at each.

#include <cstddef>
#include <cstdint>

namespace realmkeep::limits {

// Worlds.
inline constexpr int32_t kMaxCoordinate = 60'000'000;  // x and y, either sign.
inline constexpr int32_t kMaxLevel = 30'000;           // z, either sign.
inline constexpr int kMaxContainmentDepth = 200;
inline constexpr size_t kMaxObjectsPerDungeon = 4'000'000;
inline constexpr size_t kMaxObjectsPerSpawn = 1'000'000;
inline constexpr size_t kMaxPlanStateBytes = 2'000'000'000;  // All fields that one file sets.
inline constexpr size_t kMaxTravellerBytes = 900'000'000;    // With all that it holds.
inline constexpr size_t kMemoryAllowanceBytes = size_t{256} << 10;  // Past the memory budget.
inline constexpr size_t kMaxDungeons = 100'000;
inline constexpr size_t kMaxDungeonNameBytes = 1024;
inline constexpr int kMaxFieldNumber = 64;
// Levels of messages inside one state. Protobuf parses 100, and prints 64 as JSON.
inline constexpr int kMaxStateNesting = 60;

// Authored files.
inline constexpr size_t kMaxFileBytes = size_t{64} << 20;
inline constexpr size_t kMaxDecompressedBytes = size_t{64} << 20;
inline constexpr size_t kMaxFolderEntries = 1'000'000;  // In all of dungeons/ or prototypes/.
inline constexpr size_t kMaxDocumentNesting = 512;
inline constexpr int kMaxAuthoredNesting = 32;              // Levels of messages inside one state.
inline constexpr size_t kMaxInheritedContents = 1'000'000;  // Entries, over all prototypes.
inline constexpr size_t kMaxTiledCells = 256'000'000;       // Over all layers and shapes of a map.
inline constexpr size_t kMaxListedErrors = 1000;            // For a dungeon, or all prototypes.
inline constexpr size_t kMaxListedRepeats = 10;             // Of one message in one file.
inline constexpr int kMaxWorkers = 1024;
inline constexpr size_t kMaxAssetBytes = size_t{32} << 20;
inline constexpr size_t kMaxTitleBytes = 200;
inline constexpr size_t kMaxTiledDefaults = 1024;  // For one class, with those inside it.
inline constexpr size_t kMaxTiledFrames = 64;
inline constexpr int kMaxTilePixels = 4096;
inline constexpr size_t kMaxImageLayers = 64;
inline constexpr size_t kMaxNeighbours = 64;
inline constexpr int kMaxGroundAheadCells = 16;

// Events and timers.
inline constexpr int kMaxEventRangeCells = 64;
inline constexpr int kMaxEventNesting = 64;
inline constexpr int kMaxArrivalRadiusCells = 8;
inline constexpr size_t kMaxTimersPerObject = 256;
inline constexpr int64_t kMinTimerPeriodMs = 1;
inline constexpr int64_t kMaxTimerDelayMs = int64_t{100} * 366 * 24 * 3600 * 1000;

// The standard kit.
inline constexpr int kMaxSightCells = 32;
inline constexpr int kMaxLightCells = 12;
inline constexpr size_t kMaxAreaCells = 1'000'000;
inline constexpr size_t kMaxSpawnerCount = 256;
inline constexpr size_t kMaxPathSearchCells = 4096;
inline constexpr size_t kMaxPartyMembers = 16;
inline constexpr int kMaxNoticeCells = 12;    // How far chasers and fleers see, and listeners hear.
inline constexpr size_t kMaxKitEntries = 64;  // In one list or table.
inline constexpr size_t kMaxSearchedContents = 4096;
inline constexpr size_t kMaxSpeechBytes = 1024;

// Scripts. A step is one Lua instruction, or as much work elsewhere.
inline constexpr int64_t kMaxScriptSteps = 10'000'000;  // For a handler and those nested in it.
inline constexpr int64_t kMaxScriptCpuMs = 250;
inline constexpr int64_t kMinScriptSteps = 20'000;  // For one that keeps running out of them.
inline constexpr int64_t kScriptProbationMs = 10'000;
inline constexpr size_t kMaxScriptMemoryBytes = size_t{32} << 20;
inline constexpr size_t kMaxScriptStringBytes = size_t{1} << 20;
inline constexpr size_t kMaxScriptFieldBytes = size_t{256} << 10;
inline constexpr size_t kMaxScriptStateBytes = size_t{128} << 20;  // All fields in one dungeon.
inline constexpr int kMaxScriptTableNesting = 32;
inline constexpr int64_t kScriptLogWindowMs = 30'000;
inline constexpr uint64_t kMaxLoggedFailures = 1;  // From one line of a script, in one window.
inline constexpr uint64_t kMaxLoggedPrints = 100;
inline constexpr size_t kMaxPrivateDungeons = 1000;

// Interactions. All but the first three are for one actor.
inline constexpr size_t kMaxInteractionOperations = 512;
inline constexpr size_t kMaxInteractionBytes = size_t{128} << 10;  // All, as clients are sent them.
inline constexpr int kMaxChainStepsPerActivation = 1024;
inline constexpr int kMaxChainCallDepth = 8;
inline constexpr int kMaxForkDepth = 8;
inline constexpr int kMaxForks = 32;
inline constexpr int kMaxChains = 96;
inline constexpr int kMaxQueuedChains = 2;  // Of one type.
inline constexpr int kMaxChainTargets = 16;
inline constexpr int kMaxTrailEntries = 16;
inline constexpr int64_t kMaxQueuedPressMs = 1000;
inline constexpr int64_t kMaxReleaseLeadMs = 250;

// Menus, the character panel and declared commands.
inline constexpr size_t kMaxMenuChoices = 200;
inline constexpr size_t kMaxMenuBytes = size_t{32} << 10;
inline constexpr size_t kMaxPanelRows = 64;  // And entries of one log.
inline constexpr size_t kMaxDeclaredCommands = 512;
inline constexpr size_t kMaxCommandArguments = 8;
inline constexpr size_t kMaxCommandNameBytes = 64;
inline constexpr size_t kMaxCommandHelpBytes = 512;
inline constexpr size_t kMaxNameWords = 12;
inline constexpr size_t kMaxInspectedFieldBytes = 400;
inline constexpr int64_t kMenuReadingMs = 1500;

// Cues. All but the first are for one player.
inline constexpr size_t kMaxCueBytes = 2048;
inline constexpr int64_t kMaxCuesPerSecond = 200;
inline constexpr int64_t kMaxOnlookerSentences = 4;  // At once.
inline constexpr int64_t kOnlookerSentenceGapMs = 1000;

// The bridge, and traces.
inline constexpr size_t kMaxFeedRecords = 32'768;
inline constexpr size_t kMaxFeedBytes = size_t{16} << 20;
inline constexpr size_t kMaxBridgeCommandBytes = size_t{64} << 10;
inline constexpr size_t kMaxBridgeCommands = 64;  // Unanswered.
inline constexpr size_t kMaxBridgeFunctions = 256;
inline constexpr int64_t kMaxBridgeRetryMs = 2000;
inline constexpr int64_t kMaxBridgeStallMs = 30'000;
inline constexpr size_t kMaxLabelledDungeons = 16;

// Turns and queues.
inline constexpr int kMaxTurnActivations = 512;
inline constexpr int64_t kMaxTurnMs = 2;
inline constexpr int64_t kStuckTurnMs = 5000;
inline constexpr size_t kMaxMailboxTasks = 16'384;
inline constexpr size_t kMaxPostedEnvelopesPerSender = 256;
inline constexpr size_t kMaxOutboxEnvelopes = 16'384;
inline constexpr size_t kMaxRememberedPorts = 1024;  // By each thread that posts by name.
inline constexpr size_t kMaxQueuedLogLines = 8192;

// Letters.
inline constexpr size_t kMaxLetterBytes = size_t{64} << 10;
inline constexpr size_t kMaxWaitingLetterBytes = size_t{4} << 20;
inline constexpr size_t kLetterOverheadBytes = 128;  // What each waiting letter counts for.
inline constexpr size_t kMaxUnheardBroadcasts = 256;
inline constexpr size_t kMaxLettersPerBatch = 64;
inline constexpr uint32_t kMaxLetterMisses = 64;
inline constexpr int64_t kMaxLetterRetryMs = 250;

// What waits for its addressee, in the whole realm.
inline constexpr size_t kMaxWaitingParcels = 1'000'000;
inline constexpr size_t kMaxHeldLetterBytes = size_t{256} << 20;
inline constexpr size_t kMaxParcelsPerBatch = 64;
inline constexpr int64_t kDepotRetryMs = 500;

// Services, stores and channels.
inline constexpr size_t kMaxServices = 256;
inline constexpr size_t kMaxStoreKeyBytes = 256;
inline constexpr size_t kStoreEntryOverheadBytes = 64;  // What each entry counts for.
inline constexpr size_t kMaxChannelNameBytes = 64;

// Debugging.
inline constexpr size_t kMaxFailingLines = 256;     // That one node counts failures of.
inline constexpr size_t kMaxFailuresTold = 3;       // Of one command of a builder, or one eval.
inline constexpr int kMaxLoggedLinesOfOutput = 60;  // Of one print, or one failure.
inline constexpr size_t kMaxEvalBytes = size_t{1} << 20;
inline constexpr uint64_t kMaxProbeSeconds = 3600;  // Of one recording, or one profile.
inline constexpr size_t kMaxRecordingsAtOnce = 4;   // Of one dungeon.
inline constexpr size_t kMaxRecordedActivationBytes = size_t{64} << 20;
inline constexpr size_t kMaxRecordedSnapshotBytes = size_t{256} << 20;
inline constexpr size_t kMaxRecordingBytes = size_t{512} << 20;
inline constexpr size_t kMaxFlightObjects = 250'000;  // A larger dungeon has no flight recorder.
inline constexpr size_t kMaxFlightRecordings = 50;    // The files that one node keeps.

// Accounts.
inline constexpr size_t kMaxAccountNameBytes = 24;
inline constexpr size_t kMinPasswordBytes = 6;
inline constexpr size_t kMaxPasswordBytes = 256;
inline constexpr size_t kMaxWaitingLogins = 128;
inline constexpr int64_t kTicketLifeMs = 30'000;
inline constexpr size_t kMaxTokens = 8;  // Of one account.
inline constexpr int64_t kMaxLingerMs = 600'000;
inline constexpr size_t kMaxRetoldTexts = 40;
inline constexpr int64_t kShortLifeMs = 10'000;
inline constexpr int kMaxShortLives = 3;
inline constexpr size_t kMaxSecretFileBytes = 4096;

// Gifts and moderation.
inline constexpr int kMaxGiftOffers = 8;  // To one player, at one time.
inline constexpr int64_t kGiftOfferMs = 30'000;
inline constexpr int kMaxIgnored = 100;
inline constexpr size_t kMaxAddressBans = 10'000;
inline constexpr size_t kMaxReasonBytes = 500;
inline constexpr int64_t kMaxSanctionDays = 3660;
inline constexpr size_t kMaxOpenReports = 1000;
inline constexpr int64_t kMaxReportsPerPlayer = 5;  // Open at once, and in an hour.
inline constexpr size_t kMaxContextLines = 20;      // Of a report, from each of the two.
inline constexpr uint64_t kMaxChatLogLines = 2'000'000;
// Speech may take only half, so that a flood of it leaves room for the rest.
inline constexpr size_t kMaxUnwrittenLogbookBytes = 32 << 20;

// Connections.
inline constexpr size_t kMaxClientMessageBytes = 2048;  // And one line of telnet.
inline constexpr size_t kMaxSubnegotiationBytes = 8192;
inline constexpr int64_t kMaxClientMessagesPerSecond = 200;
inline constexpr size_t kMaxWaitingCommands = 256;
inline constexpr size_t kMaxUnsentBytes = size_t{256} << 10;
inline constexpr size_t kMaxUndeliveredTextBytes = size_t{64} << 20;  // For all players.
inline constexpr size_t kMaxImageBytes = size_t{16} << 20;
inline constexpr size_t kMaxUdpClients = 1024;
inline constexpr int64_t kSpareConnections = 4;    // Over a limit, for those that are closing.
inline constexpr size_t kBusyConnections = 64;     // Heard from by one thread in 250 ms.
inline constexpr size_t kMaxGatewaySockets = 512;  // Before other threads take them.
inline constexpr int64_t kSpeechGapMs = 50;
inline constexpr int64_t kMaxSilenceMs = 60'000;

// Replication, for each connection.
inline constexpr size_t kMaxGhosts = 2048;
inline constexpr size_t kMaxGhostsPerPlace = 256;  // On one cell, or directly in one object.
inline constexpr size_t kMaxSentPropertyBytes = 8192;
inline constexpr size_t kMaxGrounds = 16'384;  // For all in one dungeon.
inline constexpr size_t kMaxGroundBytes = 4096;
inline constexpr size_t kMaxGlows = 32;
inline constexpr size_t kPacketBudgetBytes = 1200;
inline constexpr size_t kMaxPacketsInFlight = 32;
inline constexpr int64_t kPacketGapMs = 100;
inline constexpr int64_t kAnswerGapMs = 20;

// The admin API.
inline constexpr int64_t kAdminPatienceSeconds = 30;
inline constexpr uint32_t kMaxMapViewSideCells = 512;

// A cluster.
inline constexpr size_t kMaxNodes = 64;
inline constexpr size_t kMaxNodeNameBytes = 64;
inline constexpr int64_t kLeaseMs = 3000;
inline constexpr int64_t kRenewalMs = 250;
inline constexpr int64_t kMaxPeerSilenceMs = 4000;
inline constexpr int64_t kDirectoryCacheMs = 60'000;
inline constexpr int64_t kMinStayMs = 300'000;  // Before a dungeon is moved again for load.

// Links.
inline constexpr size_t kMaxLinks = 64;
inline constexpr size_t kMaxCrossingObjects = 1000;
inline constexpr size_t kMaxCrossingBytes = size_t{256} << 10;
inline constexpr int kMaxCrossingDepth = 16;
inline constexpr int64_t kMinCrossingTimerPeriodMs = 100;
inline constexpr size_t kMaxEscrow = 1000;
inline constexpr size_t kMaxUnansweredOffers = 32;
inline constexpr size_t kMaxLedgerEntries = 1'000'000;
inline constexpr size_t kMaxLinkFrameBytes = size_t{1} << 20;
inline constexpr size_t kMaxUnsentLinkFrames = 4096;
inline constexpr int64_t kMaxLinkSilenceMs = 10'000;
inline constexpr int64_t kPassLifeMs = 300'000;

// Storage.
inline constexpr size_t kMaxJournalQueueBytes = size_t{32} << 20;
inline constexpr size_t kMaxCompactionBacklogBytes = size_t{256} << 20;
inline constexpr size_t kMinCompactionBytes = size_t{256} << 10;
inline constexpr size_t kMaxPieceBytes = size_t{64} << 20;  // Of a blob in a file, or of a parse.
inline constexpr int64_t kJournalLingerMs = 50;
inline constexpr int64_t kCompactionRetryMs = 10'000;
inline constexpr int64_t kJournalFullRetryMs = 20;
inline constexpr int64_t kStoreRetryMs = 250;
inline constexpr int64_t kStoreStalledMs = 1500;

}  // namespace realmkeep::limits
