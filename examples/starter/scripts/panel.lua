-- What the page shows of a character, and `status` prints. A row is left out for one who lacks its property.
realm.panel {
  { bar = "Health.points", color = "#e05555" },
  { bar = "Mana.points", color = "#5599ff" },
  { value = "Class.name", label = "Class" },
  { value = "Member.guild", label = "Guild" },
  { count = "coin", label = "Coins" },
  { attribute = "attack", label = "Attack" },
  { attribute = "defense", label = "Defense" },
  { effects = true },
  { log = "Quest.log", label = "Quests" },
  { log = "Mailbox.letters", label = "Mail" },
}
