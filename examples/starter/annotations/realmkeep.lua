---@meta
-- What scripts and tests can call, for the Lua language server. The realm never reads this file.
-- Realmkeep's tools/lua-reference/generate.sh writes it.
--
-- The editor takes a property's fields from their defaults. Put a class above one that has methods
-- of its own, or whose fields you read through object:get("Bell"):
--
--   ---@class Bell: Property
--   ---@field rings integer
--   local Bell = realm.property("Bell", { rings = 0 })

---An object's UUID.
---@alias Id string

---An object means its inside, and `{ x, y }` or `{ x, y, z }` a cell.
---@alias Where Place|Object|integer[]

---@alias Cause "rule"|"player"|"admin"|"portal"

---@alias StoreKey number|string|Object

---An object's looks, or a prototype's by its name.
---@alias Picture Object|string|Drawing

---@alias ArgumentKind "thing"|"carried"|"seen"|"player"|"number"|"word"|"text"

---@alias Role "player"|"builder"|"admin"

---@alias PartyMember { id: Id, name: string }

---@class Property
---@field object Object # the object that has it
---@field range table<string, integer|"dungeon"> # by handler, how far it hears: up to 64 cells on its level
---@field migrate table<string, string|fun(self: any, old: any)> # by old field, its new name or a conversion
---@field visibility table<string, "everyone"|"owner"|"server"> # by field, who is sent it; by default only the server
---@field failure_cancels table<string, boolean> # by handler, whether it cancels its event when it fails
local Property = {}

---@class TimerOptions
---@field downtime? boolean # whether it runs on while the realm is down

---Objects compare with ==, and can be keys.
---@class Object
---@field id Id
---@field prototype string?
---@field exists boolean # false if it is elsewhere or gone; then only its id and letters to it work
local Object = {}

---A cell, or the inside of an object. Places compare with ==, and can be keys.
---@class Place
---@field x integer
---@field y integer
---@field z integer
---@field holder Object? # nil for a cell
---@field dungeon string # only in tests
local Place = {}

---@class Realm
realm = {}

---@class Date
---@field year integer
---@field day integer
---@field hour integer
---@field minute integer
---@field night boolean
---@field moon "new"|"waxing"|"full"|"waning"
---@field season "spring"|"summer"|"autumn"|"winter"

---A field with many keyed entries, of which a handler pays only for those that it touches.
---@class Store
local Store = {}

---@class StoreEntry
---@field key number|string
---@field value any

---@class Account
---@field name string
---@field character Id
---@field role "player"|"builder"|"admin"
---@field online boolean

---@class Channels: Property
---@field joined string[]

---Its list holds the choices, each a `Choice`. Without any, it may be a question itself.
---@class Menu: Question
---@field id? string # for `update_menu`
---@field title? string
---@field text? string
---@field picture? Picture

---Its label comes first, as in `{ "Gladly", command = "answer yes" }`.
---@class Choice: Question
---@field detail? string # a short text beside the label
---@field picture? Picture
---@field disabled? boolean # it is shown, but refused
---@field confirm? string # asks this first

---What a menu and a choice have in common.
---@class Question
---@field command? string # what the player then does, with any answer added to it
---@field amount? { least: integer?, most: integer, usual: integer? } # asks for a whole number
---@field line? string|true # asks for a line of text, with this prompt
---@field keep? boolean # the menu stays open

---@class Drawing
---@field image? string # a file under `assets/`
---@field x? integer # with the next three, a part of the image
---@field y? integer
---@field width? integer
---@field height? integer
---@field glyph? string # for clients that cannot show the image
---@field color? string

---It has one of the first six. A field is named as in "Mana.points".
---@class PanelRow
---@field bar? string # a field
---@field value? string # a field
---@field log? string # a field that holds a table of entries
---@field attribute? string
---@field count? string # a prototype
---@field effects? true
---@field label? string
---@field max? number|string # of a bar; by default the property's `max`
---@field color? string # of a bar

---@class Cue
---@field text? string # a few words that float up
---@field burst? boolean # a flash on the cell
---@field color? string # of the text and the burst
---@field picture? Picture
---@field from? Place|Object # the picture, or else an arrow, flies from there
---@field sound? string # a file under `assets/`
---@field told? string # what telnet players read

