; Built in, as `--game dragon`. docs/games/dragons-castle.md says what it was checked against.
[profile]
format = 2
name = Dragon's Castle
platform = mega-drive
match = 0x180 "GM EXA-0001-00", 0x120 "DRAGON'S CASTLE"
grow = 0x2ae5c-0x3fffff

; Every build has the same header, so this one is known by the `lea` before each pointer in its code.
[release]
name = Dragon's Castle (the build of 175,708 bytes)
match = 0xa08 4df9, 0xb54 4df9, 0x29de 4df9, 0x2b70 4df9, 0x2ba6 4df9, 0x2bdc 4df9, 0x3028 41f9,
        0x3170 43f9, 0x3a18 4df9, 0x41d4 4df9

[release]
name = another build of Dragon's Castle
match = 0x100 "SEGA"
supported = no

; A stage is one record, so its parts move together.
[table stages]
pointers = via 0x302a
count = 91
names = Entrance 1, Entrance 2, Entrance 3, Entrance 4, Basement 1, Basement 2, Basement 3,
        Basement 4, Basement 5, Basement 5a, Basement 5b, Hall 1, Hall 2, Hall 3, Hall 4, Hall 4b,
        Hall 5, Hall outside, Elevator 1, Elevator 2, Elevator 3, Elevator 4, Library 0, Library 1,
        Library 2, Library 3, Prison 1, Prison 2, Prison 3, Prison 4, Prison 5, Shrine 0, Shrine 1,
        Shrine 2, Tower 1, Tower 2, Tower 3, Tower 4, Tower 5, Lava 1, Lava 2, Lava 2b, Lava 3,
        Lava 4, Wall 1, Wall 2, Wall 3, Wall 4, Wall 5, Wall 6, Rest 0, Rest 1, Rest 2, Rest 3,
        Rest 4, Rest 5, Rest 6, Platforms 1, Platforms 2, Platforms 3, Platforms 4, Platforms 5,
        Platforms 6, Rooftop start, Rooftop 1, Rooftop 1b, Rooftop 2, Rooftop 2b, Rooftop 3,
        Rooftop 3b, Rooftop 4, Rooftop end, Maze 1, Maze 2, Maze 2a, Maze 2b, Maze 2c, Maze 3,
        Maze 3a, Maze 3b, Maze 4, Mirror 1, Mirror 2, Dragon tower 7, Dragon tower 6,
        Dragon tower 5, Dragon tower 4, Dragon tower 3, Dragon tower 2, Dragon tower 1, Final boss
reuse = pool

[part name]
size = 16

[part size]
holds = size
fields = width, height
limit = width >= 10 && height >= 7 "a stage must fill the screen: make it at least 10x7"

; The game finds a cell by a signed 16-bit offset.
[part map]
grid = size
max-size = 0x7fff
limit = cell < 98 "the game has only blocks 0 to 97"

[part collision]
grid = size
max-size = 0x7fff

[part start]
holds = objects
fields = x 2, y 2

[part palettes]
fields = row-0 4, row-1 4, row-2 4, row-3 4

[part graphics]
hidden = yes
size = 4

; The gap is two pointers to the code that draws the background.
[part settings]
fields = graphics-tiles 2, - 8, water-level 2

[part objects]
holds = objects
fields = argument, kind, x 2, y 2
end-mark = 00 00
limit = count <= 64 "the game has room for 64 objects",
        kind >= 1 && kind <= 48 "the game has only kinds 1 to 48"
kinds = , slope, red potion, yellow potion, cross, key, magic hitbox, magic star, magic puff,
        debris, door, locked door, end, platform, fragile platform, rising platform,
        falling platform, left turning platform, right turning platform, swinging platform,
        platform spawner, spikeball, stray spikeball, pendulum spikeball, swinging spikeball, ghost,
        woken ghost, spider, piranha, jumping piranha, dying piranha, knight, chain base,
        horizontal chain, vertical chain, stray link, soul, fish, rising lava, lava flood,
        moving wall, reflection, double, broom, camera limit, cogwheel, lava burst, lava break,
        lava fall

[table tileset]
pointers = 0x2b72
also = 0xa0a
path = graphics/tileset
reuse = self
codec = lzss
lzss-distance-bias = 3
resize = no
holds = tiles

[table in-game]
pointers = 0x2ba8
path = graphics/in-game
reuse = self
codec = lzss
lzss-distance-bias = 3
resize = no
holds = tiles

[table enemies]
pointers = 0x2bde
path = graphics/enemies
reuse = self
codec = lzss
lzss-distance-bias = 3
resize = no
holds = tiles

[table font]
pointers = 0xb56
path = graphics/font
reuse = self
codec = lzss
lzss-distance-bias = 3
resize = no
holds = tiles

; These two begin with a tilemap, and have their tiles behind it.
[table fog]
pointers = 0x3a1a
path = graphics/fog
reuse = self
codec = lzss
lzss-distance-bias = 3
resize = no
max-size = 0x2000

[table rooftop]
pointers = 0x41d6
path = graphics/rooftop
reuse = self
codec = lzss
lzss-distance-bias = 3
resize = no
max-size = 0x2000

; Each of these is named by several stages.
[table cogwheel]
pointers = graphics[12]
also = graphics[slot] for stages
path = graphics/cogwheel
reuse = self
codec = lzss
lzss-distance-bias = 3
resize = no
holds = tiles

[table lava]
pointers = graphics[39]
also = graphics[slot] for stages
path = graphics/lava
reuse = self
codec = lzss
lzss-distance-bias = 3
resize = no
holds = tiles

[table portrait]
pointers = graphics[56]
also = graphics[slot] for stages
path = graphics/portrait
reuse = self
codec = lzss
lzss-distance-bias = 3
resize = no
holds = tiles

[table candle]
require = occurs "00010514"
data = 0x10514
size = 0x200
path = graphics/candle
holds = tiles

[table chain]
require = occurs "00010714"
data = 0x10714
size = 0x80
path = graphics/chain
holds = tiles

[table blocks]
pointers = 0x3172
move = no
holds = blocks
block = 4x4
size = 3136

; All the palettes that stages use. They lie end to end, and some are shorter than a row.
[table colours]
require = ptr[palettes[0]] >= 0x74aa && ptr[palettes[0]] < 0x7636
data = 0x74aa
size = 0x18c
path = palettes
holds = colours

[art]
grids = map
flags = collision
tiles = tileset at 51, candle count 4 at 229, chain at 233, portrait at 745
blocks = blocks
colours = colours from (ptr[palettes[slot]] - colours) / 2 count 16,
          colours from (ptr[palettes[slot] + 4] - colours) / 2 count 16 at 16,
          colours from (ptr[palettes[slot] + 8] - colours) / 2 count 16 at 32,
          colours from (ptr[palettes[slot] + 12] - colours) / 2 count 16 at 48
objects = objects[slot], start[slot]

[art]
tiles = in-game, enemies, font, cogwheel, lava
colours = colours count 32
