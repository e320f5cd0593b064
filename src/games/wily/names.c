#include "cartfs/games/wily/names.h"

#include <glib.h>

#define NAME_IN(names, id) ((id) < G_N_ELEMENTS(names) ? (names)[id] : NULL)

bool cfs_wily_stage_exists(uint32_t id)
{
    /* The four Doc Robot stages and Break Man, in an order that nobody has published. */
    return cfs_wily_stage_slug(id) || (id >= 0x30 && id <= 0x34);
}

const char *cfs_wily_stage_slug(uint32_t id)
{
    static const char *const names[] = {
        [0x00] = "cut-man",    [0x01] = "guts-man",   [0x02] = "ice-man",    [0x03] = "bomb-man",
        [0x04] = "fire-man",   [0x05] = "elec-man",   [0x06] = "mm1-wily-1", [0x07] = "mm1-wily-2",
        [0x08] = "mm1-wily-3", [0x09] = "mm1-wily-4", [0x14] = "bubble-man", [0x15] = "air-man",
        [0x16] = "quick-man",  [0x17] = "heat-man",   [0x18] = "wood-man",   [0x19] = "metal-man",
        [0x1A] = "flash-man",  [0x1B] = "crash-man",  [0x1C] = "mm2-wily-1", [0x1D] = "mm2-wily-2",
        [0x1E] = "mm2-wily-3", [0x1F] = "mm2-wily-4", [0x20] = "mm2-wily-5", [0x21] = "mm2-wily-6",
        [0x28] = "spark-man",  [0x29] = "snake-man",  [0x2A] = "needle-man", [0x2B] = "hard-man",
        [0x2C] = "top-man",    [0x2D] = "gemini-man", [0x2E] = "magnet-man", [0x2F] = "shadow-man",
        [0x35] = "mm3-wily-1", [0x36] = "mm3-wily-2", [0x37] = "mm3-wily-3", [0x38] = "mm3-wily-4",
        [0x39] = "mm3-wily-5", [0x3A] = "mm3-wily-6",
    };
    return NAME_IN(names, id);
}

const char *cfs_wily_enemy_name(uint32_t id)
{
    static const char *const names[] = {
        [0x01] = "Metool",
        [0x02] = "Cut Man flier",
        [0x08] = "Suzy",
        [0x14] = "Ice Man",
        [0x15] = "Bomb Man",
        [0x16] = "Fire Man",
        [0x17] = "Elec Man",
        [0x18] = "Cut Man",
        [0x19] = "Guts Man",
        [0x1A] = "Yellow Devil",
        [0x1B] = "Wily Machine 1",
        [0x1C] = "stationary Metool",
        [0x1D] = "MM1 bubble boss",
        [0x1E] = "Copy Robot",
        [0x1F] = "Super Arm block",
        [0x20] = "Elec Man beam",
        [0x28] = "Pipi",
        [0x30] = "Press",
        [0x38] = "Atomic Chicken",
        [0x40] = "large fish",
        [0x41] = "Air Man",
        [0x42] = "Crash Man",
        [0x43] = "Metal Man",
        [0x44] = "Wood Man",
        [0x45] = "Flash Man",
        [0x46] = "Quick Man",
        [0x47] = "Bubble Man",
        [0x48] = "Heat Man",
        [0x49] = "Mecha Dragon",
        [0x4A] = "Picopico-kun",
        [0x4B] = "Guts Tank",
        [0x4C] = "Boobeam Trap",
        [0x4D] = "Wily Machine 2",
        [0x4E] = "Alien",
        [0x50] = "Hammer Joe",
        [0x58] = "Top Fiend",
        [0x60] = "Metool",
        [0x69] = "Sparky",
        [0x70] = "Nitron",
        [0x74] = "Hard Man",
        [0x75] = "Top Man",
        [0x76] = "Snake Man",
        [0x77] = "Magnet Man",
        [0x78] = "Spark Man",
        [0x79] = "Shadow Man",
        [0x7A] = "Needle Man",
        [0x7B] = "Gemini Man",
        [0x7C] = "Doc Robot (Metal)",
        [0x80] = "Wily Machine 3",
        [0x84] = "vanishing blocks",
        [0x88] = "platform",
        [0x90] = "splitting platform",
        [0x98] = "Quick Man laser",
        [0xA7] = "Doc Robot (Heat)",
        [0xA8] = "Doc Robot (Quick)",
        [0xA9] = "Doc Robot (Air)",
        [0xAA] = "Doc Robot (Crash)",
        [0xAB] = "Doc Robot (Flash)",
        [0xAC] = "Doc Robot (Bubble)",
        [0xAD] = "Doc Robot (Wood)",
        [0xB0] = "Metool",
        [0xB8] = "Buster Rod G",
        [0xB9] = "Mega Water S",
    };
    return NAME_IN(names, id);
}

bool cfs_wily_is_boss(uint32_t id)
{
    static const struct {
        uint8_t first, last;
    } bosses[] = {{0x14, 0x1B}, {0x1D, 0x1E}, {0x41, 0x4E}, {0x74, 0x7C},
                  {0x80, 0x80}, {0xA7, 0xAD}, {0xB8, 0xB9}};
    for (size_t i = 0; i < G_N_ELEMENTS(bosses); i++) {
        if (id >= bosses[i].first && id <= bosses[i].last) {
            return true;
        }
    }
    return false;
}