---@class CommandOptions
---@field help? string # one line, for `help`
---@field arguments? (ArgumentKind|Argument)[]
---@field label? string # puts it on the menu of each thing that fits its first argument
---@field gesture? "click"|"drag"
---@field role? Role # the least that may give it
---@field needs? string # a property that the character must have
---@field while_dead? boolean
---@field cooldown_ms? integer
---@field key? string # puts it on the hotbar
---@field icon? string # one character, or an image under `assets/`

---Its kind comes first, as in `{ "carried", having = "Edible" }`.
---@class Argument
---@field having? string # a property that the object must have
---@field range? integer # in cells
---@field least? integer
---@field most? integer
---@field optional? boolean
---@field several? boolean # for "carried": the function gets a table of counts by item
---@field after? string # a preposition that may be typed before it
---@field name? string # what the help calls it

---@class Name: Property
---@field text string

---@class Graphic: Property
---@field glyph string
---@field color string

---@class Sprite: Property
---@field image string
---@field x integer
---@field y integer
---@field width integer
---@field height integer
---@field columns number
---@field rows number
---@field offset_x number
---@field offset_y number
---@field flip_diagonal boolean
---@field flip_x boolean
---@field flip_y boolean
---@field rotation number
---@field opacity number
---@field tint string
---@field transparent string
---@field layer integer
---@field upright boolean
---@field overhead boolean
---@field frames table[]
---@field variants integer
---@field joins string

---@class Animations: Property
---@field facings string
---@field idle table?
---@field walk table?
---@field act table?
---@field die table?
---@field open table?

---@class Facing: Property
---@field direction "n"|"s"|"e"|"w"

---@class Light: Property
---@field radius integer
---@field color string

---@class Barrier: Property
---@field no_entry string
---@field no_exit string

---@class Area: Property
---@field width integer
---@field height integer
---@field rows string[]

---@class Obstacle: Property

---@class Opaque: Property

---@class Portal: Property
---@field dungeon string
---@field at integer[]
---@field to string # a Marker
---@field realm string # the name of a link; it wins over the other three

---@class Marker: Property
---@field name string

---@class Container: Property
---@field capacity integer

---@class Portable: Property

---@class Wander: Property
---@field every_ms integer

---@class Door: Property
---@field open boolean
---@field open_glyph string
---@field closed_glyph string

---@class Lock: Property
---@field key string
---@field locked boolean

---@class Key: Property
---@field opens string

---@class Equipment: Property
---@field slots string[]
---@field worn table<string, Id> # kept

---@class Equippable: Property
---@field slots string[]
---@field bonuses table<string, integer>
---@field starts_equipped boolean

---@class Stack: Property
---@field count integer
---@field max integer
---@field mixed boolean # kept: it was split off or merged into

---@class Plural: Property
---@field text string

---@class Quality: Property
---@field percent integer

---@class Wear: Property
---@field points integer
---@field max integer
---@field broken boolean # kept

---@class Health: Property
---@field points integer
---@field max integer
---@field remove_on_death boolean
---@field drop_on_death boolean
---@field dead boolean # kept

---@class Attributes: Property
---@field base table<string, integer>
---@field computed table<string, integer> # kept

---@class Effects: Property
---@field active table<string, { duration_ms: integer?, bonuses: table<string, integer>? }>

---@class Listener: Property
---@field range integer

---@class Chase: Property
---@field who string # a property
---@field sight integer
---@field every_ms integer
---@field target Id # kept
---@field strikes boolean

---@class Flee: Property
---@field who string # a property
---@field sight integer
---@field every_ms integer
---@field target Id # kept

---@class Spawner: Property
---@field prototype string
---@field count integer
---@field radius integer
---@field every_ms integer
---@field offspring Id[] # kept

---@class Offspring: Property
---@field spawner Id # kept

---@class Party: Property
---@field id string # kept; empty outside a party
---@field leader Id # kept
---@field members PartyMember[] # kept
---@field absent PartyMember[] # kept
---@field invitations { party: string, from: PartyMember }[] # kept

---@class World
world = {}

---Declares a property, with its saved fields and their defaults. Its name starts with a capital. If
---that is the name of one of the kit's, it takes that one's place.
---@generic Fields: table
---@param name string
---@param defaults? Fields
---@return Fields|Property
function realm.property(name, defaults) end

---Declares an event of your own; up to 1,024. Its handlers are called `on_` and its name.
---@param name string
function realm.event(name) end

