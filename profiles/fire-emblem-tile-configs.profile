[profile]
format = 1
name = Fire Emblem: The Sacred Stones (US), tile configs
platform = gba
match = 0xac "BE8E"
grow = 0x1000000-0x1ffffff

[table tile-configs]
pointers = via 0x19900
count = 236
mixed = yes ; the list also holds maps, tilesets, palettes and events
null = 0
numbers = hex
codec = gba-lz77
size = 0x2400