const char *cfs_wily_item_name(uint32_t id)
{
    return id == 0x01 ? "small health" : NULL;
}

const char *cfs_wily_track_name(uint32_t number)
{
    static const char *const names[] = {
        [0x00] = "Cut Man",          [0x01] = "Guts Man",        [0x02] = "Ice Man",
        [0x03] = "Bomb Man",         [0x04] = "Fire Man",        [0x05] = "Elec Man",
        [0x06] = "MM1 Wily 1",       [0x07] = "MM1 Wily 2",      [0x08] = "MM1 stage select",
        [0x09] = "MM1 start",        [0x0A] = "MM1 boss",        [0x0B] = "MM1 clear",
        [0x0C] = "MM1 game over",    [0x0D] = "MM1 Wily boss",   [0x0E] = "MM1 ending",
        [0x0F] = "MM2 opening",      [0x10] = "MM2 title",       [0x11] = "MM2 password",
        [0x12] = "MM2 start",        [0x13] = "MM2 clear",       [0x14] = "Bubble Man",
        [0x15] = "Air Man",          [0x16] = "Quick Man",       [0x17] = "Heat Man",
        [0x18] = "Wood Man",         [0x19] = "Metal Man",       [0x1A] = "Flash Man",
        [0x1B] = "Crash Man",        [0x1C] = "MM2 Wily 1",      [0x1D] = "MM2 Wily 2",
        [0x1E] = "MM2 stage select", [0x1F] = "MM2 game over",   [0x20] = "MM2 Wily map",
        [0x21] = "MM2 boss",         [0x22] = "MM2 all clear",   [0x23] = "MM2 new weapon",
        [0x24] = "MM2 ending",       [0x25] = "MM2 credits",     [0x26] = "MM3 title",
        [0x27] = "MM3 whistle",      [0x28] = "Spark Man",       [0x29] = "Snake Man",
        [0x2A] = "Needle Man",       [0x2B] = "Hard Man",        [0x2C] = "Top Man",
        [0x2D] = "Gemini Man",       [0x2E] = "Magnet Man",      [0x2F] = "Shadow Man",
        [0x30] = "MM3 Wily 1",       [0x31] = "MM3 Wily 2",      [0x32] = "MM3 Wily 3",
        [0x33] = "MM3 stage select", [0x34] = "MM3 start",       [0x35] = "MM3 password",
        [0x36] = "MM3 new weapon",   [0x37] = "MM3 boss",        [0x38] = "MM3 clear",
        [0x39] = "MM3 ending",       [0x3A] = "MM3 Wily map",    [0x3B] = "MM3 Wily boss",
        [0x3C] = "MM3 credits",      [0x3D] = "intro",           [0x3E] = "title",
        [0x3F] = "game select",      [0x40] = "Buster Rod G",    [0x41] = "Mega Water S",
        [0x42] = "Hyper Storm H",    [0x43] = "Tower 1",         [0x44] = "Tower 2",
        [0x45] = "Tower 3",          [0x46] = "Tower all clear", [0x47] = "Tower boss",
        [0x48] = "Tower unused",     [0x49] = "Tower start",     [0x4A] = "Tower game over",
        [0x4B] = "Tower clear",      [0x4C] = "Tower lab",       [0x4D] = "Tower stage select",
        [0x4E] = "Tower map",        [0x4F] = "Tower 4",         [0x50] = "Tower ending",
        [0x51] = "Capcom logo",
    };
    return NAME_IN(names, number);
}

const char *cfs_wily_weapon_name(uint32_t value)
{
    static const char *const names[] = {
        [0x00] = "Buster",          [0x01] = "Hyper Bomb",   [0x02] = "Thunder Beam",
        [0x03] = "Super Arm",       [0x04] = "Ice Slasher",  [0x05] = "Rolling Cutter",
        [0x06] = "Fire Storm",      [0x07] = "Magnet Beam",  [0x08] = "Atomic Fire",
        [0x09] = "Air Shooter",     [0x0A] = "Leaf Shield",  [0x0B] = "Bubble Lead",
        [0x0C] = "Quick Boomerang", [0x0E] = "Time Stopper", [0x0F] = "Metal Blade",
        [0x10] = "Crash Bomber",    [0x13] = "Item-3",       [0x14] = "Needle Cannon",
        [0x15] = "Magnet Missile",  [0x16] = "Gemini Laser", [0x17] = "Hard Knuckle",
        [0x18] = "Top Spin",        [0x19] = "Search Snake", [0x1A] = "Spark Shock",
        [0x1B] = "Shadow Blade",    [0x1C] = "Rush Coil",    [0x1D] = "Rush Marine",
        [0x1E] = "Rush Jet",
    };
    return NAME_IN(names, value);
}

const char *cfs_wily_damage_name(uint32_t value)
{
    static const char *const names[] = {
        [0x81] = "passes through", [0x82] = "bounces",        [0x84] = "freezes",
        [0x85] = "freezes",        [0x86] = "passes through", [0x87] = "never kills",
    };
    return NAME_IN(names, value);
}