---Calls `on_timer` once. It takes the place of any timer of that name.
---@param ms number
---@param name? string
---@param options? TimerOptions
function Property:after(ms, name, options) end

---Calls `on_timer` again and again. It takes the place of any timer of that name.
---@param ms number
---@param name? string
---@param options? TimerOptions
function Property:every(ms, name, options) end

---Stops a timer.
---@param name? string
function Property:cancel(name) end

---Once in the property's life: not on load, reload or arrival.
function Property:on_added() end

---An admin, `object:add` or an edit to its prototype has changed its fields.
function Property:on_edited() end

---The property or its object is about to go for good.
function Property:on_removed() end

---One of its timers fires.
---@param name string
function Property:on_timer(name) end

---Its object has gained a property.
---@param name string
function Property:on_property_added(name) end

---Its object has lost a property.
---@param name string
function Property:on_property_removed(name) end

---A letter has come. The value of a native sender's is a string.
---@param topic string
---@param value any
---@param sender_id Id
function Property:on_message(topic, value, sender_id) end

---Its letter has come back.
---@param topic string
---@param value any
---@param target_id Id
function Property:on_undeliverable(topic, value, target_id) end

---The outcome of `create_dungeon` or `retire_dungeon`. It is not saved, so after a crash ask again.
---@param name string
---@param outcome "created"|"retired"|"refused"
---@param why string?
function Property:on_dungeon_answer(name, outcome, why) end

---Before a move, near either end. `to` is nil if the mover is leaving the dungeon.
---@param mover Object
---@param from Place
---@param to Place?
---@param cause Cause
---@param actor Object?
---@return boolean? cancel
function Property:on_moving(mover, from, to, cause, actor) end

---After a move, near the destination.
---@param mover Object
---@param from Place
---@param to Place
---@param cause Cause
---@param actor Object?
function Property:on_moved(mover, from, to, cause, actor) end

---An arrival or a path asks whether the cell is free, perhaps for no mover. Changes are undone.
---@param mover Object?
---@param cell Place
---@return boolean? blocked
function Property:on_blocks(mover, cell) end

---Something ran into an `Obstacle`.
---@param mover Object
---@param obstacle Object
function Property:on_bumped(mover, obstacle) end

---It has come from another dungeon.
---@param traveller Object
function Property:on_arrived(traveller) end

---It has left for another dungeon; or, with an empty `dungeon`, to be parked or as a parcel.
---@param id Id
---@param from Place
---@param dungeon string
function Property:on_departed(id, from, dungeon) end

---The traveller stays after all. If it was to cross to a linked realm, `dungeon` is the name of the link.
---@param traveller Object
---@param dungeon string
---@param why string
function Property:on_transfer_refused(traveller, dungeon, why) end

---It is about to be destroyed. Its contents can still be moved out.
---@param object Object
---@param cause Cause
---@param actor Object?
function Property:on_removing(object, cause, actor) end

---Some script has called `realm.broadcast`.
---@param topic string
---@param value any
function Property:on_broadcast(topic, value) end

---A portal or a script is looking for a marker. True says "that is my name".
---@param name string
---@return boolean? mine
function Property:on_find_landmark(name) end

---It is about to leave this dungeon for a linked realm. True refuses, and so does a reason, which its player reads.
---@param traveller Object
---@param link string
---@return boolean|string? refusal
function Property:on_leaving_realm(traveller, link) end

---It would land in this dungeon from a linked realm, and is refused in the same way. Changes are undone.
---@param traveller Object
---@param link string
---@return boolean|string? refusal
function Property:on_entering_realm(traveller, link) end

---Its cell, or the inside of its holder.
---@return Place
function Object:place() end

---The cell of its outermost holder.
---@return Place
function Object:cell() end

---@return Object?
function Object:parent() end

---@return Object[]
function Object:children() end

---Looks at any depth.
---@param other Object
---@return boolean
function Object:holds(other) end

---One of its properties, or nil if it has none of that name.
---@generic P
---@param name `P`
---@return P
function Object:get(name) end

---Adds a property, or sets its fields, and returns it.
---@generic P
---@param name `P`
---@param fields? table
---@return P
function Object:add(name, fields) end

---Takes that property off. With no argument, destroys the object with its contents.
---@param name? string
function Object:remove(name) end

