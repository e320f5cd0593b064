; Built in, as `--game sonic2`. docs/games/sonic-2.md says what it was checked against.
[profile]
format = 2
name = Sonic the Hedgehog 2
platform = mega-drive
match = 0x180 "GM 00001051-"
free = 0x45ac4-0x49713 of 0 ; the padding between the layouts
grow = 0x100000-0x1fffff

[release]
name = Sonic the Hedgehog 2 (REV01)
match = 0x18c "01"

[release]
name = Sonic the Hedgehog 2 (REV00)
match = 0x18c "00"
supported = no

[release]
name = Sonic the Hedgehog 2 (REV02)
match = 0x18c "02"
supported = no

; A zone has three pointers, each below a byte of its own: tiles, blocks and chunks. The five
; zones that were cut from the game lead to the others' data, and follow it when it moves. Hidden
; Palace's three all lead to Oil Ocean's blocks, which are no tiles or chunks.
[table tiles]
let zones = 0x42594
let has-art = u24[zones + 12 * slot + 1] != u24[zones + 12 * slot + 9]
let has-zones = occurs "00042594"
require = has-zones "the game's code no longer names the table of zones at 0x42594"
pointers = zones + 1
also = zones + 1 + (has-art ? 12 * slot : 0) for 0-16
pointer-size = 3
stride = 12
slots = 0, 4-7, 10-16
numbers = hex
names = Emerald Hill, Metropolis, Metropolis 3, Wing Fortress, Hill Top, Oil Ocean, Mystic Cave,
        Casino Night, Chemical Plant, Death Egg, Aquatic Ruin, Sky Chase
path = zones/*/tiles
shared = link
reuse = self
codec = kosinski
holds = tiles
max-size = 0x8000

[table blocks]
require = has-zones "the game's code no longer names the table of zones at 0x42594"
pointers = zones + 5
also = zones + 5 for 0-16
pointer-size = 3
stride = 12
slots = tiles
path = zones/*/blocks
shared = link
reuse = self
codec = kosinski
holds = blocks
max-size = 0x1900 ; the buffer has 0x1800, but Aquatic Ruin has always run over

[table chunks]
require = has-zones "the game's code no longer names the table of zones at 0x42594"
pointers = zones + 9
also = zones + 9 + (has-art ? 12 * slot : 0) for 0-16
pointer-size = 3
stride = 12
slots = tiles
path = zones/*/chunks
shared = link
reuse = self
codec = kosinski
holds = blocks
block = 8x8
entry = number 0x3ff, flip-x 0x400, flip-y 0x800
size = 0x8000

; The shape of each block, on either of two paths. Slots 17 to 33 are the second path's table,
; which follows the first, and in three zones both paths have one stream.
[table collision]
pointers = 0x49e8
also = 0x49e8 for 0-33
slots = 0, 4-7, 10-17, 21-24, 27-33
names = Emerald Hill a, Metropolis a, Metropolis 3 a, Wing Fortress a, Hill Top a, Oil Ocean a,
        Mystic Cave a, Casino Night a, Chemical Plant a, Death Egg a, Aquatic Ruin a, Sky Chase a,
        Emerald Hill b, Metropolis b, Metropolis 3 b, Wing Fortress b, Hill Top b, Oil Ocean b,
        Mystic Cave b, Casino Night b, Chemical Plant b, Death Egg b, Aquatic Ruin b, Sky Chase b
shared = link
reuse = self
codec = kosinski
size = 0x300

[table angles]
require = occurs "00042d50"
data = 0x42d50
size = 0x100
path = collision/angles

[table heights]
require = occurs "00042e50"
data = 0x42e50
size = 0x1000
path = collision/heights

[table widths]
require = occurs "00043e50"
data = 0x43e50
size = 0x1000
path = collision/widths

; Two zones lay a second stream over another zone's. Each pointer is the operand of a `lea`, next
; to the `lea` of the place in RAM that the stream unpacks to.
[table hill-top-tiles]
pointers = find "41f9 ???????? 43f9 ffff3f80" + 2
path = zones/07-hill-top/own-tiles
reuse = self
codec = kosinski
holds = tiles
max-size = 0x4080
resize = no

[table hill-top-blocks]
pointers = find "43f8 9980 41f9" + 6
path = zones/07-hill-top/own-blocks
reuse = self
codec = kosinski
holds = blocks
max-size = 0xf80

[table wing-fortress-tiles]
pointers = find "41f9 ???????? 43f9 ffff60e0" + 2
path = zones/06-wing-fortress/own-tiles
reuse = self
codec = kosinski
holds = tiles
max-size = 0x1f20
resize = no

; Each pointer is followed by the palette's place in RAM, and its length in fours less one.
[table palettes]
let palette = 0x2782 + 8 * slot
require = u8[palette + 4] == 0xfb "this entry of the table at 0x2782 does not name the palette's RAM"
pointers = 0x2782
stride = 8
count = 40
names = Sega, Title, , Sonic, Emerald Hill, , , , Metropolis, Metropolis 3, Wing Fortress, Hill Top,
        , , Oil Ocean, Mystic Cave, Casino Night, Chemical Plant, Death Egg, Aquatic Ruin, Sky Chase,
        , Chemical Plant underwater, Aquatic Ruin underwater, Special stage, Mystic Cave boss,
        Casino Night boss, Special 1, Special 2, Special 3, Special 4, Special 5, Special 6, Special 7,
        Versus 1, Versus 2, Versus 3, Oil Ocean boss, Menu, Results
shared = link
move = no
holds = colours
size = 4 * (u16[palette + 6] + 1)
max-size = 0x80

; The slot is twice the zone, plus the act. A row is 128 chunks of foreground, then 128 of background.
[table layouts]
require = occurs "41f9 00045a80" "the game's code no longer names the table of layouts at 0x45a80"
pointers = 0x45a80
also = 0x45a80 for 0-33
pointer-size = 2
base = 0x45a80
slots = 0, 1, 8-10, 12, 14, 15, 20-28, 30-32
names = Emerald Hill 1, Emerald Hill 2, Metropolis 1, Metropolis 2, Metropolis 3, Wing Fortress,
        Hill Top 1, Hill Top 2, Oil Ocean 1, Oil Ocean 2, Mystic Cave 1, Mystic Cave 2,
        Casino Night 1, Casino Night 2, Chemical Plant 1, Chemical Plant 2, Death Egg,
        Aquatic Ruin 1, Aquatic Ruin 2, Sky Chase
align = 1
reuse = pool
repack = yes
codec = kosinski
grid = 256x16

[art]
grids = layouts
let zone = slot / 2
let zone-palette = palettes[u8[zones + 12 * zone + 8]]
tiles = tiles[zone], hill-top-tiles at 0x1fc if zone == 7, wing-fortress-tiles at 0x307 if zone == 6
blocks = blocks[zone], hill-top-blocks at 0x130 if zone == 7
chunks = chunks[zone]
colours = palettes[3], zone-palette at 16, zone-palette from 16 count 1 ; the last is the backdrop
shrink = 2
