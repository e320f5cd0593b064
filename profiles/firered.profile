; Built in, as `--game firered`. docs/games/pokemon.md says what it was checked against.
[profile]
format = 2
name = Pokemon FireRed and LeafGreen
platform = gba
free = 0x720000-0xcfffff of 0xff min-run 0x8000
grow = 0x1000000-0x1ffffff

; `operand` is where the game's code names its table of layouts, and `stock` is where that was.
[release]
name = Pokemon FireRed (English, 1.0)
match = 0xac "BPRE", 0xbc 00
let operand = 0x55194
let stock = 0x34eb8c

[release]
name = Pokemon FireRed (English, 1.1)
match = 0xac "BPRE", 0xbc 01
let operand = 0x551a8
let stock = 0x34ebfc

[release]
name = Pokemon LeafGreen (English, 1.0)
match = 0xac "BPGE", 0xbc 00
let operand = 0x55194
let stock = 0x34eb6c

[release]
name = Pokemon LeafGreen (English, 1.1)
match = 0xac "BPGE", 0xbc 01
let operand = 0x551a8
let stock = 0x34ebdc

[release]
name = Pokemon FireRed in another language or revision
match = 0xac "BPR"
supported = no

[release]
name = Pokemon LeafGreen in another language or revision
match = 0xac "BPG"
supported = no

; A layout is its width and height, then pointers to its border, its cells and two tilesets, and
; last the border's size. Map headers lead to layouts too, so those never move. A hack that has
; moved the table may have added slots to the game's 383.
[table size]
let layout = ptr[ptr[operand] + 4 * slot]
let is-layout = u32[layout] < 0x400 && u32[layout + 4] < 0x400 && ptr[layout + 12] && ptr[layout + 16]
count = 1000
when = slot < 383 || (ptr[operand] != stock && is-layout)
data = layout
path = maps/*/size
holds = size
fields = width 4, height 4
limit = (width + 15) * (height + 14) <= 10240 "the game needs (width + 15) x (height + 14) to be at most 10240"

[table maps]
slots = size
pointers = layout + 12
path = maps/*/map
reuse = self
grid = size
cell = 2

[table border-size]
slots = size
when = u8[layout + 24] && u8[layout + 25]
data = layout + 24
path = maps/*/border-size
holds = size
fields = width, height

[table borders]
slots = border-size
pointers = layout + 8
path = maps/*/border
reuse = self
grid = border-size
cell = 2
max-size = 0x800

; A tileset is named by the offset of its record: two flags (packed, secondary), then pointers to
; its tiles, palettes, metatiles, code and attributes.
[table palettes]
slots = ptr[layout + 16] for size, ptr[layout + 20] for size
numbers = hex
pointers = slot + 8
path = tilesets/*/palettes
shared = link
holds = colours
size = 0x200

[table tiles]
slots = palettes
when = u8[slot]
pointers = slot + 4
path = tilesets/*/tiles
shared = link
reuse = self
codec = gba-lz77
holds = tiles
max-size = 0x8000

; Nothing gives the length of raw tiles, or of metatiles. In the game as shipped, the palettes
; follow the one, and the attributes the other.
[table raw-tiles]
let most = u8[slot + 1] ? 384 : 640
let gap = ptr[slot + 8] - ptr[slot + 4]
slots = palettes
when = !u8[slot]
require = gap >= 32 * most "its length is unknown"
pointers = slot + 4
path = tilesets/*/raw-tiles
shared = link
move = no
holds = tiles
size = 32 * most
max-size = 0x5000

[table metatiles]
let span = ptr[slot + 20] - ptr[slot + 12]
let is-counted = span > 0 && span <= 0x2800 && span % 16 == 0
let metatile-count = is-counted ? span / 16 : most
slots = palettes
require = is-counted "its attributes do not follow it and so its length is unknown"
pointers = slot + 12
path = tilesets/*/metatiles
shared = link
move = no
holds = blocks
layers = 2
size = 16 * metatile-count
max-size = 0x2800

[table attributes]
slots = palettes
require = is-counted "it does not follow its metatiles and so its length is unknown"
pointers = slot + 20
path = tilesets/*/attributes
shared = link
move = no
fields = attributes 4
size = 4 * metatile-count
max-size = 0xa00

[art]
grids = maps, borders
let primary = ptr[layout + 16]
let secondary = ptr[layout + 20]
number = 0x3ff
flags = movement 0xfc00
tiles = tiles[primary] count 640, raw-tiles[primary], tiles[secondary] at 640, raw-tiles[secondary] at 640
blocks = metatiles[primary], metatiles[secondary] at 640
colours = palettes[primary] from 1 at 1 count 111, palettes[secondary] from 112 at 112 count 96