---Moves it within its dungeon, with its contents.
---@param place Where
---@param actor? Object
---@return boolean ok
---@return string? why
---@return string? property
---@return Object? object
function Object:move(place, actor) end

---Sends it to a cell, to the `Marker` that a string names, or into an object. It leaves when the
---activation ends, and takes the nearest free cell. To its own dungeon, this is a `move`. If the object
---to go into is not there, it follows that as a parcel.
---@param dungeon string
---@param where Where|string
---@param actor? Object
---@return boolean ok
---@return string? why
---@return string? property
---@return Object? object
function Object:transfer(dungeon, where, actor) end

---Sends it with its contents to a linked realm, as a portal does. It leaves when the activation ends.
---The other realm may yet refuse it: then it comes back, and `on_transfer_refused` is heard.
---@param link string
---@param actor? Object
---@return boolean ok
---@return string? why
---@return string? property
---@return Object? object
function Object:cross(link, actor) end

---For a visitor from a linked realm, the name of that link, and its id at home. A native has none.
---@return { realm: string, id: Id }?
function Object:passport() end

---Sends a letter, to anywhere. One that is past the limits is an error.
---@param to Object|Id
---@param topic string
---@param value? any
function Object:send(to, topic, value) end

---Shows the text to its player, if it has one.
---@param text string
function Object:tell(text) end

---Sends it an event that `realm.event` has declared.
---@param event string
---@param ... any
---@return boolean ok
---@return string? why
---@return string? property
---@return Object? object
function Object:raise(event, ...) end

---Builds the private dungeon `name` from the dungeon file `from`. Asking for one that is there does
---no harm. The outcome comes to this object's `on_dungeon_answer`.
---@param name string
---@param from string
---@return boolean ok
---@return string? why
function Object:create_dungeon(name, from) end

---Sends all that was born elsewhere to that place, and deletes the private dungeon.
---@param name string
---@param dungeon string
---@param where Where|string
---@return boolean ok
---@return string? why
function Object:retire_dungeon(name, dungeon, where) end

---@param dx integer
---@param dy integer
---@param dz? integer
---@return Place
function Place:offset(dx, dy, dz) end

---The larger of x and y apart, or `math.huge` on another level.
---@param other Where
---@return number
function Place:distance(other) end

---What is there; with a name, only what has that property.
---@param property? string
---@return Object[]
function Place:objects(property) end

---What stands on the cells in range, the nearest first.
---@param range integer
---@param property? string
---@return Object[]
function Place:near(range, property) end

---What keeps the mover out of this cell.
---@param mover? Object
---@return Object?
function Place:blocker(mover) end

---Sight is symmetric.
---@param other Where
---@param radius? integer
---@return boolean
function Place:can_see(other, radius) end

---The cells in view.
---@param radius integer
---@return Place[]
function Place:view(radius) end

---The object that bears the cell's own properties.
---@return Object
function Place:ground() end

---Sends an event that `realm.event` has declared to all in range.
---@param event string
---@param ... any
---@return boolean ok
---@return string? why
---@return string? property
---@return Object? object
function Place:announce(event, ...) end

---Makes an object, with no `on_moving`. Overrides are by property, as in a world's files, such as
---`{ Stack = { count = 5 }, Wander = false }`, and are in place before `on_added`. It raises an
---error if the object cannot be made, as past the memory budget.
---@param prototype string
---@param place Where
---@param overrides? table<string, table|boolean>
---@return Object
function realm.spawn(prototype, place, overrides) end

---The object, if it is in this dungeon.
---@param id Id|Object|false|nil
---@return Object?
function realm.find(id) end

---All in this dungeon, contents included; with a name, only those that have that property.
---@param property? string
---@return Object[]
function realm.objects(property) end

---All of that prototype in this dungeon, contents included.
---@param prototype string
---@return Object[]
function realm.instances(prototype) end

---A cell.
---@param x integer
---@param y integer
---@param z? integer
---@return Place
function realm.place(x, y, z) end

---The cell of that `Marker`.
---@param name string
---@return Place?
function realm.landmark(name) end

---This dungeon's corners, if it has bounds.
---@return Place? north_west
---@return Place? south_east
function realm.bounds() end

---This dungeon's name.
---@return string name
function realm.dungeon() end

---To `on_broadcast`, in every running dungeon.
---@param topic string
---@param value? any
function realm.broadcast(topic, value) end

