// launch: --global 32 --buffer items=1536 --buffer wire=352 --buffer out=1024
typedef struct {
    float3 position;
    short tags[5];
    uchar flag;
    long id;
} Item;

typedef struct __attribute__((packed)) {
    uchar kind;
    int count;
    short2 size;
    ushort end;
} Wire;

typedef struct {
    char shift;
    int steps[4];
    float2 origin;
} Settings;

Item moved(Item item, int by) {
    item.tags[by & 3] += 1;
    item.id ^= by;
    return item;
}

kernel void structs(global Item* items, global Wire* wire, global uint* out, Settings settings) {
    const size_t i = get_global_id(0);
    out += 8 * i;
    const Item item = moved(moved(items[i], i), settings.shift);
    items[i].id = item.id;
    out[0] = item.tags[i % 5] + item.flag;

    settings.steps[1] = i;
    out[1] = settings.steps[i & 3] ^ as_uint(settings.origin.y);

    out[2] = wire[i].count ^ wire[i].size.y;
    wire[i].count = i * 0x1010101;
    wire[i].size = (short2)(i, -1);

    union {
        uint word;
        uchar bytes[4];
        float real;
    } both;
    both.word = out[2];
    both.bytes[0] = 7;
    out[3] = both.word;

    union {
        float reals[4];
        uint words[4];
    } many = {{1, 2, 3, 4}};
    many.reals[i & 3] = 0.5f;
    out[4] = many.words[i >> 1 & 3];

    Item blank = {0};
    blank.tags[i % 5] = 3;
    out[5] = blank.tags[2] + blank.id;
}
