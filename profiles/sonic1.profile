; Built in, as `--game sonic1`. docs/games/sonic-1.md says what it was checked against.
[profile]
format = 2
name = Sonic the Hedgehog
platform = mega-drive
free = 0x68c3e-0x6a2bf of 0 ; the padding between the layouts
grow = 0x80000-0x3fffff

[release]
name = Sonic the Hedgehog (REV01)
match = 0x180 "GM 00004049-01"

[release]
name = Sonic the Hedgehog (REV00)
match = 0x180 "GM 00001009-00"
supported = no

; A zone's header has pointers to tiles (which the game ignores), blocks and chunks, and ends with
; the number of its palette. The seventh header is the ending's, which uses Green Hill's data, as
; the title screen's code does.
[table blocks]
let headers = 0x1dd16
let has-headers = occurs "0001dd16" && u16[0x3050] == 0x41f9 && u16[0x305e] == 0x41f9
require = has-headers "the game's code is not where it should be and so a pointer may be unknown"
pointers = headers + 5
also = headers + 5 for 6, 0x3053
pointer-size = 3
stride = 16
count = 6
names = Green Hill, Labyrinth, Marble, Star Light, Spring Yard, Scrap Brain
path = zones/*/blocks
shared = link
reuse = self
codec = enigma
holds = blocks
max-size = 0x1800

[table chunks]
require = has-headers "the game's code is not where it should be and so a pointer may be unknown"
pointers = headers + 9
also = headers + 9 for 6, 0x3061
pointer-size = 3
stride = 16
slots = blocks
path = zones/*/chunks
shared = link
reuse = self
codec = kosinski
holds = blocks
block = 16x16
entry = number 0x3ff, flip-x 0x800, flip-y 0x1000
max-size = 0xa400

; The game loads tiles from lists: a count, then a pointer and a video address for each stream.
; A header's first byte picks its list, and the ending has list 28. Other art follows a zone's
; tiles in video memory, so there can be no more of them.
[table tiles]
let lists = 0x1dd86
let list = lists + u16[lists + 2 * u8[headers + 16 * slot]]
let ending-list = lists + u16[lists + 2 * 28]
let has-lists = occurs "0001dd86" && u16[0x30cc] == 0x41f9 && u16[ending-list + 6] == 0
require = has-lists && u16[list + 6] == 0 "its list of graphics does not begin with the zone's tiles"
pointers = list + 3
also = headers + 1 + 16 * slot for 0-6, ending-list + 3, 0x30cf
pointer-size = 3
slots = blocks
path = zones/*/tiles
shared = link
reuse = self
codec = nemesis
holds = tiles
resize = no

[table green-hill-tiles]
let second = lists + u16[lists + 2 * u8[headers]] + 8
require = has-lists && u16[second + 4] == 0x1cd * 32 "Green Hill's list of graphics does not have it second"
pointers = second + 1
also = headers + 1 + 16 * slot for 0-6, ending-list + 9
pointer-size = 3
path = zones/00-green-hill/more-tiles
reuse = self
codec = nemesis
holds = tiles
resize = no

; The shape of each block. Nothing gives the lengths, but each list ends where the next begins.
[table collision]
require = ptr[0x4102] == 0x64a00 && ptr[0x4116] == 0x651da "the lists have moved and their lengths are unknown"
pointers = 0x4102
slots = blocks
path = zones/*/collision
move = no
size = slot < 5 ? ptr[0x4106 + 4 * slot] - ptr[0x4102 + 4 * slot] : 600
max-size = 0x400

[table angles]
require = occurs "00062900"
data = 0x62900
size = 0x100
path = collision/angles

[table heights]
require = occurs "00062a00"
data = 0x62a00
size = 0x1000
path = collision/heights

[table widths]
require = occurs "00063a00"
data = 0x63a00
size = 0x1000
path = collision/widths

; Each pointer is followed by the palette's place in RAM, and its length in fours less one.
[table palettes]
let palette = 0x2160 + 8 * slot
require = u8[palette + 4] == 0xfb "this entry of the table at 0x2160 does not name the palette's RAM"
pointers = 0x2160
stride = 8
count = 20
names = Sega, Title, Level select, Sonic, Green Hill, Labyrinth, Marble, Star Light, Spring Yard,
        Scrap Brain 1, Special stage, Labyrinth underwater, Scrap Brain 3, Scrap Brain 3 underwater,
        Scrap Brain 2, Sonic underwater, Sonic in Scrap Brain 3, Results, Continue, Ending
shared = link
move = no
holds = colours
size = 4 * (u16[palette + 6] + 1)
max-size = 0x80

; Each act has three slots: its foreground, its background and one that the game never reads.
; Scrap Brain 3 is stored as Labyrinth's fourth act. Most unused slots lead to a layout of one cell.
; Those lie between the others, so they are listed too, or a repack could not move them aside.
[table layouts]
require = occurs "00068b96" "the game's code no longer names the table of layouts at 0x68b96",
          slot != 72 "it says that it has three rows but only two are stored before other data"
pointers = 0x68b96
also = 0x68b96 for 75-76 ; the ending's second act
pointer-size = 2
signed = yes
base = 0x68b96
count = 74
names = Green Hill 1, Green Hill 1 back, , Green Hill 2, Green Hill 2 back, ,
        Green Hill 3, Green Hill 3 back, , , , ,
        Labyrinth 1, Labyrinth 1 back, , Labyrinth 2, Labyrinth 2 back, ,
        Labyrinth 3, Labyrinth 3 back, , Scrap Brain 3, Scrap Brain 3 back, ,
        Marble 1, Marble 1 back, , Marble 2, Marble 2 back, ,
        Marble 3, Marble 3 back, , , , ,
        Star Light 1, Star Light 1 back, , Star Light 2, Star Light 2 back, ,
        Star Light 3, Star Light 3 back, , , , ,
        Spring Yard 1, Spring Yard 1 back, , Spring Yard 2, Spring Yard 2 back, ,
        Spring Yard 3, Spring Yard 3 back, , , , ,
        Scrap Brain 1, Scrap Brain 1 back, , Scrap Brain 2, Scrap Brain 2 back, ,
        Final, Final back, , , , ,
        Ending, Ending back
shared = link
align = 1
reuse = pool
repack = yes
grid = stored 1
less-one = yes
max-size = 514
limit = width <= 64 && height <= 8 "a layout has at most 64x8 chunks"

[table special-stages]
pointers = 0x1be02
count = 6
reuse = self
codec = enigma
grid = 64x64

; A cell's top bit marks a loop, and chunks count from 1.
[art]
grids = layouts
let zone = slot / 12 % 6
let act = slot / 3
let zone-palette = palettes[act == 7 ? 12 : act == 21 || act == 22 ? 14 : u8[headers + 16 * zone + 15]]
number = 0x7f
tiles = tiles[zone], green-hill-tiles at 0x1cd if zone == 0
blocks = blocks[zone]
chunks = chunks[zone] at 1
colours = palettes[3], zone-palette at 16, zone-palette from 16 count 1 ; the last is the backdrop
shrink = 2