---Like `pcall`, but if `work` raises an error, all that it did to the world is undone. It then
---returns false, the message, and its file and line. Nothing is logged.
---@param work function
---@param ... any
---@return boolean succeeded
---@return any ...
function realm.try(work, ...) end

---Milliseconds since 1970.
---@return integer ms
function realm.now() end

---By the realm's calendar.
---@return Date
function realm.date() end

---An event for the world outside, and for tests.
---@param kind string
---@param fields? table
function realm.emit(kind, fields) end

---A state for the bridge to show.
---@param name string
---@param dungeon string
---@param every_ms integer
---@param read fun(): any
function realm.board(name, dungeon, every_ms, read) end

---Readings, each change of which is an event for the bridge.
---@param name string
---@param dungeon string
---@param every_ms integer
---@param read fun(): table
function realm.sweep(name, dungeon, every_ms, read) end

---A command that can come in over the bridge.
---@param name string
---@param dungeon string
---@param run fun(args: table): any
function realm.bridge_command(name, dungeon, run) end

---Sends it as a parcel into that object, wherever that is. It waits for one that is away or full.
---@param to Object|Id
---@param sender? Object|Id
---@return boolean ok
---@return string? why
function Object:deliver(to, sender) end

---A parcel has come into its object.
---@param item Object
---@param sender_id Id?
function Property:on_delivered(item, sender_id) end

---A parcel has come back into its object, as the addressee is gone.
---@param item Object
---@param target_id Id
function Property:on_returned(item, target_id) end

---Sends a letter that waits while its target is logged out, parked or in a stopped dungeon.
---@param to Object|Id
---@param topic string
---@param value? any
function Object:leave_letter(to, topic, value) end

---Asks a question. It then gets `on_answer` or `on_unanswered`, once.
---@param to Object|Id
---@param topic string
---@param value? any
function Object:ask(to, topic, value) end

---Its object is asked a question. Any result but nil is the answer.
---@param topic string
---@param value any
---@param asker_id Id
---@return any answer
function Property:on_question(topic, value, asker_id) end

---Its object's question has been answered.
---@param topic string
---@param answer any
---@param question any
---@param target_id Id
function Property:on_answer(topic, answer, question, target_id) end

---Its object's question got no answer. If the target was `reached`, no handler there gave one.
---@param topic string
---@param question any
---@param target_id Id
---@param reached boolean
function Property:on_unanswered(topic, question, target_id, reached) end

---The id of a service that `realm.toml` names.
---@param name string
---@return Id
function realm.service(name) end

---As the default of a field, makes that a store.
---@return Store
function realm.store() end

---A copy of the value, or nil.
---@param key StoreKey
---@return any value
function Store:get(key) end

---Writes an entry, or with nil erases it.
---@param key StoreKey
---@param value any
function Store:set(key, value) end

---@return integer count
function Store:count() end

---In the order of the keys, from the first that is not below `from`.
---@param from? StoreKey
---@param most? integer
---@return StoreEntry[]
function Store:range(from, most) end

---Those whose values are numbers, the highest first.
---@param most? integer
---@return StoreEntry[]
function Store:top(most) end

---By its name in any case, or by its character or that one's id.
---@param who string|Object
---@return Account?
function realm.account(who) end

---Heard nearby, once for each account, when its first character has been made.
---@param player Object
function Property:on_first_entry(player) end

---Heard nearby when a connection has taken the character.
---@param player Object
function Property:on_login(player) end

---Heard nearby just before the character is parked for want of a player.
---@param player Object
function Property:on_logout(player) end

---Its player hears that channel from now on.
---@param channel string
---@return boolean ok
---@return string? why
function Object:join_channel(channel) end

---@param channel string
---@return boolean ok
---@return string? why
function Object:leave_channel(channel) end

---Speaks to all members who are playing. It need be no member itself.
---@param channel string
---@param text string
---@return boolean ok
---@return string? why
function Object:say_on(channel, text) end

---@param place Where
---@param radius? integer
---@return boolean
function Object:can_see(place, radius) end

---Whether it is in sight, and not only between two walls that meet at a corner.
---@param place Where
---@return boolean
function Object:can_hit(place) end

---Whether the cell is in the object's `Area`; or if it has none, is its own.
---@param place Where
---@return boolean
function Object:covers(place) end

---Around closed doors too. Its steps are diagonal only with `diagonal_steps`.
---@param place Where
---@param max_cells? integer
---@return Place[]? path
---@return string? why
function Object:path_to(place, max_cells) end

