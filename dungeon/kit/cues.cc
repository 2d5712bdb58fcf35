// Cues: what others are shown of a deed.
