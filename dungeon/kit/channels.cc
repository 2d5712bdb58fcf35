// Channels.