---Unlocks it first, if it carries the key.
---@param door Object
---@return boolean ok
---@return string? why
function Object:open(door) end

---@param door Object
---@return boolean ok
---@return string? why
function Object:close(door) end

---@param object Object
---@return boolean ok
---@return string? why
function Object:lock(object) end

---@param object Object
---@return boolean ok
---@return string? why
function Object:unlock(object) end

---@param door Object
---@param actor Object?
function Property:on_opened(door, actor) end

---@param door Object
---@param actor Object?
function Property:on_closed(door, actor) end

---Reach is its cell and the eight around it, but not between two walls that meet at a corner.
---@param object Object
---@return boolean
function Object:can_reach(object) end

---@param item Object
---@return boolean ok
---@return string? why
function Object:pick_up(item) end

---@param item Object
---@return boolean ok
---@return string? why
function Object:drop(item) end

---From one player to another, this may only make an offer.
---@param item Object
---@param container Object
---@return boolean ok
---@return string? why
function Object:put(item, container) end

---How many it holds, at any depth, with stacks counted out; but not what is inside something locked.
---@param prototype string
---@return integer
function Object:count(prototype) end

---Destroys that many of what it holds, or none.
---@param prototype string
---@param count integer
---@return boolean ok
---@return string? why
function Object:spend(prototype, count) end

---Takes a new stack off this one.
---@param count integer
---@return Object? part
---@return string? why
function Object:split(count) end

---Adds this stack to another that is alike.
---@param into Object
---@return boolean ok
---@return string? why
function Object:merge(into) end

---@param item Object
---@return boolean ok
---@return string? why
function Object:equip(item) end

---@param item Object
---@return boolean ok
---@return string? why
function Object:unequip(item) end

---@param slot string
---@return Object?
function Object:equipped_in(slot) end

---@return Object[]
function Object:equipped_items() end

---@param amount integer
---@return boolean ok
---@return string? why
function Object:wear_down(amount) end

---@param amount integer
---@return boolean ok
---@return string? why
function Object:repair(amount) end

---@param wearer Object
---@param item Object
function Property:on_equipped(wearer, item) end

---@param wearer Object
---@param item Object?
---@param item_id Id
function Property:on_unequipped(wearer, item, item_id) end

---@param item Object
function Property:on_broke(item) end

---Hurts this object.
---@param amount integer
---@param attacker? Object
---@param kind? string
---@return boolean ok
---@return string? why
function Object:damage(amount, attacker, kind) end

---@param amount integer
---@return boolean ok
---@return string? why
function Object:heal(amount) end

---@return boolean ok
---@return string? why
function Object:revive() end

---@return boolean
function Object:is_dead() end

---Does its attack less the victim's defense, and at least 1.
---@param victim Object
---@return boolean ok
---@return string? why
function Object:strike(victim) end

---Before damage.
---@param victim Object
---@param amount integer
---@param attacker Object?
---@param kind string
---@return boolean? cancel
function Property:on_hurting(victim, amount, attacker, kind) end

---After damage, and before any death.
---@param victim Object
---@param amount integer
---@param attacker Object?
---@param kind string
function Property:on_hurt(victim, amount, attacker, kind) end

---Reviving the victim keeps its body.
---@param victim Object
---@param killer Object?
function Property:on_died(victim, killer) end

---A `Chase` is beside its target. Cancelling holds back the strike.
---@param chaser Object
---@param target Object
---@return boolean? cancel
function Property:on_caught(chaser, target) end

---The base, plus equipment, plus effects.
---@param name string
---@return integer
function Object:attribute(name) end

---@param name string
---@param base integer
---@return boolean ok
---@return string? why
function Object:set_attribute(name, base) end

---Starts an effect, which adds `bonus` to `attribute` if the object has `Attributes`. With 0 for `ms` it has no end.
---@param effect string
---@param ms integer
---@param attribute? string
---@param bonus? integer
---@return boolean ok
---@return string? why
function Object:apply_effect(effect, ms, attribute, bonus) end

---@param effect string
---@return boolean ok
---@return string? why
function Object:end_effect(effect) end

---@param effect string
---@return boolean
function Object:has_effect(effect) end

---@param object Object
---@param effect string
function Property:on_effect_started(object, effect) end

