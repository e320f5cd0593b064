[profile]
format = 1
platform = snes-hirom
match = 0xffd5 31 05, 0xffd8 01 01 ; Super Mario Kart's board and save memory, and the US region
grow = 0x80000-0xfffff
[table maps]
pointers = via 0x1e749
count = 24
codec = lz5, lz5
inner-size = 0x3000
grid = 128x128
path = tracks/*/map
names = Mario Circuit 3, Ghost Valley 2, Donut Plains 2, Bowser Castle 2, Vanilla Lake 2, Rainbow Road, Koopa Beach 2, Mario Circuit 1,
        Ghost Valley 3, Bowser Castle 3, Choco Island 2, Donut Plains 3, Vanilla Lake 1, Koopa Beach 1, Mario Circuit 4, Mario Circuit 2,
        Ghost Valley 1, Bowser Castle 1, Choco Island 1, Donut Plains 1, Battle Course 3, Battle Course 4, Battle Course 1, Battle Course 2