---@param object Object
---@param effect string
---@param expired boolean
function Property:on_effect_ended(object, effect, expired) end

---@param text string
---@return boolean ok
---@return string? why
function Object:say(text) end

---@param to Object|Id
---@param text string
---@return boolean ok
---@return string? why
function Object:whisper(to, text) end

---For words that a script carries itself: takes them past the mute, `on_speaking` and the chat log.
---It is refused if `to` ignores the speaker.
---@param text string
---@param to? Object|Id
---@return string? words
---@return string? why
function Object:utter(text, to) end

---Heard near the speaker, before speech of any kind reaches anybody.
---`to` is the addressee's id, the party's id or the channel.
---@param speaker Object
---@param text string
---@param kind "say"|"whisper"|"party"|"channel"|"other"
---@param to string?
---@return boolean? cancel
function Property:on_speaking(speaker, text, kind, to) end

---@param speaker Object
---@param text string
function Property:on_said(speaker, text) end

---Sent to an object that has `Listener`.
---@param text string
---@param sender_id Id
---@param name string
function Property:on_whispered(text, sender_id, name) end

---Sent to an object that has `Listener`.
---@param text string
---@param target_id Id
function Property:on_whisper_returned(text, target_id) end

---@return boolean ok
---@return string? why
function Object:found_party() end

---@param guest Object|Id
---@return boolean ok
---@return string? why
function Object:invite(guest) end

---@param inviter? Object|Id
---@return boolean ok
---@return string? why
function Object:join_party(inviter) end

---The inviter is told.
---@param inviter? Object|Id
---@return boolean ok
---@return string? why
function Object:decline_party(inviter) end

---@return boolean ok
---@return string? why
function Object:leave_party() end

---@param text string
---@return boolean ok
---@return string? why
function Object:say_to_party(text) end

---Sent to an object that has `Party`.
---@param inviter_id Id
---@param name string
function Property:on_party_invited(inviter_id, name) end

---Sent to an object that has `Party`.
---@param id string
---@param previous_id string
function Property:on_party_changed(id, previous_id) end

---Sent to an object that has `Party`.
---@param text string
---@param sender_id Id
---@param name string
function Property:on_party_said(text, sender_id, name) end

---Opens a menu for its player, in place of any that is open. With no argument, closes it.
---@param menu? Menu
function Object:menu(menu) end

---Replaces the open menu if that has the same `id`. With nothing but an `id`, closes it.
---@param menu Menu
function Object:update_menu(menu) end

---Adds rows to the character panel, while scripts load.
---@param rows PanelRow[]
function realm.panel(rows) end

---Shows something for a moment, to all who can see the cell.
---@param cue Cue
function Place:cue(cue) end

---The same for its player alone, at its cell.
---@param cue Cue
function Object:cue(cue) end

---Loops a file under `assets/` for its player. With no argument, stops it.
---@param path? string
function Object:music(path) end

---Declares a command, while scripts load. `run` gets one value for each argument. If it returns false
---and a sentence, all that it did is undone, and the player is told that.
---@param verb string
---@param options CommandOptions
---@param run fun(player: Object, ...: any): boolean?
function realm.command(verb, options, run) end

---Gives a command, as its player would type it; but not one that names an account.
---@param line string
---@return boolean ok
---@return string? why
function Object:command(line) end

---A player nearby has given a command. It comes before the declared or standard one of that name.
---@param player Object
---@param verb string
---@param text string
---@param role Role
---@return boolean? dealt_with
function Property:on_command(player, verb, text, role) end

---As in "iron key" or "coin".
---@return string
function Object:name() end

---As in "the iron key" or "10 coins".
---@return string
function Object:the() end

---As in "3 iron keys". By default the count is that of its stack, or 1.
---@param count? integer
---@return string
function Object:counted(count) end

---Starts "primary", "secondary", "use" or an interaction by its name, and runs its first steps. A
---hold of -1 lasts until `release`.
---@param what string
---@param target? Object
---@param hold_ms? integer
---@return string? chain
---@return string? why
function Object:interact(what, target, hold_ms) end

---Like `interact`, but it waits its turn.
---@param what string
---@param target? Object
---@param hold_ms? integer
---@return string? chain
---@return string? why
function Object:queue_interaction(what, target, hold_ms) end

---@param what string
---@param target? Object
---@return boolean ok
---@return string? why
function Object:can_interact(what, target) end

---Lets go of one type, or of all.
---@param type? string
function Object:release(type) end

---By a chain's id, a type or a name. It says whether there was any.
---@param which string
---@return boolean any
function Object:cancel_interaction(which) end

---Cancels all but what held and equipped items run, and forgets the cooldowns.
function Object:clear_interactions() end

---What it is doing, and what it has queued.
---@return { chain: string, name: string, type: string, queued: boolean, counter: integer, index: integer }[]
function Object:interactions() end

---What the interactions that this item offers do.
---@return { type: string, label: string, lines: string[] }[]
function Object:tooltips() end

---A `script` step of an interaction.
---@param name string
---@param actor Object
---@param target Object?
---@return boolean? fails
function Property:on_interaction(name, actor, target) end

---Heard near the actor.
---@param actor Object
---@param name string
---@param how "finished"|"failed"|"cancelled"|"lapsed"
---@param chain string
function Property:on_interaction_ended(actor, name, how, chain) end

---Declares a test. It gets a fresh realm.
---@param name string
---@param body fun()
function test(name, body) end

---Fails unless they are equal; tables by their contents.
---@param actual any
---@param expected any
function expect(actual, expected) end

---Only in tests. Steps north, south, east or west, as in "nnee", and stops at a refusal.
---For a diagonal step, use `command("ne")`.
---@param directions string
---@return boolean ok
---@return string? why
---@return string? property
---@return Object? object
function Object:walk(directions) end

---Only in tests. Takes a shortest path.
---@param place Where
---@return boolean ok
---@return string? why
---@return string? property
---@return Object? object
function Object:walk_to(place) end

---Only in tests. The name of the dungeon that it is in.
---@return string? name
function Object:dungeon() end

---Only in tests. Its player leaves, and it is parked.
function Object:log_out() end

---Only in tests. Its player comes back.
function Object:log_in() end

---Only in tests.
---@param role "player"|"builder"|"admin"
function Object:set_role(role) end

---Only in tests. Picks from its player's menu, by label or number.
---@param choice string|integer
---@return boolean ok
---@return string? why
function Object:choose(choice) end

---Only in tests. Gives the amount or the line that its player's menu asks for. With nothing, it cancels.
---@param entry? string|integer
---@return boolean ok
---@return string? why
function Object:answer(entry) end

---Makes a fake player, as `[players]` in `realm.toml` says.
---@param name? string
---@param place? Place
---@return Object
function world.player(name, place) end

---A cell. In place of the numbers it takes the name of a `Marker`.
---@overload fun(dungeon: string, marker: string): Place
---@param dungeon string
---@param x integer
---@param y integer
---@param z? integer
---@return Place
function world.place(dungeon, x, y, z) end

---@param prototype string
---@param place Place|Object
---@param overrides? table<string, table|boolean>
---@return Object
function world.spawn(prototype, place, overrides) end

---@param name string
---@return Object
function world.service(name) end

---The first instance, which must be there.
---@param dungeon string
---@param prototype string
---@return Object
function world.find(dungeon, prototype) end

---@param dungeon string
---@param prototype string
---@return Object[]
function world.all(dungeon, prototype) end

---@param id Id
---@return Object
function world.object(id) end

---The table `realm`, as scripts there have it.
---@param dungeon string
---@return Realm
function world.realm(dungeon) end

---@return string[] names
function world.dungeons() end

---Runs the realm for that long, as fast as it can.
---@param ms number
function world.wait(ms) end

---Saves, stays down that long, and boots again.
---@param downtime_ms? number
function world.restart(downtime_ms) end

---Restarts without saving, so the last moments are lost.
---@param downtime_ms? number
function world.crash(downtime_ms) end

---The lines that it has been told since the last call.
---@param object Object
---@return string
function world.told(object) end

---Its open menu: `title`, `text`, `id`, `amount`, `line`, and as a list the choices.
---@param player Object
---@return table? menu
function world.menu(player) end

---The rows of its panel by their labels, and `hotbar`.
---@param player Object
---@return table rows
function world.panel(player) end

---The cues that it has been shown since the last call.
---@param player Object
---@return table[] cues
function world.cues(player) end

---What `realm.emit` and sweeps have sent since the last call.
---@return { kind: string, json: string }[]
function world.emitted() end

---The handlers that have failed since the last call. Taking them excuses them.
---@return string[]
function world.failures() end
